/* SPDX-License-Identifier: MIT */
/*
 * Walks the packet headers of LTTng's stream files, with no need of the metadata: to trim a trace,
 * to see where a damaged file stops making sense, and whether a stream's first packets are gone.
 */
#ifndef TOOL_READ_FILES_PACKETS_H
#define TOOL_READ_FILES_PACKETS_H

#include <stdbool.h>
#include <stdint.h>

struct packet {
	const char *path;
	uint64_t offset, size; /* in bytes */
	uint64_t stream;       /* the stream's class in the high half, its number in the low */
	uint64_t sequence;     /* 0 for a stream's first */
	uint64_t begin_cycles;
	uint64_t end_cycles; /* 0 or all ones in a packet that was never closed */
};

struct packet_scan {
	bool is_stream;	     /* the file begins with a stream's magic number */
	uint64_t count;	     /* of whole packets */
	uint64_t whole_size; /* of those packets */
	uint64_t largest_size;
	uint64_t file_size;
	struct packet first; /* even if it is truncated */
};

/* Visits each whole packet, unless visit is NULL. */
struct packet_scan packets_scan(const char *path,
				void (*visit)(const struct packet *packet, void *context),
				void *context);

/* Returns the path of the index that LTTng writes for a stream file. The caller frees it. */
char *packets_index_path(const char *stream_path);
uint64_t packets_count_indexed(const char *index_path);
/* The events that LTTng had discarded from the stream's beginning up to the index's last packet. */
uint64_t packets_count_discarded(const char *index_path);

/* Copies the complete packets, and turns a truncated last packet into a shorter valid one. */
bool packets_copy_readable(const char *from, const struct packet_scan *scan, const char *to);

#endif
