/* SPDX-License-Identifier: MIT */
/*
 * Writes a CTF 1.8 trace with libbabeltrace2's component sink.ctf.fs. That component pulls its
 * messages from a graph, while our reader pushes events. So this module queues the messages, and
 * runs the graph whenever the queue is full.
 */
#ifndef TOOL_SHOW_EXPORT_CTF_SINK_H
#define TOOL_SHOW_EXPORT_CTF_SINK_H

#include <babeltrace2/babeltrace.h>
#include <stdbool.h>

enum {
	CTF_SINK_QUEUE = 256
};

struct ctf_sink {
	bt_graph *graph;
	bt_self_message_iterator *iterator; /* with which the caller creates its messages */
	bt_trace *trace;		    /* which the caller gives its streams */
	const bt_message *queue[CTF_SINK_QUEUE];
	size_t queued, taken;
	bool is_ending;
	char *failure; /* the cause of the first failure, or NULL; later messages are dropped */
};

/* The directory must not exist. Returns false on failure. Call ctf_sink_close in either case. */
bool ctf_sink_open(struct ctf_sink *sink, const char *directory);

/* Takes over the reference to the message. */
void ctf_sink_add(struct ctf_sink *sink, const bt_message *message);

/* Writes the queued messages and the metadata. Returns NULL, or a cause for the caller to free. */
char *ctf_sink_close(struct ctf_sink *sink);

#endif
