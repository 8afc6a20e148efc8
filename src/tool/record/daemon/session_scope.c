/* SPDX-License-Identifier: MIT */
/* Which processes a session records, and for how long. control.h declares these. */
#include <lttng/lttng.h>
#include <stdlib.h>

#include "tool/record/daemon/control.h"

static enum lttng_domain_type domain_type(const struct session *session)
{
	return session->in_kernel ? LTTNG_DOMAIN_KERNEL : LTTNG_DOMAIN_UST;
}

static int track(const struct session *session, pid_t pid)
{
	struct lttng_process_attr_tracker_handle *tracker;
	enum lttng_process_attr_tracker_handle_status status;

	if (lttng_session_get_tracker_handle(session->name, domain_type(session),
					     LTTNG_PROCESS_ATTR_VIRTUAL_PROCESS_ID,
					     &tracker) != LTTNG_OK)
		return -1;
	status = lttng_process_attr_tracker_handle_set_tracking_policy(
		tracker, LTTNG_TRACKING_POLICY_INCLUDE_SET);
	if (pid)
		status = lttng_process_attr_virtual_process_id_tracker_handle_add_pid(tracker, pid);
	lttng_process_attr_tracker_handle_destroy(tracker);
	return status == LTTNG_PROCESS_ATTR_TRACKER_HANDLE_STATUS_OK ||
			       status == LTTNG_PROCESS_ATTR_TRACKER_HANDLE_STATUS_EXISTS
		       ? 0
		       : -1;
}

bool session_track(const struct session *session, pid_t pid)
{
	return !DAEMON_CALL(&session->daemon, track(session, pid));
}

/* Every lttng-ust has tracepoints, since those of its state dump are built in. */
static bool lists_tracepoints_of(pid_t pid)
{
	struct lttng_domain domain = { .type = LTTNG_DOMAIN_UST };
	struct lttng_handle *handle = lttng_create_handle(NULL, &domain);
	struct lttng_event *events = NULL;
	int count = lttng_list_tracepoints(handle, &events);
	bool is_listed = false;

	for (int i = 0; i < count; i++)
		is_listed |= events[i].pid == pid;
	free(events);
	lttng_destroy_handle(handle);
	return is_listed;
}

bool session_can_reach(const struct session *session, pid_t pid)
{
	return DAEMON_CALL(&session->daemon, lists_tracepoints_of(pid)) == 1;
}

static int limit_size(const char *session_name, uint64_t bytes)
{
	struct lttng_condition *condition = lttng_condition_session_consumed_size_create();
	struct lttng_action *action = lttng_action_stop_session_create();
	struct lttng_trigger *trigger;
	int result;

	lttng_condition_session_consumed_size_set_session_name(condition, session_name);
	lttng_condition_session_consumed_size_set_threshold(condition, bytes);
	lttng_action_stop_session_set_session_name(action, session_name);
	trigger = lttng_trigger_create(condition, action);
	result =
		trigger && lttng_register_trigger_with_automatic_name(trigger) == LTTNG_OK ? 0 : -1;
	lttng_trigger_destroy(trigger);
	lttng_action_destroy(action);
	lttng_condition_destroy(condition);
	return result;
}

bool session_limit_size(const struct session *session, uint64_t bytes)
{
	return !DAEMON_CALL(&session->daemon, limit_size(session->name, bytes));
}
