/* The threads of the latest events. The tracker has nothing to learn from their next ones. */
#ifndef TOOL_TRACE_RECENT_THREADS_H
#define TOOL_TRACE_RECENT_THREADS_H

#include <string.h>

#include "tool/decode/source_event.h"
#include "tool/model/process.h"

/* All zeroes is an empty one. */
struct recent_threads {
	struct recent_thread {
		struct thread *thread;
		uint64_t version; /* of its process's locator */
	} by_tid[64];
};

/* Call it whenever a process, or what is known of its modules, may have changed. */
static inline void recent_threads_forget(struct recent_threads *recent)
{
	memset(recent, 0, sizeof(*recent));
}

static inline void recent_threads_add(struct recent_threads *recent, struct recent_thread added)
{
	const struct thread *thread = added.thread;

	/* A process is named after its first thread. */
	if (thread->process->name || thread->tid != thread->process->key.pid)
		recent->by_tid[(uint64_t) thread->tid % ARRAY_SIZE(recent->by_tid)] = added;
}

/* NULL if the tracker must be asked. */
static ALWAYS_INLINE const struct recent_thread *
recent_threads_find(const struct recent_threads *recent, const struct source_event *event)
{
	const uint64_t tid = source_number(event, ROLE_TID, 0);
	const struct recent_thread *found = &recent->by_tid[tid % ARRAY_SIZE(recent->by_tid)];
	const struct thread *thread = found->thread;
	const struct process_key *key;

	if (unlikely(!thread || (uint64_t) thread->tid != tid))
		return NULL;
	key = &thread->process->key;
	if (unlikely((uint64_t) key->pid != source_number(event, ROLE_PID, event->channel->pid) ||
		     key->pid_namespace != source_number(event, ROLE_PID_NAMESPACE, 0) ||
		     key->host != event->channel->host))
		return NULL;
	return likely(thread->name) || !source_has(event, ROLE_THREAD_NAME) ? found : NULL;
}

#endif
