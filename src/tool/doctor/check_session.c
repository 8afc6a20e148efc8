/* SPDX-License-Identifier: MIT */
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "common/format/counters_text.h"
#include "tool/base/util/size.h"
#include "tool/doctor/checks.h"
#include "tool/doctor/cures.h"
#include "tool/record/daemon/inspect.h"
#include "tool/record/plan/event_rules.h"

/* Only a process that has loaded the provider has this tracepoint. */
#define PROVIDER_MODULE_EVENT "lttng_ust_callstack:module"

struct examination {
	struct findings *findings;
	const struct inspection *session;
	const char *name; /* quoted for the shell */
};

static bool enables(const struct inspected_channel *channel, const char *event)
{
	vector_for_each(pattern, &channel->events) {
		if (channel->is_enabled && !fnmatch(*pattern, event, 0))
			return true;
	}
	return false;
}

static bool is_bookkeeping(const char *event)
{
	return string_starts_with(event, "lttng_ust_callstack:") ||
	       string_starts_with(event, "lttng_ust_statedump:") ||
	       string_starts_with(event, "lttng_ust_lib:");
}

static bool has_events(const struct inspected_channel *channel)
{
	vector_for_each(pattern, &channel->events) {
		if (channel->is_enabled && !is_bookkeeping(*pattern))
			return true;
	}
	return false;
}

static bool is_of_ros2(const struct inspected_channel *channel)
{
	return !strcmp(channel->name, ROS2_CHANNEL);
}

/* What follows "$app.callstack:" in the channel's first such context, or NULL. */
static bool is_counters(const char *context)
{
	return !strcmp(context, CONTEXT_PREFIX COUNTERS_CONTEXT);
}

static const char *callstack_of(const struct inspected_channel *channel)
{
	vector_for_each(context, &channel->contexts) {
		if (string_starts_with(*context, CONTEXT_PREFIX) && !is_counters(*context))
			return *context + strlen(CONTEXT_PREFIX);
	}
	return NULL;
}

/* Another provider's context counts as a typo only if the channel has none of ours. */
static void check_context_names(struct findings *findings, const struct inspected_channel *channel)
{
	vector_for_each(context, &channel->contexts) {
		struct context_options options = { 0 };
		/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): no context is NULL */
		bool looks_like_ours = **context == '$' && (strcasestr(*context, "call") ||
							    strcasestr(*context, "stack"));
		bool is_misspelt =
			string_starts_with(*context, CONTEXT_PREFIX)
				? !context_name_parse(*context + strlen(CONTEXT_PREFIX), &options)
				: looks_like_ours && !callstack_of(channel);

		if (is_misspelt && !is_counters(*context)) {
			finding_problem(findings, "the context %s of channel %s is misspelt.",
					*context, channel->name);
			cure_context_name(findings);
		}
	}
}

/* Returns whether some channel has both events and our context. */
static bool check_channels(const struct examination *examination)
{
	struct findings *findings = examination->findings;
	const struct inspected_channel *with_events = NULL, *with_stacks = NULL;
	unsigned problems_before = findings->problems;
	bool names_modules = false;

	vector_for_each(channel, &examination->session->channels) {
		check_context_names(findings, channel);
		with_events = has_events(channel) ? channel : with_events;
		with_stacks = has_events(channel) && callstack_of(channel) ? channel : with_stacks;
		names_modules |= enables(channel, PROVIDER_MODULE_EVENT) ||
				 enables(channel, "lttng_ust_statedump:bin_info");
	}
	if (!with_events) {
		finding_problem(findings, "no user-space events are enabled.");
		finding_cure(findings, "lttng enable-event -u -s %s -a", examination->name);
	} else if (!with_stacks && findings->problems == problems_before &&
		   is_of_ros2(with_events)) {
		finding_of_fault(findings, FAULT_NO_CONTEXT_IN_ROS2);
	} else if (!with_stacks && findings->problems == problems_before) {
		finding_problem(findings,
				"the callstack context is not added to a channel that has events.");
		finding_cure(
			findings,
			"Before the session's first start: lttng add-context -u -s %s -c %s -t " USUAL_CONTEXT,
			examination->name, findings_quote(findings, with_events->name));
	} else if (with_stacks && context_holds_addresses(callstack_of(with_stacks)) &&
		   !names_modules) {
		finding_note(findings,
			     "report and view need module events to name the frames: "
			     "lttng enable-event -u -s %s -c %s " MODULE_EVENTS,
			     examination->name, findings_quote(findings, with_stacks->name));
	}
	return with_stacks;
}

static void check_losses(const struct examination *examination)
{
	vector_for_each(channel, &examination->session->channels) {
		if (channel->lost_events) {
			finding_problem(examination->findings,
					"channel %s has lost %" PRIu64 " events.", channel->name,
					channel->lost_events);
		} else if (is_of_ros2(channel) && enables(channel, "lttng_ust_libc:malloc") &&
			   channel->subbuffer_size < MEBIBYTE) {
			finding_problem(
				examination->findings,
				"channel %s is too small for the heap's events, and will lose many.",
				channel->name);
		} else {
			continue;
		}
		cure_lost_events(examination->findings, channel->subbuffer_size,
				 is_of_ros2(channel));
	}
}

static bool is_recorded(const struct inspected_program *program, const struct inspection *session)
{
	vector_for_each(tracepoint, &program->tracepoints) {
		vector_for_each(channel, &session->channels) {
			if (!is_bookkeeping(*tracepoint) && callstack_of(channel) &&
			    enables(channel, *tracepoint))
				return true;
		}
	}
	return false;
}

static void check_programs(const struct examination *examination)
{
	struct findings *findings = examination->findings;
	unsigned recorded = 0;

	vector_for_each(program, &examination->session->programs) {
		bool has_provider = strings_contain(&program->tracepoints, PROVIDER_MODULE_EVENT);

		if (!is_recorded(program, examination->session))
			continue;
		recorded++;
		if (has_provider) {
			finding_ok(findings, "process %d has the provider.", (int) program->pid);
		} else {
			finding_problem(
				findings,
				"the context is added, but the provider is not loaded in process "
				"%d, so its stacks are empty.",
				(int) program->pid);
			cure_missing_provider(findings);
		}
	}
	if (!recorded) {
		finding_problem(findings, "no running program has any of the enabled events.");
		finding_cure(findings,
			     "Compare with 'lttng list -u'. For the heap, add " LIBC_WRAPPER
			     " to the program's LD_PRELOAD.");
	}
}

static void examine(const struct examination *examination)
{
	struct findings *findings = examination->findings;
	const struct inspection *session = examination->session;
	bool has_stacks = check_channels(examination);

	if (!session->is_started) {
		finding_problem(findings, "the session is not started.");
		finding_cure(findings, "lttng start %s", examination->name);
	}
	check_losses(examination);
	if (has_stacks && session->programs.count)
		check_programs(examination);
	else if (has_stacks && session->output)
		check_trace_so_far(findings, session->output);
	if (!findings->problems)
		finding_ok(findings,
			   "the session is started, with events and the callstack context.");
	if (!findings->problems && !session->programs.count)
		finding_note(findings, "no traced program is running. One needs " PROVIDER_LIBRARY
				       " in its LD_PRELOAD.");
}

void check_session(struct findings *findings, const char *name)
{
	struct inspection session;
	const struct examination examination = { findings, &session,
						 findings_quote(findings, name) };
	enum inspection_result result = inspection_init(&session, name);

	if (result == INSPECTION_NO_DAEMON) {
		finding_problem(findings, "no session daemon is running for this user.");
		finding_cure(findings, "This starts one: lttng create %s", examination.name);
	} else if (result == INSPECTION_NO_SESSION) {
		char *others = strings_join(&session.session_names, ", ");

		finding_problem(findings, "the daemon has no session named %s. It has %s.",
				examination.name, *others ? others : "none");
		finding_cure(findings, "lttng create %s", examination.name);
		free(others);
	} else if (result == INSPECTION_FAILED) {
		findings->has_failed = true;
	} else {
		examine(&examination);
	}
	inspection_deinit(&session);
}
