/* SPDX-License-Identifier: MIT */
/*
 * The shape cache recognises a stack that any thread has walked before, without walking it again.
 *
 * A walk is slow because each of its loads depends on the previous one. A "shape" records the
 * offsets in the stack from which a walk read its words, and a 64-bit checksum of those offsets and
 * words. To test a shape, we load the words that are at those offsets in the current stack. If they
 * give the same checksum, a walk would read exactly the same words, so they are the stack's return
 * addresses. These loads are independent, and the processor runs them in parallel.
 *
 * There are three ways to choose which shape to test. A wrong choice only costs time.
 *
 *   1. The successor: each shape records one shape that has come after it.
 *   2. The predictions: each thread records what came next when its guess was wrong. A prediction
 *      takes precedence over the successor.
 *   3. The index: if that one guess fails, we look up a hash of the innermost frames.
 *
 * Threads share the shapes without a lock, in a ring buffer where the newest overwrite the oldest.
 * A shape may therefore hold any bytes at all, and nothing in it is trusted until its checksum has
 * matched. The ring is divided into 64-byte lines, and a shape is identified by the number of its
 * first line.
 *
 * shape_find.h has the lookup, shape_table.h the layout, and shape_index.h the index.
 */
#ifndef STACK_CACHE_SHAPE_H
#define STACK_CACHE_SHAPE_H

#include "stack/modules/module_recheck.h"
#include "stack/unwind/walk.h"

enum {
	SHAPE_MAX_FRAMES = 140,
	SHAPE_ROOM = SHAPE_MAX_FRAMES + 1,
	SHAPE_PREDICTIONS = 1024,
	SHAPE_LINE = 64, /* bytes in a line of the ring, and in a cache line */
};

/*
 * What to look up. A shape matches only if it was stored with the same ip and owner. ip is the
 * event's call site. owner is an opaque key, for which the provider uses the context's field.
 */
struct shape_query {
	struct frame_state start;
	uintptr_t ip;
	const void *owner;
};

/* One thread's lookup state, and the result of its last match. Initialise it to zero. */
struct shape_finder {
	unsigned last_line;	   /* the shape that was last found or stored */
	unsigned next_line;	   /* that shape's successor */
	unsigned prediction_index; /* where that shape's predictions are */
	unsigned repeats;	   /* how many times in a row that shape has been found again */
	unsigned first_frame;
	uint64_t checksum; /* equal only for the same query, frames and modules */
	uint64_t value;
	/*
	 * The frames of the match. The caller must point walk.addresses at an array of SHAPE_ROOM
	 * entries. A failed lookup overwrites that array too.
	 */
	struct walk walk;
	/*
	 * A hash table that predicts the next shape from the last shape and the new event's context
	 * (see shape_context). An entry is written after a wrong guess. Its low SHAPE_LINE_BITS
	 * bits are the predicted line, and its high bits are a tag that identifies the last shape
	 * and the context.
	 */
	uint32_t predictions[SHAPE_PREDICTIONS] __attribute__((aligned(SHAPE_LINE)));
	struct module_recheck modules;
};

/*
 * Stores the first limit frames of a walk as a shape. The walk must have begun at query->start, and
 * have a log (see walk.h). Returns false if the walk cannot be represented as a shape, for example
 * because it depended on more than its log holds.
 *
 * first_frame is the index of the frame where query->ip is, or would be. A later match returns
 * first_frame and value in the finder. On success, this sets the finder's checksum and last_line.
 */
bool shape_store(struct shape_finder *finder, const struct shape_query *query,
		 const struct walk *walk, unsigned limit, unsigned first_frame, uint64_t value);

#endif
