/* SPDX-License-Identifier: MIT */
#include "tool/model/call_queue.h"

#include <stdlib.h>

#include "tool/base/util/memory.h"
#include "tool/base/util/second_thread.h"

enum {
	/* A batch for the reader's own thread stays in the fastest cache. */
	SMALL_BATCH = 256,
	/* One for the second thread takes much longer to consume than a thread takes to wake. */
	LARGE_BATCH = 8192,
	/* These last a time slice, during which a third thread may have the consumer's processor.
	 */
	LARGE_BATCHES = 16,
	/* After this many calls in a row, a wait for the second thread adds little to their time.
	 */
	LONG_RUN = 4 * LARGE_BATCH,
};

static struct plain_call *large_batch(const struct call_queue *queue, size_t number)
{
	return queue->batches + number % LARGE_BATCHES * LARGE_BATCH;
}

static void begin_batch(struct call_queue *queue, size_t size)
{
	queue->first = queue->next = large_batch(queue, queue->handed_over);
	queue->limit = queue->first + size;
}

void call_queue_init(struct call_queue *queue, call_consumer *consume, void *data)
{
	*queue = (struct call_queue){
		.consume = consume,
		.data = data,
		.batches = xcalloc((size_t) LARGE_BATCHES * LARGE_BATCH, sizeof(*queue->batches)),
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.has_changed = PTHREAD_COND_INITIALIZER,
	};
	begin_batch(queue, SMALL_BATCH);
}

void call_queue_deinit(struct call_queue *queue)
{
	if (queue->has_thread) {
		pthread_mutex_lock(&queue->lock);
		queue->is_ending = true;
		pthread_mutex_unlock(&queue->lock);
		pthread_cond_signal(&queue->has_changed);
		pthread_join(queue->thread, NULL);
	}
	free(queue->batches);
}

static void *consume_batches(void *data)
{
	struct call_queue *queue = data;

	pthread_mutex_lock(&queue->lock);
	while (!queue->is_ending) {
		if (queue->consumed == queue->handed_over) {
			pthread_cond_wait(&queue->has_changed, &queue->lock);
			continue;
		}
		pthread_mutex_unlock(&queue->lock);
		queue->consume(queue->data, large_batch(queue, queue->consumed), LARGE_BATCH);
		pthread_mutex_lock(&queue->lock);
		queue->consumed++;
		pthread_cond_signal(&queue->has_changed);
	}
	pthread_mutex_unlock(&queue->lock);
	return NULL;
}

/* Waits until the second thread has at most this many batches left. */
static void wait_for_consumer(struct call_queue *queue, size_t left)
{
	pthread_mutex_lock(&queue->lock);
	while (queue->handed_over - queue->consumed > left)
		pthread_cond_wait(&queue->has_changed, &queue->lock);
	pthread_mutex_unlock(&queue->lock);
}

static void hand_over(struct call_queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	queue->handed_over++;
	pthread_mutex_unlock(&queue->lock);
	pthread_cond_signal(&queue->has_changed);
	wait_for_consumer(queue, LARGE_BATCHES - 1);
}

static bool has_thread(struct call_queue *queue)
{
	if (!queue->was_tried)
		queue->has_thread = second_thread_start(&queue->thread, consume_batches, queue);
	queue->was_tried = true;
	return queue->has_thread;
}

static bool is_in_long_run(struct call_queue *queue)
{
	return queue->run_length >= LONG_RUN && has_thread(queue);
}

void call_queue_pass_on(struct call_queue *queue)
{
	if (is_in_long_run(queue)) {
		hand_over(queue);
	} else {
		queue->consume(queue->data, queue->first, SMALL_BATCH);
		queue->run_length += SMALL_BATCH;
	}
	begin_batch(queue, is_in_long_run(queue) ? LARGE_BATCH : SMALL_BATCH);
}

void call_queue_flush(struct call_queue *queue)
{
	if (is_in_long_run(queue))
		wait_for_consumer(queue, 0);
	if (queue->next != queue->first)
		queue->consume(queue->data, queue->first, queue->next - queue->first);
	queue->run_length = 0;
	begin_batch(queue, SMALL_BATCH);
}
