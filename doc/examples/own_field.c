/*
 * Keeps the stack that queued a job, and puts it in a tracepoint's field when the job fails.
 *
 *     cc -g -O2 -I. -o own_field own_field.c \
 *         $(pkg-config --cflags --libs lttng-ust lttng-ust-callstack)
 */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "own_field.h"

#include <lttng/ust-callstack.h>
#include <unistd.h>

enum {
	DEPTH = 16
};

struct job {
	const char *path;
	uintptr_t queued_from[DEPTH];
	size_t depth;
};

__attribute__((noinline)) void queue_job(struct job *job, const char *path)
{
	job->path = path;
	job->depth = lttng_ust_callstack_capture(job->queued_from, DEPTH, NULL);
}

static void run_job(const struct job *job)
{
	if (access(job->path, R_OK) != 0)
		lttng_ust_tracepoint(example, job_failed, job->queued_from, job->depth);
}

int main(void)
{
	struct job job;

	queue_job(&job, "/no/such/file");
	run_job(&job);
	return 0;
}
