/*
 * A control loop on a thread of its own. Each argument names what one cycle does between the
 * tracepoints loop_start and loop_end, whose field "turn" counts from 0. These arguments are no
 * cycles: "locked" calls mlockall, "fifo" asks for SCHED_FIFO, and "await" reads a line.
 *
 * With WITH_RTSAN it has no tracepoints, and RealtimeSanitizer checks each cycle instead.
 */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "report/common.h"

#ifdef WITH_RTSAN
#define lttng_ust_tracepoint(...)
#define CHECKED [[clang::nonblocking]]
#else
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "report/loop_events.h"
#define CHECKED
#endif

enum {
	PAGES = 256,
	FILE_PAGES = 8,
	PART_MICROSECONDS = 30 * 1000,
	FLOOD_CALLS = 200 * 1000,
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t shared_lock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static sem_t go, holding;
static volatile char *fresh, *on_disk;
static void *block;
static FILE *sink;
static long page;

static APART void compute(clockid_t clock, long microseconds)
{
	struct timespec start, now;

	clock_gettime(clock, &start);
	do
		clock_gettime(clock, &now);
	while ((now.tv_sec - start.tv_sec) * 1000000 + (now.tv_nsec - start.tv_nsec) / 1000 <
	       microseconds);
}

#define CYCLE(name, ...) \
	static APART void name(void) \
	{ \
		__VA_ARGS__; \
		STAY(); \
	}

CYCLE(clean, compute(CLOCK_MONOTONIC, 100))
CYCLE(allocates, block = used(malloc(10)))
CYCLE(frees, free(used(block)))
CYCLE(locks, pthread_mutex_lock(&mutex), pthread_mutex_unlock(&mutex))
CYCLE(reads_shared, pthread_rwlock_rdlock(&shared_lock), pthread_rwlock_unlock(&shared_lock))
CYCLE(signals, pthread_cond_signal(&condition))
CYCLE(sleeps, usleep(1))
CYCLE(opens, close(open("/dev/null", O_RDONLY)))
CYCLE(prints, fprintf(sink, "%.1f %d %d %d %d %d %d %d\n", 0.5, 1, 2, 3, 4, 5, 6, 7))
CYCLE(flushes, fflush(sink))
CYCLE(calls_directly, syscall(SYS_getppid))
CYCLE(reads_cpu_clock, clock_gettime(CLOCK_THREAD_CPUTIME_ID, &(struct timespec){ 0 }))
CYCLE(touches, for (int i = 0; i < PAGES; i++) fresh[i * page] = 1)
CYCLE(touches_more, for (int i = PAGES; i < 9 * PAGES; i++) fresh[i * page] = 1)
CYCLE(touches_with_block, allocates(), touches(), frees())
CYCLE(reads_disk, for (int i = 0; i < FILE_PAGES; i++)(void) on_disk[i * page])
CYCLE(floods, for (int i = 0; i < FLOOD_CALLS; i++) locks())

/* A system call that is made without libc passes no hook. */
static APART void sleeps_unseen(void)
{
	long pause[] = { 0, 1000000 };

#if defined __x86_64__
	long number = SYS_nanosleep;

	__asm__ volatile("syscall" : "+a"(number) : "D"(pause), "S"(0L) : "rcx", "r11", "memory");
#elif defined __aarch64__
	register long x8 __asm__("x8") = SYS_nanosleep, x0 __asm__("x0") = (long) pause,
			 x1 __asm__("x1") = 0;

	__asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1) : "memory");
#else
	__asm__ volatile("mov ip, r7; mov r7, %1; mov r0, %0; mov r1, #0; svc 0; mov r7, ip"
			 :
			 : "r"(pause), "I"(SYS_nanosleep)
			 : "r0", "r1", "ip", "memory");
#endif
}

static APART void hold_lock(void)
{
	pthread_mutex_lock(&mutex);
	sem_post(&holding);
	usleep(PART_MICROSECONDS);
	pthread_mutex_unlock(&mutex);
	STAY();
}

static void *disturb(void *unused)
{
	sem_wait(&go);
	hold_lock();
	sem_wait(&go);
	compute(CLOCK_THREAD_CPUTIME_ID, PART_MICROSECONDS);
	return unused;
}

/* It runs for one part, waits for a lock for another, and shares its CPU for a third. */
static APART void misses_deadline(void)
{
	sem_post(&go);
	sem_wait(&holding);
	locks();
	sem_post(&go);
	compute(CLOCK_THREAD_CPUTIME_ID, PART_MICROSECONDS);
	STAY();
}

static void start_disturber(void)
{
	cpu_set_t one;
	pthread_t thread;

	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	CHECK(!sched_setaffinity(0, sizeof(one), &one));
	CHECK(!pthread_create(&thread, NULL, disturb, NULL) && !pthread_detach(thread));
}

static void map_uncached_file(void)
{
	const int file = open("uncached", O_RDWR | O_CREAT, 0600);

	CHECK(write(file, (char *) fresh, FILE_PAGES * page) == FILE_PAGES * page && !fsync(file));
	CHECK(!posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED));
	on_disk = mmap(NULL, FILE_PAGES * page, PROT_READ, MAP_SHARED, file, 0);
	CHECK(!madvise((void *) on_disk, FILE_PAGES * page, MADV_RANDOM));
}

#define WAY(name) \
	{ \
#name, name \
	}

static const struct way {
	const char *name;
	void (*run)(void);
} ways[] = { WAY(clean),
	     WAY(allocates),
	     WAY(frees),
	     WAY(locks),
	     WAY(reads_shared),
	     WAY(signals),
	     WAY(sleeps),
	     WAY(opens),
	     WAY(prints),
	     WAY(flushes),
	     WAY(touches),
	     WAY(touches_more),
	     WAY(touches_with_block),
	     WAY(reads_disk),
	     WAY(floods),
	     WAY(sleeps_unseen),
	     WAY(calls_directly),
	     WAY(reads_cpu_clock),
	     WAY(misses_deadline),
	     { 0 } };

static APART void run_cycle(const struct way *way, int turn) CHECKED
{
	(void) turn;
	lttng_ust_tracepoint(app, loop_start, turn);
	way->run();
	lttng_ust_tracepoint(app, loop_end);
	STAY();
}

static void prepare(const char *name)
{
	if (!strcmp(name, "locked"))
		CHECK(!mlockall(MCL_CURRENT | MCL_FUTURE));
	else if (!strcmp(name, "fifo"))
		CHECK(!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 50 }));
	else if (!strcmp(name, "await"))
		CHECK(printf("ready %d\n", getpid()) > 0 && !fflush(stdout) && getchar() == '\n');
	else if (!strcmp(name, "misses_deadline"))
		start_disturber();
	else if (!strcmp(name, "reads_disk"))
		map_uncached_file();
}

static void *control(void *data)
{
	int turn = 0;

	/* As a real-time program would, it touches its stack, its heap and its clock beforehand. */
	memset(used((char[32 << 10]){ 0 }), 1, 32 << 10);
	free(used(malloc(10)));
	clean();
	for (char **name = data; *name; name++) {
		prepare(*name);
		for (const struct way *way = ways; way->name; way++) {
			if (!strcmp(way->name, *name))
				run_cycle(way, turn++);
		}
	}
	return NULL;
}

int main(int count, char **words)
{
	pthread_t thread;

	(void) count;
	page = sysconf(_SC_PAGESIZE);
	fresh = mmap(NULL, page * 9 * PAGES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
		     -1, 0);
	madvise((void *) fresh, page * 9 * PAGES, MADV_NOHUGEPAGE);
	block = malloc(10);
	sink = fopen("printed", "w");
	CHECK(sink && fprintf(sink, "%.1f\n", 0.0) > 0);
	CHECK(!sem_init(&go, 0, 0) && !sem_init(&holding, 0, 0));
	CHECK(!pthread_create(&thread, NULL, control, words + 1) && !pthread_join(thread, NULL));
	return 0;
}
