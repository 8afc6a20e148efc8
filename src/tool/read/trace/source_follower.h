/* SPDX-License-Identifier: MIT */
/*
 * Reads a recording while record is still writing it, each event once. Every reading searches for
 * the trace's files again, and continues in them where the last reading stopped.
 */
#ifndef TOOL_READ_TRACE_SOURCE_FOLLOWER_H
#define TOOL_READ_TRACE_SOURCE_FOLLOWER_H

#include "tool/model/trace_health.h"
#include "tool/read/decode/source_event.h"

struct source_follower;

/* The arguments must outlive the follower. The health must be all zeroes. */
struct source_follower *source_follower_create(const char *path,
					       const struct source_listener *listener,
					       struct trace_health *health);
void source_follower_destroy(struct source_follower *follower);

/*
 * Gives the listener the new events, except those of the last second or so: another stream may
 * still get earlier ones. Returns false if it cannot continue, because the recording has ended, has
 * lost a chunk or is damaged. What the listener has heard must then be thrown away.
 */
bool source_follower_read(struct source_follower *follower);

#endif
