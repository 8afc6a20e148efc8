/* Prints the KiB that emitting from many deep stacks makes resident, for each of many threads. */
#include "mark.h"
#include "provider/branches.h"

enum {
	THREADS = 40,
	STACKS = 300
};

static pthread_barrier_t barrier;

FRAME static void emit(void)
{
	MARK("", 0);
}

FRAME static void on_signal(int number, siginfo_t *info, void *context)
{
	emit();
	STAY();
}

FRAME static void touch_the_stack(void)
{
	char area[64 * KIB];

	memset(area, 1, sizeof(area));
	USE(area);
}

static void interrupt(void)
{
	raise(SIGUSR1);
}

/* In turns, since LTTng drops events while the ring waits for a writer that was preempted. */
static void emit_from_everywhere(void)
{
	static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&turn);
	for (int i = 0; i < STACKS; i++)
		branch_out(i, 40 + i % 100, i % 10 ? emit : interrupt);
	pthread_mutex_unlock(&turn);
}

static void meet_twice(void)
{
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
}

static void *work(void *unused)
{
	touch_the_stack();
	meet_twice();
	emit_from_everywhere();
	meet_twice();
	return NULL;
}

static long measure_between_meetings(void)
{
	long resident;

	pthread_barrier_wait(&barrier);
	resident = resident_kib();
	pthread_barrier_wait(&barrier);
	return resident;
}

int main(void)
{
	pthread_t threads[THREADS];
	long before;

	handle_signal(SIGUSR1, on_signal, 0);
	emit_from_everywhere();
	pthread_barrier_init(&barrier, NULL, THREADS + 1);
	for (int i = 0; i < THREADS; i++)
		threads[i] = start_thread(work, NULL);
	before = measure_between_meetings();
	printf("%.1f\n", (double) (measure_between_meetings() - before) / THREADS);
	for (int i = 0; i < THREADS; i++)
		join(threads[i]);
	return 0;
}
