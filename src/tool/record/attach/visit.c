/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/visit.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/format/tracer_library.h"
#include "tool/base/system/child_process.h"
#include "tool/base/system/installation.h"
#include "tool/base/system/path.h"
#include "tool/base/util/clock.h"
#include "tool/record/attach/safe_point.h"
#include "tool/record/attach/stack_room.h"

enum {
	/* Beyond the search for a safe point. Only a thread that never stops takes that long. */
	LONGEST_VISIT_SECONDS = 30,
	START_MILLISECONDS = 2000,
	/* More than lttng-ust waits for its daemons as it is loaded. */
	CALL_MILLISECONDS = 5000,
	ADOPTION_MILLISECONDS = 1000,
	ENDING_MILLISECONDS = 1000,
	LOOKS_AT_CHILDREN = 20,
	CHILDREN_PAUSE_MICROSECONDS = 2000,
	/* Both include room for a signal frame, and the first also for a signal handler. */
	STACK_TO_START_THREAD = 20 << 10,
	STACK_TO_LOAD = 56 << 10,
	PAUSE_MICROSECONDS = 500,
	/* The process may load libraries, or run another program, while we look. */
	SYMBOL_SEARCH_MILLISECONDS = 500,
	LAST_RESORT_MILLISECONDS = 100,
};

struct visit {
	pid_t pid, sender;
	const struct process_reader *reader;
	char *library;
	int patience; /* in milliseconds */
	struct attach_order order;
	enum visit_result result;
};

static bool can_enter(const struct remote_symbols *symbols)
{
	return symbols->dlopen && symbols->pthread_create && symbols->sched_yield &&
	       symbols->signal_return && symbols->errno_offset;
}

static bool find_remote_symbols(const struct visit *visit, struct remote_symbols *ret)
{
	return remote_symbols_init(ret, visit->pid, visit->reader, path_base_name(visit->library));
}

/* The preload library brings lttng-ust's threads in any case, and waits for a daemon. */
static bool needs_own_thread(const struct visit *visit)
{
	return strcmp(proc_status(visit->pid, "Threads:").text, "1") != 0 ||
	       !strcmp(path_base_name(visit->library), PRELOAD_LIBRARY);
}

/* Deinit the symbols whatever the result. VISIT_ANSWERED means that *ret is a held thread. */
static enum visit_result borrow_thread(const struct visit *visit, struct remote_symbols *symbols,
				       struct held_thread *ret)
{
	const int64_t deadline = clock_milliseconds() + visit->patience;

	for (;; remote_symbols_deinit(symbols)) {
		const int64_t stale_time = clock_milliseconds() + SYMBOL_SEARCH_MILLISECONDS;

		if (!find_remote_symbols(visit, symbols) || !can_enter(symbols))
			return VISIT_UNFINISHED;
		if (!symbols->attach_function && visit->order.step > ATTACH_SILENCE_THREAD)
			return VISIT_COULD_NOT_LOAD;
		do {
			const bool starts_thread = needs_own_thread(visit);

			if (!safe_point_find(
				    symbols,
				    stale_time - clock_milliseconds() > LAST_RESORT_MILLISECONDS,
				    starts_thread ? STACK_TO_START_THREAD : STACK_TO_LOAD, ret))
				usleep(PAUSE_MICROSECONDS);
			else if (starts_thread == needs_own_thread(visit))
				return VISIT_ANSWERED;
			else
				thread_release(ret);
		} while (clock_milliseconds() < stale_time);
		if (clock_milliseconds() >= deadline || getppid() != visit->sender)
			return VISIT_FOUND_NO_SAFE_POINT;
	}
}

/* The attributes are plain numbers, which every glibc lays out alike. */
static enum call_result start_thread(struct held_thread *borrowed,
				     const struct remote_symbols *symbols, size_t stack_size,
				     pid_t *ret_id)
{
	struct creation {
		pthread_t handle;
		pthread_attr_t attributes;
	} creation = { 0 };

	pthread_attr_init(&creation.attributes);
	pthread_attr_setdetachstate(&creation.attributes, PTHREAD_CREATE_DETACHED);
	pthread_attr_setstacksize(&creation.attributes, stack_size);
	return thread_call(borrowed, symbols,
			   &(struct remote_call){ .function = symbols->pthread_create,
						  .data = &creation,
						  .size = sizeof(creation),
						  .second = offsetof(struct creation, attributes),
						  .is_second_in_data = true,
						  .third = (long) symbols->sched_yield,
						  .milliseconds = START_MILLISECONDS,
						  .when_overdue = OVERDUE_BACKS_OUT,
						  .ret_new_thread = ret_id });
}

static enum call_result silence_thread(struct held_thread *thread,
				       const struct remote_symbols *symbols)
{
	struct attach_order order = { .version = ATTACH_VERSION, .step = ATTACH_SILENCE_THREAD };

	return thread_call(thread, symbols,
			   &(struct remote_call){ .function = symbols->attach_function,
						  .data = &order,
						  .size = sizeof(order),
						  .milliseconds = START_MILLISECONDS });
}

/* Gives the borrowed thread back, and holds the new one in its place. */
static enum visit_result change_to_own_thread(struct held_thread *thread,
					      const struct remote_symbols *symbols,
					      enum attach_step step)
{
	/* The program's thread-local variables are carved from the stack, and may be large. */
	static const size_t stack_sizes[] = { 1 << 20, 64 << 20 };
	enum call_result result =
		step > ATTACH_SILENCE_THREAD ? silence_thread(thread, symbols) : CALL_RETURNED;
	pid_t id = 0;

	for (size_t i = 0; result == CALL_RETURNED && !id && i < ARRAY_SIZE(stack_sizes); i++)
		result = start_thread(thread, symbols, stack_sizes[i], &id);
	thread_release(thread);
	if (result != CALL_RETURNED)
		return VISIT_UNFINISHED;
	if (!id)
		return VISIT_COULD_NOT_START_THREAD;
	/* The new thread inherits its priority, and must not preempt a real-time loop. */
	sched_setscheduler(id, SCHED_OTHER, &(struct sched_param){ 0 });
	if (!thread_hold_new(thread, id))
		return VISIT_UNFINISHED;
	return thread_has_stack_room(thread, STACK_TO_LOAD) ? VISIT_ANSWERED
							    : VISIT_COULD_NOT_START_THREAD;
}

static enum visit_result give_order(struct visit *visit, struct held_thread *thread,
				    struct remote_symbols *symbols, bool is_own_thread)
{
	struct remote_call call = { .function = symbols->dlopen,
				    .data = visit->library,
				    .size = strlen(visit->library) + 1,
				    .second = RTLD_NOW,
				    .milliseconds = CALL_MILLISECONDS,
				    .when_overdue =
					    is_own_thread ? OVERDUE_RUNS_ON : OVERDUE_BACKS_OUT };

	if (!symbols->attach_function) {
		if (thread_call(thread, symbols, &call) != CALL_RETURNED)
			return VISIT_UNFINISHED;
		remote_symbols_deinit(symbols);
		if (!find_remote_symbols(visit, symbols))
			return VISIT_UNFINISHED;
		if (!symbols->attach_function)
			return VISIT_COULD_NOT_LOAD;
	}
	call.function = symbols->attach_function;
	call.data = &visit->order;
	call.size = sizeof(visit->order);
	return thread_call(thread, symbols, &call) == CALL_RETURNED ? VISIT_ANSWERED
								    : VISIT_UNFINISHED;
}

static void await_end_of_thread(pid_t id)
{
	const int64_t deadline = clock_milliseconds() + ENDING_MILLISECONDS;

	while (process_read(id, &(struct running_process){ 0 }) && clock_milliseconds() < deadline)
		usleep(PAUSE_MICROSECONDS);
}

/* Returns CALL_RETURNED if the thread needs no further attempt. */
static enum call_result adopt_thread(const struct visit *visit,
				     const struct remote_symbols *symbols, pid_t id)
{
	enum call_result result = CALL_RETURNED;
	struct thread_order order = { .is_done = true };
	struct held_thread thread;

	if (!thread_is_alive(id))
		return CALL_RETURNED;
	if (thread_seems_to_write(id) || !thread_hold(&thread, id))
		return CALL_NOT_BEGUN;
	order.stack_pointer = thread.stack;
	snprintf(order.call, sizeof(order.call), "%s", thread_blocking_call(symbols, &thread));
	if (thread_is_libcs(&thread, visit->pid))
		result = thread_call(
			&thread, symbols,
			&(struct remote_call){ .function = visit->order.thread_function,
					       .data = &order,
					       .size = sizeof(order),
					       .stack_top = visit->order.thread_stack_top,
					       .milliseconds = CALL_MILLISECONDS });
	thread_release(&thread);
	return result == CALL_RETURNED && !order.is_done ? CALL_NOT_BEGUN : result;
}

/* A child that ends while we hold its parent would interrupt another thread: see safe_point.h. */
static void leave_out_busy_parents(thread_list *threads)
{
	struct proc_text *first = xcalloc(threads->count, sizeof(*first));

	for (int look = 0; look < LOOKS_AT_CHILDREN; look++) {
		size_t kept = 0;

		for (size_t i = 0; i < threads->count; i++) {
			const struct proc_text children = thread_children(threads->items[i]);

			if (look && strcmp(children.text, first[i].text) != 0)
				continue;
			first[kept] = children;
			threads->items[kept++] = threads->items[i];
		}
		threads->count = kept;
		usleep(CHILDREN_PAUSE_MICROSECONDS);
	}
	free(first);
}

/*
 * Makes each thread set itself up for CPU samples and waits. A thread must do that itself, and a
 * signal that asked it to would land on a stack of unknown size. The time of a thread that we miss
 * counts as unsampled.
 */
static void adopt_threads(const struct visit *visit, const struct remote_symbols *symbols)
{
	thread_list waiting = proc_threads(visit->pid);

	leave_out_busy_parents(&waiting);
	for (int64_t deadline = INT64_MAX; waiting.count && clock_milliseconds() < deadline;) {
		size_t kept = 0;

		vector_for_each(id, &waiting) {
			const enum call_result result = adopt_thread(visit, symbols, *id);

			/* That thread may still be on the stack that all of them use. */
			if (result == CALL_LOST || getppid() != visit->sender)
				waiting.count = kept = 0;
			else if (result != CALL_RETURNED)
				waiting.items[kept++] = *id;
		}
		waiting.count = kept;
		deadline = MIN(deadline, clock_milliseconds() + ADOPTION_MILLISECONDS);
		usleep(PAUSE_MICROSECONDS);
	}
	vector_deinit(&waiting);
}

static void carry_order(struct visit *visit)
{
	struct remote_symbols symbols;
	struct held_thread thread;
	enum visit_result result = borrow_thread(visit, &symbols, &thread);
	const bool has_own_thread = result == VISIT_ANSWERED && needs_own_thread(visit);

	if (has_own_thread)
		result = change_to_own_thread(&thread, &symbols, visit->order.step);
	if (result == VISIT_ANSWERED) {
		result = give_order(visit, &thread, &symbols, has_own_thread);
		thread_release(&thread);
		if (has_own_thread && result != VISIT_UNFINISHED)
			await_end_of_thread(thread.id);
	}
	visit->result = result;
	if (result == VISIT_ANSWERED && visit->order.thread_function)
		adopt_threads(visit, &symbols);
	remote_symbols_deinit(&symbols);
}

static _Noreturn void be_visitor(struct visit *visit)
{
	sigset_t signals;

	process_leave_terminal("lttng-attach");
	sigemptyset(&signals);
	sigaddset(&signals, SIGALRM);
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
	signal(SIGALRM, SIG_DFL);
	alarm(visit->patience / 1000 + LONGEST_VISIT_SECONDS);
	process_drop_descriptors(-1, -1);
	carry_order(visit);
	_exit(0);
}

enum visit_result visit_process(pid_t pid, const struct process_reader *reader, const char *library,
				struct attach_order *order, int patience_milliseconds)
{
	struct visit *visit = mmap(NULL, sizeof(*visit), PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	enum visit_result result;
	pid_t visitor;

	if (visit == MAP_FAILED)
		out_of_memory();
	*visit = (struct visit){ .pid = pid,
				 .sender = getpid(),
				 .reader = reader,
				 .library = installation_require_library(library),
				 .patience = patience_milliseconds,
				 .order = *order };
	visitor = visit->library ? process_fork() : -1;
	if (!visitor)
		be_visitor(visit);
	if (visitor > 0)
		process_wait(visitor);
	*order = visit->order;
	result = visitor > 0 ? visit->result : VISIT_NOT_BEGUN;
	free(visit->library);
	munmap(visit, sizeof(*visit));
	return result;
}
