/* SPDX-License-Identifier: MIT */
#include "tool/record/daemon/control.h"

#include <lttng/lttng.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/format/context_name.h"
#include "tool/base/util/message.h"

#define METADATA_MICROSECONDS 100000
#define SIZE_CHECK_MICROSECONDS 50000
/* Gigabytes may have to go to a slow disk. */
#define SNAPSHOT_SECONDS 300
#define CALL(session, call) DAEMON_CALL(&(session)->daemon, call)

static struct lttng_domain domain_of(const struct session *session)
{
	if (session->in_kernel)
		return (struct lttng_domain){ .type = LTTNG_DOMAIN_KERNEL,
					      .buf_type = LTTNG_BUFFER_GLOBAL };
	return (struct lttng_domain){ .type = LTTNG_DOMAIN_UST,
				      .buf_type = session->has_buffers_per_process
							  ? LTTNG_BUFFER_PER_PID
							  : LTTNG_BUFFER_PER_UID };
}

static struct lttng_handle *handle_of(const struct session *session)
{
	struct lttng_domain domain = domain_of(session);

	return require_allocated(lttng_create_handle(session->name, &domain));
}

/* Prints an error and returns false if liblttng-ctl's result is negative. */
static bool require(const struct session *session, int result, const char *action)
{
	const char *url = session->request->url;

	if (result >= 0)
		return true;
	if (url && (result == -LTTNG_ERR_RELAYD_CONNECT_FAIL || result == -LTTNG_ERR_URL_EXIST))
		return message_failure(
			"cannot reach a relay daemon at %s. Start lttng-relayd there.", url);
	return message_failure("cannot %s: %s", action, lttng_strerror(result));
}

static struct lttng_session_descriptor *describe(const struct session *session)
{
	const struct request *request = session->request;

	if (request->snapshot)
		return lttng_session_descriptor_snapshot_create(session->name);
	if (request->url)
		return lttng_session_descriptor_network_create(session->name, request->url, NULL);
	return lttng_session_descriptor_local_create(session->name, session->daemons_output);
}

static bool add_context(const struct session *session, struct lttng_handle *handle,
			const char *channel, const char *name)
{
	static char provider[] = CONTEXT_PROVIDER;
	struct lttng_event_context context = { .ctx = LTTNG_EVENT_CONTEXT_APP_CONTEXT };

	if (!strcmp(name, "vpid")) {
		context.ctx = LTTNG_EVENT_CONTEXT_VPID;
	} else if (!strcmp(name, "vtid")) {
		context.ctx = LTTNG_EVENT_CONTEXT_VTID;
	} else if (!strcmp(name, "pid_ns")) {
		context.ctx = LTTNG_EVENT_CONTEXT_PID_NS;
	} else if (!strcmp(name, "procname")) {
		context.ctx = LTTNG_EVENT_CONTEXT_PROCNAME;
	} else if (!strcmp(name, "callstack-user")) {
		context.ctx = LTTNG_EVENT_CONTEXT_CALLSTACK_USER;
	} else {
		context.u.app_ctx.provider_name = provider + strlen("$app.");
		context.u.app_ctx.ctx_name = (char *) name + strlen(CONTEXT_PREFIX);
	}
	return require(session, CALL(session, lttng_add_context(handle, &context, NULL, channel)),
		       "add a context");
}

static bool add_rule(const struct session *session, struct lttng_handle *handle,
		     const char *channel, const struct rule *rule, const char *filter)
{
	struct lttng_event *event;
	int result;

	if (strlen(rule->event) >= sizeof(event->name))
		return message_failure("the event name '%s' is too long", rule->event);
	event = require_allocated(lttng_event_create());

	event->enabled = 1;
	event->type = LTTNG_EVENT_TRACEPOINT;
	event->loglevel_type = LTTNG_EVENT_LOGLEVEL_ALL;
	event->loglevel = -1;
	snprintf(event->name, sizeof(event->name), "%s", rule->event);
	result = CALL(session, lttng_enable_event_with_exclusions(handle, event, channel, filter,
								  (int) rule->exclusions.count,
								  rule->exclusions.items));
	lttng_event_destroy(event);
	if (result == -LTTNG_ERR_FILTER_INVAL || (filter && result == -LTTNG_ERR_INVALID))
		return message_failure("LTTng does not take the filter: %s\n"
				       "See 'man lttng-enable-event', and put it in single quotes.",
				       filter);
	return result >= 0 || message_failure("cannot enable the event '%s': %s", rule->event,
					      lttng_strerror(result));
}

static bool add_channel(const struct session *session, struct lttng_handle *handle,
			const struct channel *wanted, const char *extra_filter)
{
	struct lttng_domain domain = domain_of(session);
	struct lttng_channel *channel = require_allocated(lttng_channel_create(&domain));
	bool ok;

	snprintf(channel->name, sizeof(channel->name), "%s", wanted->name);
	/* lttng_channel_create leaves it 0, which LTTng honours from 2.16 on. */
	channel->enabled = 1;
	channel->attr.overwrite = wanted->overwrites;
	channel->attr.subbuf_size = wanted->subbuffer_size;
	channel->attr.num_subbuf = wanted->subbuffer_count;
	channel->attr.switch_timer_interval = wanted->switch_timer_microseconds;
	if (!session->in_kernel)
		channel->attr.read_timer_interval = wanted->read_timer_microseconds;
	if (session->request->snapshot)
		channel->attr.output = LTTNG_EVENT_MMAP;
	if (session->request->url && session->request->max_size)
		lttng_channel_set_monitor_timer_interval(channel, SIZE_CHECK_MICROSECONDS);
	if (wanted->blocks)
		lttng_channel_set_blocking_timeout(channel,
						   strcmp(wanted->name, CHANNEL_OF_PACKER) != 0
							   ? PLAN_BLOCKING_MICROSECONDS
							   : PLAN_PACKERS_BLOCKING_MICROSECONDS);
	ok = require(session, CALL(session, lttng_enable_channel(handle, channel)),
		     "make a channel");
	lttng_channel_destroy(channel);
	vector_for_each(context, &wanted->contexts)
		ok = ok && add_context(session, handle, wanted->name, *context);
	vector_for_each(rule, &wanted->rules)
		ok = ok &&
		     add_rule(session, handle, wanted->name, rule, rule->filter ?: extra_filter);
	return ok;
}

bool session_keep_metadata_fresh(const struct session *session)
{
	struct lttng_domain domain = domain_of(session);
	struct lttng_channel *channel = require_allocated(lttng_channel_create(&domain));
	struct lttng_handle *handle = handle_of(session);
	bool is_accepted;

	snprintf(channel->name, sizeof(channel->name), "metadata");
	channel->enabled = 1;
	channel->attr.subbuf_size = getpagesize();
	channel->attr.num_subbuf = 2;
	channel->attr.switch_timer_interval = METADATA_MICROSECONDS;
	is_accepted = CALL(session, lttng_enable_channel(handle, channel)) >= 0;
	lttng_destroy_handle(handle);
	lttng_channel_destroy(channel);
	return is_accepted;
}

static bool has_attributes(struct lttng_channel *channel, const struct channel *wanted)
{
	int64_t timeout = 0;

	lttng_channel_get_blocking_timeout(channel, &timeout);
	return channel->attr.overwrite == wanted->overwrites &&
	       channel->attr.subbuf_size >= wanted->subbuffer_size &&
	       channel->attr.num_subbuf >= wanted->subbuffer_count && !timeout == !wanted->blocks;
}

/* Rules are not listed: lttng-sessiond 2.13.9 follows wild pointers to list their exclusions. */
static bool is_as_planned(struct lttng_handle *handle, const struct channel *wanted)
{
	struct lttng_channel *channels = NULL;
	int count = lttng_list_channels(handle, &channels);
	bool is = false;

	for (int i = 0; i < count; i++)
		is |= !strcmp(channels[i].name, wanted->name) && channels[i].enabled &&
		      has_attributes(&channels[i], wanted);
	free(channels);
	return is;
}

/* A daemon of another version can misread a request, and still report success. */
static bool fail_as_misunderstood(const char *what, const char *name)
{
	return message_failure(
		"LTTng accepted the %s '%s', but has not set it up as it was asked to, so events would be missing.\n"
		"Build " TOOL_NAME " against the LTTng that runs; '" TOOL_NAME
		" doctor' shows its version.",
		what, name);
}

char *session_buffer_directory(const struct session *session)
{
	return xformat("%s/" BUFFERS_DIRECTORY, session->daemon.home);
}

static bool create_empty_session(const struct session *session)
{
	struct lttng_session_descriptor *descriptor = describe(session);
	int code;

	code = descriptor ? CALL(session, lttng_create_session_ext(descriptor)) : LTTNG_ERR_INVALID;
	lttng_session_descriptor_destroy(descriptor);
	if (code == LTTNG_ERR_INVALID && session->request->url)
		return message_failure("LTTng does not take the URL '%s'. Write net://HOST or "
				       "net://HOST:CONTROL_PORT:DATA_PORT.",
				       session->request->url);
	if (code == LTTNG_ERR_INVALID)
		return message_failure("LTTng does not take the path '%s'",
				       session->request->output);
	return require(session, code == LTTNG_OK ? 0 : -abs(code), "create a session");
}

bool session_create(const struct session *session, const struct plan *plan,
		    const char *extra_filter)
{
	struct lttng_handle *handle = handle_of(session);
	bool ok = create_empty_session(session);

	if (ok && session->daemon.is_private) {
		char *directory = session_buffer_directory(session);

		ok = require(session,
			     CALL(session, lttng_set_session_shm_path(session->name, directory)),
			     "place the buffers");
		free(directory);
	}
	vector_for_each(channel, &plan->channels) {
		if (!ok || channel->in_kernel != session->in_kernel ||
		    (!session->daemon.is_private && !strcmp(channel->name, CHANNEL_OF_PACKER)))
			continue;
		ok = add_channel(session, handle, channel, extra_filter);
		if (ok && CALL(session, is_as_planned(handle, channel)) != 1)
			ok = fail_as_misunderstood("channel", channel->name);
	}
	lttng_destroy_handle(handle);
	return ok;
}

static bool is_recording(const struct session *session)
{
	struct lttng_handle *handle = handle_of(session);
	struct lttng_session *sessions = NULL;
	struct lttng_channel *channels = NULL;
	int session_count = lttng_list_sessions(&sessions);
	int channel_count = lttng_list_channels(handle, &channels);
	bool is = false;

	for (int i = 0; i < session_count; i++)
		is |= !strcmp(sessions[i].name, session->name) && sessions[i].enabled;
	for (int i = 0; i < channel_count; i++)
		is = is && channels[i].enabled;
	free(sessions);
	free(channels);
	lttng_destroy_handle(handle);
	return is && channel_count > 0;
}

bool session_is_recording(const struct session *session)
{
	return CALL(session, is_recording(session)) == 1;
}

bool session_start(const struct session *session)
{
	if (!require(session, CALL(session, lttng_start_tracing(session->name)),
		     "start the session"))
		return false;
	return session_is_recording(session) || fail_as_misunderstood("session", session->name);
}

bool session_stop(const struct session *session)
{
	return CALL(session, lttng_stop_tracing_no_wait(session->name)) >= 0;
}

void session_try_to_stop(const struct session *session)
{
	DAEMON_CALL_WITHIN(&session->daemon, 1, lttng_stop_tracing_no_wait(session->name));
}

bool session_resume(const struct session *session)
{
	return CALL(session, lttng_start_tracing(session->name)) >= 0;
}

bool session_flush(const struct session *session)
{
	return session_resume(session) && session_stop(session);
}

bool session_is_draining(const struct session *session)
{
	return CALL(session, lttng_data_pending(session->name)) > 0;
}

bool session_snapshot(const struct session *session)
{
	const struct request *request = session->request;
	struct lttng_snapshot_output *output = require_allocated(lttng_snapshot_output_create());
	int result;

	lttng_snapshot_output_set_name("snapshot", output);
	lttng_snapshot_output_set_size(request->max_size, output);
	lttng_snapshot_output_set_ctrl_url(request->url ? request->url : session->daemons_output,
					   output);
	result = DAEMON_CALL_WITHIN(&session->daemon, SNAPSHOT_SECONDS,
				    lttng_snapshot_record(session->name, output, 0));
	lttng_snapshot_output_destroy(output);
	if (result == -LTTNG_ERR_MAX_SIZE_INVALID)
		message_error("cannot write a snapshot as small as --max-size. Raise it.");
	else if (result < 0 && result != -LTTNG_ERR_SNAPSHOT_NODATA)
		message_error("cannot write a snapshot to %s: %s",
			      request->url ? request->url : request->output,
			      lttng_strerror(result));
	return result >= 0 || result == -LTTNG_ERR_SNAPSHOT_NODATA;
}

static int rotate(const char *session_name)
{
	struct lttng_rotation_handle *rotation = NULL;
	int result = lttng_rotate_session(session_name, NULL, &rotation);

	lttng_rotation_handle_destroy(rotation);
	return result;
}

bool session_rotate(const struct session *session)
{
	return CALL(session, rotate(session->name)) >= 0;
}

static int64_t count_lost_events(const struct session *session)
{
	struct lttng_handle *handle = handle_of(session);
	struct lttng_channel *channels = NULL;
	int count = lttng_list_channels(handle, &channels);
	uint64_t total = 0, lost;

	for (int i = 0; i < count; i++) {
		if (!lttng_channel_get_discarded_event_count(&channels[i], &lost))
			total += lost;
	}
	free(channels);
	lttng_destroy_handle(handle);
	return (int64_t) total;
}

uint64_t session_lost_events(const struct session *session)
{
	int64_t count = CALL(session, count_lost_events(session));

	return count > 0 ? count : 0;
}

static int destroy(const char *session_name, int milliseconds)
{
	struct lttng_destruction_handle *destruction = NULL;
	enum lttng_error_code code = lttng_destroy_session_ext(session_name, &destruction);

	if (code == LTTNG_OK) {
		code = LTTNG_ERR_UNK;
		lttng_destruction_handle_wait_for_completion(destruction, milliseconds);
		lttng_destruction_handle_get_result(destruction, &code);
	}
	lttng_destruction_handle_destroy(destruction);
	return code == LTTNG_OK ? 0 : -1;
}

bool session_destroy(const struct session *session, int milliseconds)
{
	return !CALL(session, destroy(session->name, milliseconds));
}
