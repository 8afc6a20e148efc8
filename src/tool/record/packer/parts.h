/* SPDX-License-Identifier: MIT */
/*
 * Divides a trace into parts that can each be read alone, since --keep deletes old chunks and a
 * snapshot holds only the latest events. It follows the records as they are packed, begins each
 * part by restating every live process, and defines each stack before its first use in the part.
 * Parts begin only between sweeps.
 */
#ifndef TOOL_RECORD_PACKER_PARTS_H
#define TOOL_RECORD_PACKER_PARTS_H

#include "tool/base/util/vector.h"
#include "tool/record/packer/batch_writer.h"

/* With ring_bytes, parts also begin often enough that the last ring_bytes hold the start of one. */
struct parts *parts_create(struct batch_writer *writer, uint64_t ring_bytes);
void parts_destroy(struct parts *parts);

/* Call it for all slabs of a sweep first, since one thread may use what another has defined. */
void parts_learn_stacks(struct parts *parts, const struct packed_thread *thread,
			struct record_span span);

/* Call it just before the records are packed. It writes the definitions that they need. */
void parts_prepare_run(struct parts *parts, const struct packed_thread *thread,
		       struct record_span span);

/* The time is in nanoseconds. */
void parts_end_sweep(struct parts *parts, uint64_t now);

void parts_begin(struct parts *parts);

#endif
