/* Each argument names a way to be blocked for 100 ms, other than in a plain call that returns. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "report/common.h"

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "report/loop_events.h"

enum {
	PAUSE_MICROSECONDS = 100 * 1000
};

static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;
static sigjmp_buf escape;
static int ends[2];

static void compute(long microseconds)
{
	struct timespec start, now;

	clock_gettime(CLOCK_MONOTONIC, &start);
	do
		clock_gettime(CLOCK_MONOTONIC, &now);
	while ((now.tv_sec - start.tv_sec) * 1000000 + (now.tv_nsec - start.tv_nsec) / 1000 <
	       microseconds);
}

/* Has a child do something after the pause. It computes, so that it adds no wait of its own. */
static void later(void (*act)(void))
{
	if (fork())
		return;
	compute(PAUSE_MICROSECONDS);
	act();
	_exit(0);
}

static void write_line(void)
{
	CHECK(write(ends[1], "\n", 1) == 1);
}

static void drain(void)
{
	static char bytes[1 << 20];

	CHECK(read(ends[0], bytes, sizeof(bytes)) > 0);
}

static void open_for_writing(void)
{
	CHECK(open("fifo", O_WRONLY) >= 0);
}

APART static void in_fgets(void)
{
	char line[4];

	CHECK(!pipe(ends));
	later(write_line);
	CHECK(fgets(line, sizeof(line), fdopen(ends[0], "r")));
}

APART static void in_fflush(void)
{
	FILE *stream;

	CHECK(!pipe2(ends, O_NONBLOCK));
	while (write(ends[1], "x", 1) == 1)
		continue;
	CHECK(!fcntl(ends[1], F_SETFL, 0) && (stream = fdopen(ends[1], "w")));
	later(drain);
	CHECK(fputc('x', stream) == 'x' && !fflush(stream));
}

APART static void in_system(void)
{
	CHECK(!system("exec sleep 0.1")); /* NOLINT(cert-env33-c) */
}

APART static void in_pclose(void)
{
	CHECK(!pclose(popen("exec sleep 0.1", "r"))); /* NOLINT(cert-env33-c) */
}

APART static void in_fcntl(void)
{
	struct flock whole = { .l_type = F_WRLCK };
	const int file = fileno(tmpfile());
	char byte;

	CHECK(!pipe(ends));
	if (!fork()) {
		CHECK(!fcntl(file, F_SETLK, &whole));
		write_line();
		compute(PAUSE_MICROSECONDS);
		_exit(0);
	}
	CHECK(!fcntl(ends[0], F_SETFL, O_NONBLOCK));
	while (read(ends[0], &byte, 1) != 1)
		continue;
	CHECK(!fcntl(file, F_SETLKW, &whole));
}

APART static void in_open(void)
{
	CHECK(!mkfifo("fifo", 0600));
	later(open_for_writing);
	CHECK(open("fifo", O_RDONLY) >= 0 && !unlink("fifo"));
}

static void jump_out(int number)
{
	siglongjmp(escape, number);
}

APART static void left_by_jump(void)
{
	signal(SIGALRM, jump_out);
	setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = PAUSE_MICROSECONDS }, NULL);
	if (!sigsetjmp(escape, 1))
		pause();
	compute(2L * PAUSE_MICROSECONDS);
}

APART static void *cancelled(void *unused)
{
	sleep(100);
	return used(unused);
}

static void cancel(void)
{
	pthread_t thread;

	CHECK(!pthread_create(&thread, NULL, cancelled, NULL));
	compute(PAUSE_MICROSECONDS);
	CHECK(!pthread_cancel(thread) && !pthread_join(thread, NULL));
}

APART static void *stuck(void *unused)
{
	pthread_mutex_lock(&second);
	pthread_mutex_lock(&first);
	return used(unused);
}

static void start_stuck_thread(void)
{
	pthread_t thread;

	pthread_mutex_lock(&first);
	CHECK(!pthread_create(&thread, NULL, stuck, NULL));
	compute(PAUSE_MICROSECONDS);
}

/* SIGALRM ends the process. */
APART static void deadlocked(void)
{
	start_stuck_thread();
	signal(SIGALRM, SIG_DFL);
	setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = PAUSE_MICROSECONDS }, NULL);
	pthread_mutex_lock(&second);
	STAY();
}

APART static void directly(void)
{
	syscall(SYS_ppoll, NULL, 0L, (long[]){ 0, PAUSE_MICROSECONDS * 1000L }, NULL, 0L);
	STAY();
}

static void busy(void)
{
	compute(PAUSE_MICROSECONDS);
}

static void briefly(void)
{
	const int zeroes = open("/dev/zero", O_RDONLY);
	char byte;

	for (int i = 0; i < 1000 * 1000; i++)
		CHECK(read(zeroes, &byte, 1) == 1);
}

static void start_loop(void)
{
	lttng_ust_tracepoint(app, loop_start, 0);
}

static void end_loop(void)
{
	lttng_ust_tracepoint(app, loop_end);
}

static void await_input(void)
{
	printf("ready %d\n", getpid());
	fflush(stdout);
	while (getchar() != EOF)
		continue;
}

/* clang-format off */
#define WAY(name) { #name, name }
/* clang-format on */

int main(int count, char **words)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} ways[] = { WAY(in_fgets),	WAY(in_fflush),	 WAY(in_system),
		     WAY(in_pclose),	WAY(in_fcntl),	 WAY(in_open),
		     WAY(left_by_jump), WAY(cancel),	 WAY(start_stuck_thread),
		     WAY(deadlocked),	WAY(directly),	 WAY(busy),
		     WAY(briefly),	WAY(start_loop), WAY(end_loop),
		     WAY(await_input) };

	for (int i = 1; i < count; i++) {
		size_t way = 0;

		while (strcmp(ways[way].name, words[i]) != 0)
			CHECK(++way < sizeof(ways) / sizeof(*ways));
		ways[way].run();
	}
	return 0;
}
