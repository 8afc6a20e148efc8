/*
 * Finds the present stack among those that any thread has walked, without walking it.
 *
 * A shape says where a walk read its words, relative to where it began, and holds a 64-bit checksum
 * of those places and words. The stack's depth and its innermost few frames pick a shape, which is
 * only a guess. If the words now at its places give its checksum, a walk would read just these
 * words.
 *
 * Threads share the shapes without a lock, in a ring where the newest overwrites the oldest. So a
 * shape may be any bytes at all: nothing in it is trusted until the checksum has matched.
 */
#ifndef INPROC_CACHE_SHAPE_H
#define INPROC_CACHE_SHAPE_H

#include "inproc/unwind/walk.h"

enum {
	/* Elsewhere, a return address does not say how far it is to the next one. */
	SHAPES_ARE_KEPT = NATIVE_WALKER && ARCH_RETURN_ADDRESS_ON_TOP,
	SHAPE_MAX_FRAMES = 140,
	SHAPE_ROOM = SHAPE_MAX_FRAMES + 1,
	SHAPE_HABITS = 1024,
};

/* Only a shape that was kept for the same ip and owner is found. */
struct shape_query {
	const struct frame_state *start;
	uintptr_t ip;
	const void *owner;
};

/* One thread's last match. All zeroes is a new one. */
struct shape_finder {
	struct walk
		walk; /* the caller gives it SHAPE_ROOM addresses, which a miss overwrites too */
	uint64_t checksum; /* the same only for the same query, frames and modules */
	uint64_t value;
	uint32_t *note; /* the owner's to use. It is not checksummed, and may be another shape's by
			   now. */
	unsigned first_frame;

	unsigned last_line; /* of the shape that was last found or kept */
	unsigned next_line; /* that shape's successor */
	/* What came after a shape in a context, where its successor did not: a tag above a line. */
	uint32_t habits[SHAPE_HABITS];
};

bool shape_find(struct shape_finder *finder, const struct shape_query *query);

/*
 * Keeps at most limit frames of a logged walk from the query's start, if its log is enough to
 * repeat it. first_frame is where ip is, or would be. A match gives back that and value. Returns
 * the new note, or NULL.
 */
uint32_t *shape_keep(struct shape_finder *finder, const struct shape_query *query,
		     const struct walk *walk, unsigned limit, unsigned first_frame, uint64_t value);

#endif
