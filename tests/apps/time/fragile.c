/*
 * Spends CPU time where a signal could do harm, in the way that its argument names, and aborts if
 * any is done. With a second argument, it says that it is ready and goes on until its input ends.
 */
#include <errno.h>
#include <linux/io_uring.h>
#include <linux/time_types.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "direct_call.h"
#include "report/common.h"

enum {
	CANARY = 0x5a,
	CANARY_SIZE = 32 << 10,
	TURNS = 100 * 1000 * 1000,
/* The kernel's MINSIGSTKSZ and SIGSTKSZ. */
#ifdef __aarch64__
	LEAST_SIGNAL_STACK = 5120,
	USUAL_SIGNAL_STACK = 16384,
#else
	LEAST_SIGNAL_STACK = 2048,
	USUAL_SIGNAL_STACK = 8192,
#endif
};

static volatile long turns;

APART static void compute(void)
{
	for (long i = 0; i < TURNS; i++)
		turns = i;
}

/* Below it lies data, as in a block from malloc. */
static char *make_stack(size_t size)
{
	char *memory = malloc(CANARY_SIZE + size);

	memset(memory, CANARY, CANARY_SIZE + size);
	return memory + CANARY_SIZE;
}

static void check_unused(const char *start, size_t size)
{
	for (size_t i = 0; i < size; i++)
		CHECK(start[i] == CANARY);
}

static void on_fiber(void)
{
	enum {
		FIBER_SIZE = 512
	};
	char *stack = make_stack(FIBER_SIZE);
	ucontext_t home, fiber;

	getcontext(&fiber);
	fiber.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = FIBER_SIZE };
	fiber.uc_link = &home;
	makecontext(&fiber, compute, 0);
	swapcontext(&home, &fiber);
	check_unused(stack - CANARY_SIZE, CANARY_SIZE);
	free(stack - CANARY_SIZE);
}

static void use_stack(char *stack, size_t size, void (*handler)(int))
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = SA_ONSTACK };
	stack_t old;

	CHECK(!sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = size }, &old));
	CHECK(old.ss_flags == SS_DISABLE && !old.ss_sp && !sigaction(SIGUSR1, &action, NULL));
	CHECK(!sigaction(SIGUSR1, NULL, &action) && !*(unsigned long *) &action.sa_mask);
}

static void leave_stack(char *stack)
{
	CHECK(!sigaltstack(&(stack_t){ .ss_flags = SS_DISABLE }, NULL));
	check_unused(stack - CANARY_SIZE, CANARY_SIZE);
}

static char *stack_floor;

static void fill_stack_and_compute(int number)
{
	char here;
	volatile char rest[&here - stack_floor - 512];

	rest[0] = number;
	compute();
	CHECK(rest[0] == number);
}

static void in_handler(void)
{
	stack_floor = make_stack(16384);
	use_stack(stack_floor, 16384, fill_stack_and_compute);
	raise(SIGUSR1);
	leave_stack(stack_floor);
	free(stack_floor - CANARY_SIZE);
}

static void beside_stack(size_t size)
{
	char *stack = make_stack(size);

	use_stack(stack, size, SIG_IGN);
	compute();
	leave_stack(stack);
	free(stack - CANARY_SIZE);
}

static void beside_least_stack(void)
{
	beside_stack(LEAST_SIGNAL_STACK);
}

static void beside_usual_stack(void)
{
	beside_stack(USUAL_SIGNAL_STACK);
}

static volatile char *volatile left_frame;

static void leave_frame(int number)
{
	volatile char frame[256];

	for (size_t i = 0; i < sizeof(frame); i++)
		frame[i] = number;
	left_frame = frame; /* NOLINT(clang-analyzer-core.StackAddressEscape) */
}

/* As libraries do that make fibers without makecontext. */
static void keeping_a_handlers_frame(void)
{
	char *stack = make_stack(65536);

	for (int i = 0; i < 2000; i++) {
		use_stack(stack, 65536, leave_frame);
		raise(SIGUSR1);
		for (int k = 0; k < 20000; k++)
			turns = k;
		leave_stack(stack);
		for (int k = 0; k < 256; k++)
			CHECK(left_frame[k] == SIGUSR1);
	}
}

static void note_cleanup(void *ret_has_run)
{
	*(int *) ret_has_run = 1;
}

static void *await_cancel(void *ret_has_run)
{
	stack_floor = make_stack(6144);
	use_stack(stack_floor, 6144, SIG_IGN);
	pthread_cleanup_push(note_cleanup, ret_has_run);
	pause();
	pthread_cleanup_pop(0);
	return NULL;
}

static void cancelling(void)
{
	for (int i = 0; i < 3; i++) {
		pthread_t thread;
		int has_run = 0;

		CHECK(!pthread_create(&thread, NULL, await_cancel, &has_run));
		compute();
		CHECK(!pthread_cancel(thread) && !pthread_join(thread, NULL) && has_run);
		check_unused(stack_floor - CANARY_SIZE, CANARY_SIZE);
	}
}

static long enter_by_instruction(long ring, long flags, const void *argument, long size)
{
	return DIRECT_CALL(SYS_io_uring_enter, ring, 0, 1, flags, (long) argument, size);
}

static long enter_by_libc(long ring, long flags, const void *argument, long size)
{
	return syscall(SYS_io_uring_enter, ring, 0, 1, flags, argument, size) ? -errno : 0;
}

static long ring;

static void *wait_on_ring(void *enter)
{
	struct __kernel_timespec moment = { .tv_nsec = 20000 };
	struct io_uring_getevents_arg patience = { .ts = (unsigned long) &moment };

	prctl(PR_SET_TIMERSLACK, 1);
	for (int i = 0; i < 4000; i++)
		CHECK(((__typeof__(enter_by_libc) *) enter)(
			      ring, IORING_ENTER_GETEVENTS | IORING_ENTER_EXT_ARG, &patience,
			      sizeof(patience)) == -ETIME);
	return NULL;
}

static void in_io_uring(void)
{
	ring = syscall(SYS_io_uring_setup, 4, &(struct io_uring_params){ 0 });
	if (ring < 0)
		exit(77);
	for (int i = 0; i < 16; i++) {
		pthread_t thread;

		CHECK(!pthread_create(&thread, NULL, wait_on_ring,
				      i % 4 ? enter_by_instruction : enter_by_libc));
		CHECK(!pthread_join(thread, NULL));
	}
}

static void *repeat(void *way)
{
	while (poll(&(struct pollfd){ STDIN_FILENO, POLLIN, 0 }, 1, 0) < 1)
		((void (*)(void)) way)();
	return NULL;
}

int main(int count, char **words)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} ways[] = { { "fiber", on_fiber },
		     { "handler", in_handler },
		     { "least", beside_least_stack },
		     { "usual", beside_usual_stack },
		     { "frame", keeping_a_handlers_frame },
		     { "cancel", cancelling },
		     { "io_uring", in_io_uring } };
	pthread_t thread;
	int way = 0;

	while (strcmp(ways[way].name, words[1]) != 0)
		way++;
	if (count == 2) {
		ways[way].run();
		return 0;
	}
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	CHECK(!pthread_create(&thread, NULL, repeat, ways[way].run));
	printf("ready %d\n", getpid());
	fflush(stdout);
	return pthread_join(thread, NULL);
}
