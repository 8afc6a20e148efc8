/* SPDX-License-Identifier: MIT */
#include "tool/read/decode/read_ahead.h"

#include "tool/base/util/second_thread.h"

void read_ahead_init(struct read_ahead *ahead)
{
	*ahead = (struct read_ahead){ .lock = PTHREAD_MUTEX_INITIALIZER,
				      .was_ordered = PTHREAD_COND_INITIALIZER,
				      .was_done = PTHREAD_COND_INITIALIZER };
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
static void run_job(struct read_ahead *ahead, struct ahead_job *job)
{
	if (job->state == JOB_ORDERED)
		TAILQ_REMOVE(&ahead->orders, job, link);
	job->state = JOB_RUNNING;
	pthread_mutex_unlock(&ahead->lock);
	job->run(job);
	pthread_mutex_lock(&ahead->lock);
	job->state = JOB_DONE;
}

static void *run_orders(void *data)
{
	struct read_ahead *ahead = data;

	pthread_mutex_lock(&ahead->lock);
	while (!ahead->is_ending) {
		if (TAILQ_EMPTY(&ahead->orders)) {
			pthread_cond_wait(&ahead->was_ordered, &ahead->lock);
		} else {
			run_job(ahead, TAILQ_FIRST(&ahead->orders));
			pthread_cond_signal(&ahead->was_done);
		}
	}
	pthread_mutex_unlock(&ahead->lock);
	return NULL;
}

/* With one processor, or with no thread to be had, the first thread does it all. */
static bool has_thread(struct read_ahead *ahead)
{
	if (!ahead->was_tried)
		ahead->has_thread = second_thread_start(&ahead->thread, run_orders, ahead);
	ahead->was_tried = true;
	return ahead->has_thread;
}

void read_ahead_order(struct read_ahead *ahead, struct ahead_job *job)
{
	if (!has_thread(ahead))
		return;
	pthread_mutex_lock(&ahead->lock);
	job->state = JOB_ORDERED;
	TAILQ_INSERT_TAIL(&ahead->orders, job, link);
	pthread_mutex_unlock(&ahead->lock);
	pthread_cond_signal(&ahead->was_ordered);
}

void read_ahead_await(struct read_ahead *ahead, struct ahead_job *job)
{
	pthread_mutex_lock(&ahead->lock);
	while (job->state != JOB_DONE) {
		if (job->state != JOB_RUNNING)
			run_job(ahead, job);
		else if (!TAILQ_EMPTY(&ahead->orders))
			run_job(ahead, TAILQ_FIRST(&ahead->orders));
		else
			pthread_cond_wait(&ahead->was_done, &ahead->lock);
	}
	job->state = JOB_NOT_ORDERED;
	pthread_mutex_unlock(&ahead->lock);
}
