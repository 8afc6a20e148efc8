#include "tool/record/attach/visit.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "tool/record/attach/safe_point.h"
#include "tool/system/child_process.h"
#include "tool/system/installation.h"
#include "tool/system/path.h"
#include "tool/util/clock.h"
#include "tool/util/message.h"

enum {
	/* More than the process waits for the daemon. */
	LONGEST_VISIT_SECONDS = 60,
	PAUSE_MICROSECONDS = 500,
	/* The process may load libraries, or run another program, while we look. */
	LANDMARK_MILLISECONDS = 500,
	LAST_RESORT_MILLISECONDS = 100,
};

struct visit {
	pid_t pid, sender;
	const struct process_reader *reader;
	char *library;
	int64_t deadline;
	struct attach_order order;
	enum visit_result result;
};

static enum call_result call_at_safe_point(const struct landmarks *landmarks,
					   const struct remote_call *call)
{
	int64_t deadline = clock_milliseconds() + LANDMARK_MILLISECONDS;
	enum call_result result = CALL_NOT_BEGUN;
	struct held_thread thread;

	while (result == CALL_NOT_BEGUN && clock_milliseconds() < deadline) {
		if (safe_point_find(landmarks,
				    deadline - clock_milliseconds() > LAST_RESORT_MILLISECONDS,
				    &thread)) {
			result = thread_call(&thread, landmarks, call);
			thread_release(&thread);
		} else {
			usleep(PAUSE_MICROSECONDS);
		}
	}
	return result;
}

static enum visit_result carry_order(struct visit *visit)
{
	for (bool has_opened = false;
	     clock_milliseconds() < visit->deadline && getppid() == visit->sender;) {
		struct remote_call call = { 0, &visit->order, sizeof(visit->order), 0 };
		struct landmarks landmarks;
		enum call_result result;
		bool opens;

		landmarks_init(&landmarks, visit->pid, visit->reader,
			       path_base_name(visit->library));
		call.function = landmarks.attach_function;
		opens = !call.function;
		if (!landmarks.dlopen || !landmarks.signal_return || !landmarks.errno_offset)
			return VISIT_UNFINISHED;
		if (opens && (has_opened || visit->order.step == ATTACH_LEAVE))
			return VISIT_COULD_NOT_LOAD;
		if (opens)
			call = (struct remote_call){ landmarks.dlopen, visit->library,
						     strlen(visit->library) + 1, RTLD_NOW };
		result = call_at_safe_point(&landmarks, &call);
		landmarks_deinit(&landmarks);
		if (result == CALL_LOST)
			return VISIT_UNFINISHED;
		if (result == CALL_RETURNED && !opens)
			return VISIT_ANSWERED;
		has_opened |= result == CALL_RETURNED;
	}
	return VISIT_FOUND_NO_SAFE_POINT;
}

static _Noreturn void be_visitor(struct visit *visit)
{
	sigset_t signals;

	setsid();
	prctl(PR_SET_NAME, "lttng-attach");
	sigfillset(&signals);
	sigdelset(&signals, SIGALRM);
	sigprocmask(SIG_SETMASK, &signals, NULL);
	signal(SIGALRM, SIG_DFL);
	alarm(LONGEST_VISIT_SECONDS);
	process_drop_descriptors(-1, -1);
	visit->result = carry_order(visit);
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
		message_fatal("out of memory");
	*visit = (struct visit){ .pid = pid,
				 .sender = getpid(),
				 .reader = reader,
				 .library = installation_require_library(library),
				 .deadline = clock_milliseconds() + patience_milliseconds,
				 .order = *order };
	visitor = process_fork();
	if (!visitor)
		be_visitor(visit);
	process_wait(visitor);
	*order = visit->order;
	result = visit->result;
	free(visit->library);
	munmap(visit, sizeof(*visit));
	return result;
}
