/* What the provider's test programs share. Usable from C and C++. */
#ifndef TESTS_COMMON_H
#define TESTS_COMMON_H

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A function that keeps its name and a frame of its own. */
#ifdef __clang__
#define FRAME __attribute__((noinline, used))
#else
#define FRAME __attribute__((noipa))
#endif

/* After a call, keeps it from becoming a jump. */
#define STAY() __asm__ volatile("" ::: "memory")
/* Keeps the memory at a pointer from being optimized away. */
#define USE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define KIB ((size_t) 1024)

#define REQUIRE(condition) require(!!(condition), #condition, __FILE__, __LINE__)

static inline void require(bool holds, const char *condition, const char *file, int line)
{
	if (holds)
		return;
	fprintf(stderr, "%s:%d: failed: %s (errno %d)\n", file, line, condition, errno);
	_exit(1);
}

static inline bool is(const char *text, const char *other)
{
	return strcmp(text, other) == 0;
}

static inline unsigned next_random(unsigned *state)
{
	*state = *state * 1103515245 + 12345;
	return *state >> 16;
}

static inline char *map_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	REQUIRE(memory != MAP_FAILED);
	return (char *) memory;
}

static inline void handle_signal(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
	struct sigaction action;

	memset(&action, 0, sizeof(action));
	action.sa_sigaction = handler;
	action.sa_flags = SA_SIGINFO | SA_RESTART | flags;
	REQUIRE(sigaction(number, &action, NULL) == 0);
}

static inline void use_signal_stack(char *stack, size_t size)
{
	stack_t description = { stack, stack ? 0 : SS_DISABLE, size };

	REQUIRE(sigaltstack(&description, NULL) == 0);
}

static inline pthread_t start_thread(void *(*function)(void *), void *argument)
{
	pthread_t thread;

	REQUIRE(pthread_create(&thread, NULL, function, argument) == 0);
	return thread;
}

static inline pthread_t start_thread_on(char *stack, size_t size, void *(*function)(void *),
					void *argument)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	REQUIRE(pthread_attr_setstack(&attributes, stack, size) == 0);
	REQUIRE(pthread_create(&thread, &attributes, function, argument) == 0);
	pthread_attr_destroy(&attributes);
	return thread;
}

static inline void join(pthread_t thread)
{
	REQUIRE(pthread_join(thread, NULL) == 0);
}

static inline void await_success(pid_t child)
{
	int status = -1;

	REQUIRE(child > 0 && waitpid(child, &status, 0) == child);
	REQUIRE(status == 0);
}

/* LTTng maps memory at a thread's first event, and aborts if it cannot. This does it early. */
static inline void register_with_lttng(void)
{
	((void (*)(void)) dlsym(RTLD_DEFAULT, "lttng_ust_urcu_register_thread"))();
}

/* Tells the test that the program has come this far. */
static inline void announce(void)
{
	REQUIRE(write(STDOUT_FILENO, "ready\n", 6) == 6);
}

/* The test closes our input to end an open-ended run. */
static inline bool told_to_stop(void)
{
	struct pollfd input = { STDIN_FILENO, POLLIN, 0 };

	return poll(&input, 1, 0) > 0;
}

/* A line of a file in /proc, such as "Threads:" of /proc/self/status. Allocates nothing. */
static inline long proc_figure(const char *path, const char *key)
{
	char text[8192] = "";
	int fd = open(path, O_RDONLY);
	const char *line;

	REQUIRE(fd >= 0 && read(fd, text, sizeof(text) - 1) > 0);
	close(fd);
	line = strstr(text, key);
	REQUIRE(line);
	return strtol(line + strlen(key), NULL, 10);
}

/* Private memory only: LTTng's buffers are shared. Unlike status, smaps is exact. */
static inline long resident_kib(void)
{
	return proc_figure("/proc/self/smaps_rollup", "Anonymous:");
}

#endif
