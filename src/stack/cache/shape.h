/* SPDX-License-Identifier: MIT */
/*
 * Finds the present stack among those that any thread has walked, without walking it.
 *
 * A walk is a chain of loads that each wait for the last. A shape says where a walk read its words,
 * relative to where it began, and holds a 64-bit checksum of those places and words. If the words
 * now at its places give its checksum, a walk would read just these words; and these loads do not
 * wait for each other. Which shape to try is only a guess.
 *
 * Threads share the shapes without a lock, in a ring where the newest overwrites the oldest. So a
 * shape may be any bytes at all: nothing in it is trusted until the checksum has matched.
 *
 * shape_find.h has the way to look for one.
 */
#ifndef STACK_CACHE_SHAPE_H
#define STACK_CACHE_SHAPE_H

#include "stack/modules/module_recheck.h"
#include "stack/unwind/walk.h"

enum {
	SHAPE_MAX_FRAMES = 140,
	SHAPE_ROOM = SHAPE_MAX_FRAMES + 1,
	SHAPE_PREDICTIONS = 1024,
	SHAPE_LINE = 64, /* in bytes, as a cache line is */
};

/* Only a shape that was kept for the same ip and owner is found. */
struct shape_query {
	struct frame_state start;
	uintptr_t ip;
	const void *owner;
};

/* One thread's last match. All zeroes is a new one. */
struct shape_finder {
	unsigned last_line;	   /* of the shape that was last found or kept */
	unsigned next_line;	   /* that shape's successor */
	unsigned prediction_index; /* where its predictions are */
	unsigned repeats;	   /* how many times in a row it has been found again */
	unsigned first_frame;
	uint64_t checksum; /* the same only for the same query, frames and modules */
	uint64_t value;
	/* The caller gives it SHAPE_ROOM addresses, which a miss overwrites too. */
	struct walk walk;
	/* What came after a shape in a context, where its successor did not: a tag above a line. */
	uint32_t predictions[SHAPE_PREDICTIONS] __attribute__((aligned(SHAPE_LINE)));
	struct module_recheck modules;
};

/*
 * Keeps at most limit frames of a logged walk from the query's start, if its log is enough to
 * repeat it. first_frame is where ip is, or would be. A match gives back that and value. If it is
 * kept, sets the finder's checksum and last_line.
 */
bool shape_store(struct shape_finder *finder, const struct shape_query *query,
		 const struct walk *walk, unsigned limit, unsigned first_frame, uint64_t value);

#endif
