/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/joining.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/format/tracer_library.h"
#include "protocol/control/pool_request.h"
#include "tool/base/system/path.h"
#include "tool/base/system/proc_files.h"
#include "tool/base/util/clock.h"
#include "tool/record/attach/visit.h"
#include "tool/record/coverage/obstacles.h"

#define TRY_AGAIN "Try again, or start it under record."

enum {
	NAMED_MILLISECONDS = 10000,
	DESCENDANT_MILLISECONDS = 2000,
	/* lttng-ust may have just begun a pause of five seconds. */
	REGISTERING_MILLISECONDS = 10000,
	PAUSE_MILLISECONDS = 10,
};

static struct refusal explain_visit(pid_t pid, enum visit_result result, const char *library)
{
	if (proc_has_ended(pid))
		return (struct refusal){ xstrdup("it has ended"), "Choose another process." };
	if (result == VISIT_NOT_BEGUN)
		return refusal_for_own_failure();
	if (result == VISIT_FOUND_NO_SAFE_POINT)
		return (struct refusal){
			xstrdup("for seconds, none of its threads was seen at a safe point: outside the allocator, the loader and libc's locks, with a stack that can be unwound and has room left"),
			TRY_AGAIN
		};
	if (result == VISIT_COULD_NOT_LOAD)
		return (struct refusal){
			xformat("it could not load %s", library),
			"Check that it has a descriptor free and runs on this machine's glibc, that it has 12 MiB left under ulimit -l if it has called mlockall, and that AppArmor or SELinux lets it map our libraries."
		};
	if (result == VISIT_COULD_NOT_START_THREAD)
		return (struct refusal){
			xstrdup("it could not start a thread, which we need for a moment"),
			"Raise its limit on threads (ulimit -u, or systemd's TasksMax), or start it under record."
		};
	return (struct refusal){
		xstrdup("it ran another program, or one of its threads kept the loader's or the allocator's lock for seconds. It runs on"),
		TRY_AGAIN
	};
}

static struct refusal explain_answer(const struct attach_order *order, const char *library)
{
	const struct obstacle_text *text = obstacle_text(order->obstacle);

	if (order->answer == ATTACH_DONE)
		return (struct refusal){ 0 };
	if (order->answer == ATTACH_FAILED)
		return (struct refusal){ xformat("it %s", text->cause), text->cure };
	if (order->answer == ATTACH_BUSY)
		return (struct refusal){ xstrdup("another record is recording it"),
					 "End that one first, or read its trace while it runs." };
	return (struct refusal){ xformat("it has loaded another version of %s", library),
				 "Restart it." };
}

static void carry_out(struct candidate *candidate, enum attach_step step,
		      const struct joining *joining)
{
	struct attach_order order = { .version = ATTACH_VERSION, .step = step };
	enum visit_result result;

	snprintf(order.state_path, sizeof(order.state_path), "%s",
		 joining->recording->notes.server.path);
	snprintf(order.libraries, sizeof(order.libraries), "%s", joining->preload);
	result = visit_process(candidate->pid, joining->reader, joining->library, &order,
			       candidate->is_named ? NAMED_MILLISECONDS : DESCENDANT_MILLISECONDS);

	/* A program that was just being started may have joined by itself. */
	if (!candidate->is_named &&
	    proc_has_mapped(candidate->pid, joining->recording->notes.mapping_name))
		return;
	if (result != VISIT_ANSWERED)
		candidate->refusal = explain_visit(candidate->pid, result, joining->library);
	else if (order.obstacle == OBSTACLE_TRACEPOINTS_UNHEARD)
		candidate->is_unheard = true;
	else
		candidate->refusal = explain_answer(&order, joining->library);
}

/* Custom allocators report their blocks through the provider's tracepoints. */
static bool needs_session(pid_t pid, const struct live_recording *recording)
{
	const struct plan *plan = recording->plan;

	return !recording->request->is_packed ||
	       (plan->has_tracepoints && proc_has_mapped(pid, LTTNG_UST_LIBRARY)) ||
	       (plan->sources & SOURCE_HEAP && proc_has_mapped(pid, PROVIDER_LIBRARY));
}

/* Where the process's lttng-ust looks for a daemon. setproctitle may have overwritten that. */
static char *lttng_home_of(pid_t pid)
{
	char *earlier_recording = proc_variable(pid, RECORDING_VARIABLE), *home;

	if (earlier_recording && *earlier_recording && proc_has_mapped(pid, PROVIDER_LIBRARY))
		home = path_parent(earlier_recording);
	else
		home = proc_variable(pid, "LTTNG_HOME") ?: proc_variable(pid, "HOME");
	free(earlier_recording);
	return home || !path_home() ? home : xstrdup(path_home());
}

static bool prepare(struct candidate *candidate, const struct joining *joining)
{
	char *home = lttng_home_of(candidate->pid);
	const enum daemon_opening opening = live_recording_share(joining->recording, home);

	if (opening == DAEMON_OPENED)
		carry_out(candidate, ATTACH_PREPARE_TRACEPOINTS, joining);
	else
		candidate->is_unheard = true;
	free(home);
	return opening != DAEMON_FAILED;
}

/* The daemon sets the session up in a process that has registered before it answers us. */
static bool track_once_registered(const struct session *session, pid_t pid, int64_t deadline)
{
	while (!session_can_reach(session, pid)) {
		if (clock_milliseconds() > deadline || proc_has_ended(pid))
			return false;
		poll(NULL, 0, PAUSE_MILLISECONDS);
	}
	return session_track(session, pid);
}

/* The pool server admits a new user only at the request of a user that it knows. */
static void admit_user_of(pid_t pid, const struct live_recording *recording)
{
	const int pool = pool_request_send(recording->notes.server.path, proc_identity(pid).user,
					   NO_NOTE, true);

	if (pool >= 0)
		close(pool);
}

static void join(struct candidate *candidate, const struct joining *joining, int64_t deadline)
{
	admit_user_of(candidate->pid, joining->recording);
	if (candidate->needs_session && !candidate->is_unheard)
		candidate->is_unheard = !track_once_registered(&joining->recording->shared,
							       candidate->pid, deadline);
	if (candidate->is_unheard && !joining->recording->request->is_packed)
		candidate->refusal = (struct refusal){
			xstrdup("its lttng-ust did not register with a session daemon that we can use"),
			"Run this with sudo, or leave out --no-compact and the options that imply it."
		};
	else
		carry_out(candidate, ATTACH_JOIN, joining);
}

bool joining_run(struct candidate *candidates, size_t count, const struct joining *joining)
{
	int64_t deadline;

	for (struct candidate *each = candidates; each < candidates + count; each++) {
		each->needs_session =
			!each->refusal.cause && needs_session(each->pid, joining->recording);
		if (each->needs_session && !prepare(each, joining))
			return false;
	}
	deadline = clock_milliseconds() + REGISTERING_MILLISECONDS;
	for (struct candidate *each = candidates; each < candidates + count; each++) {
		if (!each->refusal.cause)
			join(each, joining, deadline);
	}
	return true;
}
