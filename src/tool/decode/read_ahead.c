#include "tool/decode/read_ahead.h"

#include <sched.h>
#include <signal.h>

enum {
	/* A smaller batch is decoded sooner than another thread is woken. */
	EVENTS_WORTH_A_THREAD = 256
};

void read_ahead_init(struct read_ahead *ahead)
{
	*ahead = (struct read_ahead){ .lock = PTHREAD_MUTEX_INITIALIZER,
				      .was_ordered = PTHREAD_COND_INITIALIZER,
				      .was_filled = PTHREAD_COND_INITIALIZER };
	TAILQ_INIT(&ahead->orders);
}

void read_ahead_deinit(struct read_ahead *ahead)
{
	if (!ahead->has_thread)
		return;
	pthread_mutex_lock(&ahead->lock);
	ahead->is_ending = true;
	pthread_mutex_unlock(&ahead->lock);
	pthread_cond_signal(&ahead->was_ordered);
	pthread_join(ahead->thread, NULL);
}

/* It is called with the lock, and lets go of it meanwhile. */
static void fill(struct read_ahead *ahead, struct batch_supply *supply)
{
	if (supply->state == BATCH_ORDERED)
		TAILQ_REMOVE(&ahead->orders, supply, link);
	supply->state = BATCH_BEING_FILLED;
	pthread_mutex_unlock(&ahead->lock);
	stream_cursor_fill(&supply->cursor, &supply->next);
	pthread_mutex_lock(&ahead->lock);
	supply->state = BATCH_FILLED;
}

static void *fill_orders(void *data)
{
	struct read_ahead *ahead = data;

	pthread_mutex_lock(&ahead->lock);
	while (!ahead->is_ending) {
		if (TAILQ_EMPTY(&ahead->orders)) {
			pthread_cond_wait(&ahead->was_ordered, &ahead->lock);
		} else {
			fill(ahead, TAILQ_FIRST(&ahead->orders));
			pthread_cond_signal(&ahead->was_filled);
		}
	}
	pthread_mutex_unlock(&ahead->lock);
	return NULL;
}

/* With one processor, or with no thread to be had, the first thread does it all. */
static bool has_thread(struct read_ahead *ahead)
{
	cpu_set_t processors;
	sigset_t all, usual;

	if (ahead->was_tried)
		return ahead->has_thread;
	ahead->was_tried = true;
	if (!sched_getaffinity(0, sizeof(processors), &processors) && CPU_COUNT(&processors) == 1)
		return false;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &usual);
	ahead->has_thread = !pthread_create(&ahead->thread, NULL, fill_orders, ahead);
	pthread_sigmask(SIG_SETMASK, &usual, NULL);
	return ahead->has_thread;
}

void read_ahead_exchange(struct read_ahead *ahead, struct batch_supply *supply,
			 struct event_batch *batch)
{
	struct event_batch used = *batch;
	bool orders_next;

	pthread_mutex_lock(&ahead->lock);
	while (supply->state != BATCH_FILLED) {
		if (supply->state != BATCH_BEING_FILLED)
			fill(ahead, supply);
		else if (!TAILQ_EMPTY(&ahead->orders))
			fill(ahead, TAILQ_FIRST(&ahead->orders));
		else
			pthread_cond_wait(&ahead->was_filled, &ahead->lock);
	}
	*batch = supply->next;
	supply->next = used;
	/* A packet's last batch may be small in a busy stream too. */
	orders_next = batch->count && batch->count + used.count >= EVENTS_WORTH_A_THREAD &&
		      has_thread(ahead);
	supply->state = orders_next ? BATCH_ORDERED : BATCH_NOT_ORDERED;
	if (orders_next)
		TAILQ_INSERT_TAIL(&ahead->orders, supply, link);
	pthread_mutex_unlock(&ahead->lock);
	if (orders_next)
		pthread_cond_signal(&ahead->was_ordered);
}
