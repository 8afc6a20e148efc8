/*
 * Does the work that each argument names, the first in the main thread, until its input ends. It
 * aborts if it notices anything: a changed register, errno or signal mask, or a failed or short
 * wait.
 */
#include <alloca.h>
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef double lanes __attribute__((vector_size(32)));

static __thread char *volatile kept;

static void allocate(void)
{
	for (int i = 0; i < 2000; i++) {
		kept = calloc(1, 2000 + i);
		kept[1999] = 1;
		kept = realloc(kept, 5000);
		assert(kept[1999] == 1 && !kept[0]);
		free(kept);
	}
}

static void compute(void)
{
	static volatile lanes step = { 1, 2, 3, 4 };
	lanes sum = { 0 }, each = step;

	fesetround(FE_UPWARD);
	errno = EXDEV;
	for (int i = 0; i < 3000000; i++)
		sum += each;
	assert(*(volatile int *) &errno == EXDEV && fegetround() == FE_UPWARD);
	assert(sum[0] == 3e6 && sum[1] == 6e6 && sum[2] == 9e6 && sum[3] == 12e6);
	kept = malloc(100);
	free(kept);
}

static void sleep_in_full(void)
{
	struct timespec from, to;

	clock_gettime(CLOCK_MONOTONIC, &from);
	assert(!nanosleep(&(struct timespec){ 0, 50000000 }, NULL));
	clock_gettime(CLOCK_MONOTONIC, &to);
	assert((to.tv_sec - from.tv_sec) * 1000000000L + to.tv_nsec - from.tv_nsec >= 50000000);
}

static void wait_in_epoll(void)
{
	int set = epoll_create1(0);

	assert(!epoll_wait(set, &(struct epoll_event){ 0 }, 1, 50));
	close(set);
}

static void load(void)
{
	void *library = dlopen("libresolv.so.2", RTLD_LAZY);

	assert(library && !dlclose(library));
}

static void fork_once(void)
{
	pid_t child = fork();
	int status;

	if (!child) {
		allocate();
		_exit(3);
	}
	assert(waitpid(child, &status, 0) == child && WIFEXITED(status) &&
	       WEXITSTATUS(status) == 3);
}

static void *allocate_in_thread(void *unused)
{
	allocate();
	return unused;
}

static void start_thread(void)
{
	pthread_t thread;

	assert(!pthread_create(&thread, NULL, allocate_in_thread, NULL) &&
	       !pthread_join(thread, NULL));
}

/* A signal of another thread's may end it early. */
static void nap(void)
{
	usleep(20000);
}

/* libc has every other thread answer a signal. */
static void change_user(void)
{
	assert(!seteuid(geteuid()));
	usleep(100);
}

static void compute_in_handler(int number)
{
	volatile char pattern[4096];

	for (size_t i = 0; i < sizeof(pattern); i++)
		pattern[i] = number;
	compute();
	for (size_t i = 0; i < sizeof(pattern); i++)
		assert(pattern[i] == number);
}

static void use_alternate_stack(void)
{
	static char stack[64 << 10];
	struct sigaction action = { .sa_handler = compute_in_handler, .sa_flags = SA_ONSTACK };

	assert(!sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL));
	assert(!sigaction(SIGUSR1, &action, NULL) && !raise(SIGUSR1));
}

static pthread_t threads[16];
static int thread_count;
static pthread_barrier_t start_and_end;
static sem_t answers;

static void stay_stopped(int number)
{
	int saved_errno = errno;
	sigset_t resume;

	sigfillset(&resume);
	sigdelset(&resume, SIGXCPU);
	sem_post(&answers);
	if (number == SIGPWR)
		sigsuspend(&resume);
	errno = saved_errno;
}

static void signal_others(int number)
{
	for (int i = 1; i < thread_count; i++) {
		if (!pthread_equal(threads[i], pthread_self()))
			assert(!pthread_kill(threads[i], number));
	}
	for (int i = 2; i < thread_count; i++) {
		while (sem_wait(&answers))
			continue;
	}
}

/* As a garbage collector does, wherever the others are. */
static void stop_the_world(void)
{
	signal_others(SIGPWR);
	signal_others(SIGXCPU);
	usleep(200);
}

enum {
	SMALL_STACK = 24 << 10,
	DATA_SIZE = 7 * SMALL_STACK,
};

/* Where libc allows no stack that small, the thread uses the rest up. */
static void *nap_briefly(void *excess)
{
	*(volatile char *) alloca((size_t) excess + 1) = 1;
	usleep(100000);
	return NULL;
}

/* Its stack has no guard page, and lies above data. */
static void nap_on_small_stack(void)
{
	const size_t size = MAX(SMALL_STACK, PTHREAD_STACK_MIN);
	char *memory = memset(aligned_alloc(4096, DATA_SIZE + size), 1, DATA_SIZE + size);
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	assert(!pthread_attr_setstack(&attributes, memory + DATA_SIZE, size));
	assert(!pthread_create(&thread, &attributes, nap_briefly, (void *) (size - SMALL_STACK)) &&
	       !pthread_join(thread, NULL));
	assert(!memchr(memory, 0, DATA_SIZE));
	free(memory);
}

static void *work(void *name)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} kinds[] = { { "allocate", allocate },
		      { "compute", compute },
		      { "sleep", sleep_in_full },
		      { "epoll", wait_in_epoll },
		      { "load", load },
		      { "fork", fork_once },
		      { "thread", start_thread },
		      { "nap", nap },
		      { "seteuid", change_user },
		      { "handler", use_alternate_stack },
		      { "collect", stop_the_world },
		      { "small", nap_on_small_stack } };
	sigset_t mask;
	int kind = 0;

	while (strcmp(kinds[kind].name, name) != 0)
		kind++;
	pthread_barrier_wait(&start_and_end);
	while (poll(&(struct pollfd){ STDIN_FILENO, POLLIN, 0 }, 1, 0) < 1) {
		kinds[kind].run();
		pthread_sigmask(SIG_BLOCK, NULL, &mask);
		assert(sigismember(&mask, SIGUSR2) && !sigismember(&mask, SIGTERM));
	}
	pthread_barrier_wait(&start_and_end);
	return NULL;
}

int main(int count, char **names)
{
	struct sigaction stop = { .sa_handler = stay_stopped, .sa_flags = SA_RESTART };
	pthread_key_t key;
	sigset_t mask;

	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	/* From the 33rd on, setting a key allocates. */
	for (int i = 0; i < 40; i++)
		pthread_key_create(&key, NULL);
	sigemptyset(&mask);
	sigaddset(&mask, SIGUSR2);
	sigprocmask(SIG_SETMASK, &mask, NULL);
	sigaddset(&stop.sa_mask, SIGXCPU);
	sigaction(SIGPWR, &stop, NULL);
	sigaction(SIGXCPU, &stop, NULL);
	thread_count = count;
	threads[1] = pthread_self();
	pthread_barrier_init(&start_and_end, NULL, count - 1);
	for (int i = 2; i < count; i++)
		pthread_create(&threads[i], NULL, work, names[i]);
	printf("ready %d\n", getpid());
	fflush(stdout);
	work(names[1]);
	for (int i = 2; i < count; i++)
		pthread_join(threads[i], NULL);
	puts("noticed nothing");
	return 0;
}
