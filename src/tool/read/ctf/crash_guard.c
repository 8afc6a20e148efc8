/* SPDX-License-Identifier: MIT */
#include "tool/read/ctf/crash_guard.h"

#include <signal.h>
#include <stddef.h>
#include <sys/time.h>
#include <unistd.h>

#include "tool/base/util/message.h"

enum {
	/* Decoding a few events takes microseconds. A tick is a second of processor time. */
	TICKS_ALLOWED = 1,
	STATUS_UNREADABLE = 2,
};

static const int signals[] = { SIGSEGV, SIGBUS, SIGABRT, SIGTRAP, SIGPROF };
static struct sigaction usual_actions[ARRAY_SIZE(signals)];
static struct itimerval usual_timer;
static unsigned depth;
static const char *volatile watched;
static volatile sig_atomic_t ticks;

static void restore(void)
{
	setitimer(ITIMER_PROF, &usual_timer, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i], &usual_actions[i], NULL);
}

/* The tool has one thread, which may have been stopped inside malloc. */
static _Noreturn void give_up(void)
{
	const char *parts[] = { TOOL_NAME
				": error: libbabeltrace2 cannot get past a corrupt event in '",
				watched, "'. Move that file out of the trace to read the rest.\n" };

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		for (const char *at = parts[i]; *at; at++) {
			if (write(STDERR_FILENO, i == 1 && (unsigned char) *at < ' ' ? "?" : at,
				  1) < 0)
				break;
		}
	}
	_exit(STATUS_UNREADABLE);
}

static void handle(int number)
{
	if (watched && (number != SIGPROF || ticks++ == TICKS_ALLOWED))
		give_up();
	if (number != SIGPROF) {
		restore();
		raise(number);
	}
}

void crash_guard_begin(void)
{
	struct sigaction action = { .sa_handler = handle, .sa_flags = SA_RESTART };
	struct itimerval each_second = { .it_interval.tv_sec = 1, .it_value.tv_sec = 1 };

	if (depth++)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i], &action, &usual_actions[i]);
	setitimer(ITIMER_PROF, &each_second, &usual_timer);
}

void crash_guard_end(void)
{
	if (!--depth)
		restore();
}

void crash_guard_watch(const char *file)
{
	watched = file;
	ticks = 0;
}
