/* SPDX-License-Identifier: MIT */
/*
 * A thread's working memory. It is mapped on the thread's first event and never unmapped: events
 * come even after key destructors have run, so it passes to a new thread only once its owner is
 * gone.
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

/* What a field's name asks for. */
struct known_field {
	const struct ust_field *field;
	struct context_options options;
	uint8_t error; /* enum field_error */
	bool is_introduced;
};

/* A local of the callback that holds a workspace. It shows whether that callback is still running.
 */
struct hold {
	volatile uintptr_t token;
};

/*
 * A callback has a workspace to itself. A signal that interrupts one of our callbacks gets the next
 * workspace, so none is ever seen half-changed.
 */
struct workspace {
	struct hold *holder;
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
	uint64_t owner; /* process id << 32 | thread id */
	struct thread_state **owner_variable;
	bool has_nested;
	struct workspace *workspaces[MAX_WORKSPACES];
	struct workspace first;
};

extern THREAD_LOCAL struct thread_state *this_thread;

void threads_init(void);

/* Frees the states of the parent's other threads for the child's. */
void threads_after_fork_in_child(void);

void threads_visit_memory(void (*visit)(uintptr_t start, size_t size));

struct workspace *workspace_acquire_slowly(struct hold *hold);

/* What a live hold contains. Anything else at its address shows that its callback was left. */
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

/* NULL if there is no memory, or signals nest too deep. */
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
