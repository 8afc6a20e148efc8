/* What reading a trace's files shows about how whole it is. */
#ifndef MODEL_TRACE_HEALTH_H
#define MODEL_TRACE_HEALTH_H

#include <stdbool.h>
#include <stdint.h>

struct trace_health {
	uint64_t lost_events;
	uint64_t lost_packets;
	unsigned damaged_files; /* cut short or corrupt, and read as far as they go */
	bool is_snapshot;
	bool lacks_beginning; /* overwritten, cleared or rotated away */
	char gaps[256];	      /* why record knows events to be missing, or empty */
};

#endif
