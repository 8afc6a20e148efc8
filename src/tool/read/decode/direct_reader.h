/* SPDX-License-Identifier: MIT */
/*
 * Our own CTF reader, for traces as LTTng writes them. It decodes each stream by a plan made from
 * the trace's metadata, and merges the streams by time.
 */
#ifndef TOOL_READ_DECODE_DIRECT_READER_H
#define TOOL_READ_DECODE_DIRECT_READER_H

#include "tool/read/decode/source_event.h"
#include "tool/read/decode/trace_groups.h"

/*
 * Reads every event. If some trace's metadata is not accepted, it returns false without calling the
 * listener.
 */
bool direct_reader_run(const trace_groups *groups, const struct source_listener *listener,
		       struct trace_health *health);

/* The rest of this header is for a trace that is still being written. */
struct direct_reader;

/* Returns NULL if some group's class is not accepted. The groups must outlive the reader. */
struct direct_reader *direct_reader_open(const trace_groups *groups,
					 const struct source_listener *listener,
					 struct trace_health *health, bool is_following);
void direct_reader_close(struct direct_reader *reader);

/* Gives the listener the events up to that time, and keeps the later ones for the next call. */
void direct_reader_read_until(struct direct_reader *reader, int64_t time);

/*
 * Continues with the files as a new search has found them. These groups must last until the next
 * call has returned. Returns false if the trace has changed by more than events after the given
 * time, as when its metadata has grown or a chunk was deleted. The reader can then only be closed.
 */
bool direct_reader_extend(struct direct_reader *reader, const trace_groups *groups,
			  int64_t read_until);

#endif
