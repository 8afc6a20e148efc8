/* The threads of the latest events. The tracker has nothing to learn from their next ones. */
#ifndef TOOL_TRACE_RECENT_THREADS_H
#define TOOL_TRACE_RECENT_THREADS_H

#include <string.h>

#include "tool/decode/source_event.h"
#include "tool/model/process.h"

/* All zeroes is an empty one. */
struct recent_threads {
	/* The copies spare each event a chain of loads. */
	struct recent_thread {
		struct thread *thread;
		int64_t tid;
		struct process_key key;
		bool is_named;
		uint64_t version; /* of its process's locator */
	} by_tid[64];
};

/* Call it whenever a process, or what is known of its modules, may have changed. */
static inline void recent_threads_forget(struct recent_threads *recent)
{
	memset(recent, 0, sizeof(*recent));
}

static inline void recent_threads_add(struct recent_threads *recent, struct thread *thread,
				      uint64_t version)
{
	const struct process *process = thread->process;

	/* A process is named after its first thread. */
	if (process->name || thread->tid != process->key.pid)
		recent->by_tid[(uint64_t) thread->tid % ARRAY_SIZE(recent->by_tid)] =
			(struct recent_thread){ thread, thread->tid, process->key, thread->name,
						version };
}

/* NULL if the tracker must be asked. */
static ALWAYS_INLINE const struct recent_thread *
recent_threads_find(const struct recent_threads *recent, const struct source_event *event)
{
	const uint64_t tid = source_number(event, ROLE_TID, 0);
	const struct recent_thread *found = &recent->by_tid[tid % ARRAY_SIZE(recent->by_tid)];

	if (unlikely(!found->thread || (uint64_t) found->tid != tid ||
		     (uint64_t) found->key.pid !=
			     source_number(event, ROLE_PID, event->channel->pid) ||
		     found->key.pid_namespace != source_number(event, ROLE_PID_NAMESPACE, 0) ||
		     found->key.host != event->channel->host))
		return NULL;
	return likely(found->is_named) || !source_has(event, ROLE_THREAD_NAME) ? found : NULL;
}

#endif
