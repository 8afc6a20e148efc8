/* SPDX-License-Identifier: MIT */
/* A second thread that decodes what is needed next, while the first uses what came before. */
#ifndef TOOL_READ_DECODE_READ_AHEAD_H
#define TOOL_READ_DECODE_READ_AHEAD_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/queue.h>

enum job_state {
	JOB_NOT_ORDERED,
	JOB_ORDERED,
	JOB_RUNNING,
	JOB_DONE,
};

/* Make a job the first member of the structure that it works on. Set run, and zero the rest. */
struct ahead_job {
	void (*run)(struct ahead_job *job); /* on either thread */
	enum job_state state;
	TAILQ_ENTRY(ahead_job) link;
};

struct read_ahead {
	pthread_mutex_t lock;
	pthread_cond_t was_ordered, was_done;
	TAILQ_HEAD(, ahead_job) orders;
	pthread_t thread;
	bool was_tried, has_thread, is_ending;
};

void read_ahead_init(struct read_ahead *ahead);

/* Ends the second thread, after which the jobs can be freed. */
void read_ahead_deinit(struct read_ahead *ahead);

/* Offers the job to the second thread, if such a thread can be started. */
void read_ahead_order(struct read_ahead *ahead, struct ahead_job *job);

/*
 * Waits until the job has run, and runs it on this thread if it has not started. The job can then
 * be used again.
 */
void read_ahead_await(struct read_ahead *ahead, struct ahead_job *job);

#endif
