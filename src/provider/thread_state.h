/* SPDX-License-Identifier: MIT */
/*
 * Each thread's working memory for capturing stacks. It is mapped on the thread's first event.
 *
 * A thread can emit events even after its pthread key destructors have run, so there is no safe
 * time to unmap this memory. Instead, a new thread reuses the state of a thread that has exited.
 */
#ifndef PROVIDER_THREAD_STATE_H
#define PROVIDER_THREAD_STATE_H

#include "provider/pending.h"
#include "stack/capture/ids.h"
#include "stack/capture/stack_lookup.h"

enum {
	KNOWN_FIELDS = 8,
	MAX_WORKSPACES = 8
};

/* The cached result of parsing a field's name: see context_fields.h. */
struct known_field {
	const struct ust_field *field;
	struct context_options options;
	uint8_t error;	    /* enum field_error */
	bool is_introduced; /* module_events_introduce has succeeded for this field */
};

/*
 * A callback that holds a workspace has one of these as a local variable. If a signal handler jumps
 * out of the callback, the workspace is never released. A later callback detects that from the
 * hold's address, or because the token has been overwritten.
 */
struct hold {
	volatile uintptr_t token;
};

/*
 * All the memory that one callback needs. A callback has exclusive use of a workspace. If a signal
 * handler interrupts the callback and emits an event, it uses the thread's next workspace, so it
 * never sees one in the middle of an update.
 */
struct workspace {
	struct hold *holder; /* NULL while the workspace is free */
	unsigned next_known_field;
	struct known_field known_fields[KNOWN_FIELDS];
	struct id_maker ids;
	struct scratch path_buffer;
	uint64_t last_told; /* see module_events_are_sent */
	struct pending pending;
	struct stack_lookup lookup;
};

struct thread_state {
	struct thread_state *next;
	uint64_t owner;			      /* process id << 32 | thread id */
	struct thread_state **owner_variable; /* the address of the owner's this_thread */
	bool has_nested;		      /* a second workspace has been needed */
	struct workspace *workspaces[MAX_WORKSPACES];
	struct workspace first;
};

extern THREAD_LOCAL struct thread_state *this_thread;

void threads_init(void);

/* Call this in a forked child. It marks the states of the parent's other threads as reusable. */
void threads_after_fork_in_child(void);

void threads_visit_memory(void (*visit)(uintptr_t start, size_t size));

struct workspace *workspace_acquire_slowly(struct hold *hold);

/*
 * The token of a hold whose callback is still running. Any other value at the hold's address shows
 * that the callback was abandoned.
 */
static inline uintptr_t hold_token(const struct workspace *workspace)
{
	return (uintptr_t) workspace ^ (uintptr_t) HASH_KEY_0;
}

static inline void workspace_hold(struct workspace *workspace, struct hold *hold)
{
	hold->token = hold_token(workspace);
	signal_fence();
	workspace->holder = hold;
	signal_fence();
}

/*
 * Returns a free workspace, or NULL if there is no memory or signal handlers nest too deeply. hold
 * must be a local variable of the caller.
 */
static inline struct workspace *workspace_acquire(struct hold *hold)
{
	struct thread_state *thread = this_thread;

	if (unlikely(!thread || thread->first.holder))
		return workspace_acquire_slowly(hold);
	workspace_hold(&thread->first, hold);
	return &thread->first;
}

static inline void workspace_release(struct workspace *workspace)
{
	signal_fence();
	workspace->holder = NULL;
}

#endif
