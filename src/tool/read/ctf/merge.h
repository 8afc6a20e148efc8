/* SPDX-License-Identifier: MIT */
/*
 * A sink that merges streams by time. Unlike libbabeltrace2's muxer, it carries on when one stream
 * turns out to be damaged, and its cost per event grows with the logarithm of their number.
 */
#ifndef TOOL_READ_CTF_MERGE_H
#define TOOL_READ_CTF_MERGE_H

#include <babeltrace2/babeltrace.h>

#include "tool/model/trace_health.h"
#include "tool/read/decode/source_event.h"

struct merge_input {
	const bt_port_output *port;
	const char *file; /* the stream's last file, for messages */
	uint64_t stream;
	uint64_t overlap_cycles; /* when the last stream of the trace begins */
};

typedef VECTOR(struct merge_input) merge_inputs;

/* Adds the sink to the graph and runs it. Returns false on an error of the library's. */
bool merge_run(bt_graph *graph, const merge_inputs *inputs, uint64_t packet_count,
	       const struct source_listener *listener, struct trace_health *health,
	       string_list *damaged_files);

#endif
