/*
 * Walks the packet headers of LTTng's stream files, for what libbabeltrace2 does not tell: where a
 * damaged file stops making sense, and whether a stream's first packets are gone.
 */
#ifndef TOOL_FILES_PACKETS_H
#define TOOL_FILES_PACKETS_H

#include <stdbool.h>
#include <stdint.h>

struct packet_scan {
	uint64_t count;	     /* of whole packets */
	uint64_t whole_size; /* in bytes, of those packets */
	uint64_t file_size;
	uint64_t stream;	 /* its class in the high half, and its number in the low */
	uint64_t first_sequence; /* 0 if the file holds the stream's first packet */
	uint64_t first_cycles;
	bool is_shorter_than_index;
};

void packets_scan(const char *folder, const char *name, struct packet_scan *ret);

/* Copies the whole packets, and makes a last packet of what is left of the next. */
bool packets_copy_readable(const char *from, const struct packet_scan *scan, const char *to);

#endif
