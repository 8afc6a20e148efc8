/* SPDX-License-Identifier: MIT */
/* A thread that is held and released again and again must not notice it in its system calls. */
#include "tool/record/attach/held_thread.h"

#include <errno.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../unit.h"
#include "tool/base/system/proc_files.h"

enum {
	HOLDS = 300
};

static volatile struct {
	bool is_done;
	int holds;
} * shared;

static bool has_ended(pid_t child)
{
	return *proc_status(child, "State:").text == 'Z';
}

/* The child runs the function, which must return true. */
static void hold_until_end(bool (*function)(void), void (*between_holds)(pid_t child))
{
	struct held_thread thread;
	sigset_t of_children;
	siginfo_t end = { 0 };
	pid_t child;

	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	sigemptyset(&of_children);
	sigaddset(&of_children, SIGCHLD);
	sigprocmask(SIG_BLOCK, &of_children, NULL);
	if (!(child = fork())) {
		const bool is_well = function();

		/* Its end must not come while it is seized, or thread_hold would collect it. */
		shared->is_done = true;
		while (shared->holds >= 0)
			usleep(1000);
		_exit(!is_well);
	}
	while (!shared->is_done && !has_ended(child)) {
		if (thread_hold(&thread, child)) {
			shared->holds++;
			thread_release(&thread);
		}
		between_holds(child);
	}
	shared->holds = -1;
	ck_assert(!waitid(P_PID, child, &end, WEXITED));
	ck_assert_int_eq(end.si_code, CLD_EXITED);
	ck_assert_int_eq(end.si_status, 0);
}

static void pause_briefly(pid_t child)
{
	(void) child;
	usleep(200);
}

static bool sleep_once(void)
{
	return !nanosleep(&(struct timespec){ .tv_sec = 1 }, NULL) && shared->holds > 1;
}

/* It would never end if it began again each time. */
START_TEST(a_sleep_goes_on_with_the_time_that_is_left)
{
	hold_until_end(sleep_once, pause_briefly);
}
END_TEST

/* The calls differ only in the first argument, and the thread is often just beginning one. */
static bool wait_on_two_sets(void)
{
	int sets[2], timers[2];

	for (int i = 0; i < 2; i++) {
		sets[i] = epoll_create1(0);
		timers[i] = timerfd_create(CLOCK_MONOTONIC, 0);
		epoll_ctl(sets[i], EPOLL_CTL_ADD, timers[i],
			  &(struct epoll_event){ EPOLLIN, { .fd = i } });
	}
	for (int i = 0; shared->holds < HOLDS; i = !i) {
		struct epoll_event event;

		timerfd_settime(timers[i], 0, &(struct itimerspec){ .it_value.tv_nsec = 100000 },
				NULL);
		if (epoll_wait(sets[i], &event, 1, -1) != 1 || event.data.fd != i)
			return false;
	}
	return true;
}

START_TEST(a_busy_loop_around_epoll_wait_sees_no_failure)
{
	hold_until_end(wait_on_two_sets, pause_briefly);
}
END_TEST

static volatile sig_atomic_t signals_handled, signals_awaited;

static void count_signal(int number)
{
	(void) number;
	signals_handled++;
}

/* Only the call lets the signal in, so each must end one call, and nothing else may. */
static bool wait_for_signals(void)
{
	sigset_t none;

	sigemptyset(&none);
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = count_signal }, NULL);
	while (shared->holds < HOLDS) {
		if (sigsuspend(&none) != -1 || errno != EINTR ||
		    signals_handled != ++signals_awaited)
			return false;
	}
	return true;
}

static void send_signal(pid_t child)
{
	kill(child, SIGUSR1);
	usleep(shared->holds % 4 * 100);
}

START_TEST(a_signal_still_ends_a_wait)
{
	sigset_t blocked;

	sigemptyset(&blocked);
	sigaddset(&blocked, SIGUSR1);
	sigprocmask(SIG_BLOCK, &blocked, NULL);
	hold_until_end(wait_for_signals, send_signal);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, a_sleep_goes_on_with_the_time_that_is_left);
	tcase_add_test(tests, a_busy_loop_around_epoll_wait_sees_no_failure);
	tcase_add_test(tests, a_signal_still_ends_a_wait);
}
