/* What record and the readers both know of the files in a trace's folder. */
#ifndef TOOL_FILES_TRACE_FILES_H
#define TOOL_FILES_TRACE_FILES_H

#include <stdint.h>

/* The first word of a stream's packet, of a metadata packet and of an index. */
#define STREAM_MAGIC UINT32_C(0xc1fc1fc1)
#define METADATA_MAGIC UINT32_C(0x75d11d57)
#define INDEX_MAGIC UINT32_C(0xc1f1dcc1)

/* As both of LTTng's tracers write it, in the traced machine's byte order. */
struct packet_header {
	uint32_t magic;
	uint8_t uuid[16];
	uint32_t stream_class;
	uint64_t stream_instance;
	uint64_t begin_cycles;
	uint64_t end_cycles;
	uint64_t content_bits;
	uint64_t packet_bits;
	uint64_t sequence;
	uint64_t discarded_and_cpu[2];
};

#endif
