/* SPDX-License-Identifier: MIT */
/*
 * What a split needs to know of a process's past: who made each of its mappings, and what it
 * inherited when it was forked. The inherited blocks are added to the child's heap, in no account,
 * so that the child's frees remove them.
 */
#ifndef TOOL_ANALYSE_RESIDENT_MEMORY_HISTORY_H
#define TOOL_ANALYSE_RESIDENT_MEMORY_HISTORY_H

#include "tool/analyse/heap/heap_analyser.h"
#include "tool/model/address_space.h"

/* In an inherited block's member `thread`, whose other bits are the stack that allocated it. */
#define BLOCK_IS_INHERITED (UINT32_C(1) << 31)

struct mapping_maker {
	uint32_t stack;
	uint32_t site; /* 0 if the call is not selected */
	bool is_tracer, is_inherited;
};

struct memory_history {
	/* The site of each range's account is a place in the makers, from 1. */
	struct address_space space;
	VECTOR(struct mapping_maker) makers;
	struct hash_map makers_by_key;

	/* Of the joinable threads that it has created, each listed once, as stacks are reused. */
	VECTOR(uint64_t) thread_handles;
	struct hash_map listed_handles;

	const struct process *parent; /* or NULL, unless its fork was recorded */
	bool has_whole_past;
	int64_t live_as_round_began;
};

/* A parent's memory at a fork, until the child appears in the trace. */
struct legacy {
	uint64_t fork;
	struct memory_history history;
	struct block_table blocks;
};

void memory_history_deinit(struct memory_history *history);

/* Takes the events of mappings, EVENT_TRACER_MEMORY and EVENT_THREAD_CREATE. */
void memory_history_add(struct memory_history *history, const struct event *event, uint32_t site);

static inline const struct mapping_maker *maker_of(const struct memory_history *history,
						   const struct mapped_range *range)
{
	return &history->makers
			.items[history->space.ledger.accounts.items[range->account - 1].site - 1];
}

/* The event is the parent's EVENT_PAGE_LIST_FORK. */
struct legacy legacy_create(const struct profile *profile, const struct memory_history *parent,
			    const struct event *event);
void legacy_deinit(struct legacy *legacy);

/* Moves the legacy into the child's history and heap. */
void legacy_hand_over(struct legacy *legacy, struct profile *profile, const struct process *child,
		      struct memory_history *history);

#endif
