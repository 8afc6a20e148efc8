/* SPDX-License-Identifier: MIT */
/*
 * Carries plain calls in batches from the reader to their consumer. During a long run of calls the
 * consumer works on a second thread, while the reader goes on. Any other event must wait until the
 * consumer has caught up, so a short run is consumed on the reader's own thread.
 */
#ifndef TOOL_MODEL_CALL_QUEUE_H
#define TOOL_MODEL_CALL_QUEUE_H

#include <pthread.h>
#include <stddef.h>

#include "tool/model/event.h"

typedef void call_consumer(void *data, const struct plain_call *calls, size_t count);

struct call_queue {
	/*
	 * The reader writes each call at next, and then advances next. When next reaches limit, the
	 * reader must call call_queue_pass_on.
	 */
	struct plain_call *first, *next, *limit;

	call_consumer *consume;
	void *data;
	struct plain_call *batches;
	size_t run_length; /* how many calls have been passed on since the last flush */
	bool was_tried, has_thread;
	pthread_t thread;

	pthread_mutex_t lock; /* guards the members below */
	pthread_cond_t has_changed;
	size_t handed_over, consumed; /* counts of the second thread's batches */
	bool is_ending;
};

void call_queue_init(struct call_queue *queue, call_consumer *consume, void *data);
/* The queue must have been flushed. */
void call_queue_deinit(struct call_queue *queue);

/* Hands a full batch to the consumer, and begins the next batch. */
void call_queue_pass_on(struct call_queue *queue);

/*
 * Waits until the consumer has processed every call. The consumer then stays idle until it gets the
 * next batch.
 */
void call_queue_flush(struct call_queue *queue);

#endif
