/* SPDX-License-Identifier: MIT */
/* A cache of the threads of recent events. It lets most events bypass the tracker. */
#ifndef TOOL_READ_TRACE_RECENT_THREADS_H
#define TOOL_READ_TRACE_RECENT_THREADS_H

#include <string.h>

#include "tool/model/process.h"
#include "tool/read/decode/source_event.h"

/* Where the events of one class hold an integer field. The mask is 0 if they lack the field. */
struct number_place {
	uint64_t mask;
	size_t index;
};

/* Where the events of one class hold the fields that identify their thread. */
struct thread_places {
	struct number_place tid, pid, pid_namespace;
	uint64_t channels_pid; /* 0 if the events have their own */
	const char *host;
	bool has_name;
};

/* A zeroed cache is empty. */
struct recent_threads {
	/*
	 * These members are copied from the thread and its process, to save each event a chain of
	 * loads.
	 */
	struct recent_thread {
		struct thread *thread;
		int64_t tid;
		struct process_key key;
		uint64_t version; /* of its process's locator */
		uint64_t id_salt; /* as resolved_id_salt gives it for that version */
		bool is_named;
	} by_tid[64];
};

static inline struct number_place number_place_of(const struct event_layout *layout, enum role role)
{
	return layout->roles >> role & 1 ? (struct number_place){ UINT64_MAX, layout->places[role] }
					 : (struct number_place){ 0 };
}

static inline uint64_t number_at(const union source_word *words, const struct number_place *place)
{
	return words[place->index].number & place->mask;
}

static inline struct thread_places thread_places_of(const struct channel_layout *channel,
						    const struct event_layout *layout)
{
	return (struct thread_places){
		.tid = number_place_of(layout, ROLE_TID),
		.pid = number_place_of(layout, ROLE_PID),
		.pid_namespace = number_place_of(layout, ROLE_PID_NAMESPACE),
		.channels_pid = layout->roles >> ROLE_PID & 1 ? 0 : channel->pid,
		.host = channel->host,
		.has_name = layout->roles >> ROLE_THREAD_NAME & 1,
	};
}

/* Call this whenever a process, its modules or the stack of an id may have changed. */
static inline void recent_threads_forget(struct recent_threads *recent)
{
	memset(recent, 0, sizeof(*recent));
}

static inline void recent_threads_add(struct recent_threads *recent, struct thread *thread,
				      uint64_t pid_namespace, uint64_t version, uint64_t id_salt)
{
	const struct process *process = thread->process;

	/* A process is named after its first thread. */
	if (process->name || thread->tid != process->key.pid)
		recent->by_tid[(uint64_t) thread->tid % ARRAY_SIZE(recent->by_tid)] =
			(struct recent_thread){
				thread,
				thread->tid,
				{ process->key.host, pid_namespace, process->key.pid },
				version,
				id_salt,
				thread->name
			};
}

/*
 * Returns NULL if the thread is not cached, and the tracker must find it. The event must have at
 * least one word.
 */
static ALWAYS_INLINE const struct recent_thread *
recent_threads_find(const struct recent_threads *recent, const struct thread_places *places,
		    const union source_word *words)
{
	const uint64_t tid = number_at(words, &places->tid);
	const struct recent_thread *found = recent->by_tid + tid % ARRAY_SIZE(recent->by_tid);

	/* An unused entry has no host, and every channel has one. */
	if (unlikely((uint64_t) found->tid != tid || found->key.host != places->host ||
		     (uint64_t) found->key.pid !=
			     (number_at(words, &places->pid) | places->channels_pid) ||
		     found->key.pid_namespace != number_at(words, &places->pid_namespace)))
		return NULL;
	return likely(found->is_named) || !places->has_name ? found : NULL;
}

#endif
