/* SPDX-License-Identifier: MIT */
/*
 * A made-up service that gives every option of report something to find. It serves argv[1] requests
 * of about a hundred events each, and allocates under 2 to the power of argv[2] stacks.
 */
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "report/common.h"

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "report/ros2_events.h"
#include "service_events.h"

enum {
	ROUTES = 8,
	BLOCKS_PER_REQUEST = 48,
	REQUESTS_PER_PAUSE = 100,
	PAGE = 4096,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned next_path;
static int levels;

APART static void *wrapped_malloc(size_t size)
{
	return used(malloc(size));
}

/* NOLINTNEXTLINE(misc-no-recursion): each bit of the path chooses one of two call sites. */
APART static void *descend(unsigned path, int left)
{
	void *block;

	if (!left)
		return used(wrapped_malloc(16 + next_path % 200));
	if (path & 1) {
		block = descend(path >> 1, left - 1);
		__asm__ volatile("# odd");
	} else {
		block = descend(path >> 1, left - 1);
		__asm__ volatile("# even");
	}
	return block;
}

APART static void pause_for_input(void)
{
	const int file = open("/dev/null", O_RDONLY);

	munmap(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), PAGE);
	usleep(100);
	close(file);
}

/* Leaks its first block. */
APART static void serve(long id)
{
	void *blocks[BLOCKS_PER_REQUEST];

	lttng_ust_tracepoint(service, request_start, id, id % ROUTES);
	pthread_mutex_lock(&lock);
	for (int i = 0; i < BLOCKS_PER_REQUEST; i++)
		blocks[i] = descend(next_path++, levels);
	pthread_mutex_unlock(&lock);
	for (int i = 1; i < BLOCKS_PER_REQUEST; i++)
		free(blocks[i]);
	if (id % REQUESTS_PER_PAUSE == 0)
		pause_for_input();
	lttng_ust_tracepoint(service, request_end, id, id % PAGE);
}

int main(int count, char **words)
{
	CHECK(count == 3);
	levels = atoi(words[2]);
	for (long route = 0; route < ROUTES; route++)
		lttng_ust_tracepoint(service, route, route, route);
	for (long id = 0, requests = atol(words[1]); id < requests; id++) {
		lttng_ust_tracepoint(ros2, callback_start, (void *) (1 + id % ROUTES), NULL, "");
		serve(id);
		lttng_ust_tracepoint(ros2, callback_end, (void *) (1 + id % ROUTES), NULL, "");
	}
	return 0;
}
