/* SPDX-License-Identifier: MIT */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tool/analyse/caveats/caveats.h"
#include "tool/base/system/identity.h"
#include "tool/base/system/installation.h"
#include "tool/base/system/last_trace.h"
#include "tool/base/system/path.h"
#include "tool/base/system/proc_files.h"
#include "tool/base/util/message.h"
#include "tool/base/util/size.h"
#include "tool/cli/command.h"
#include "tool/cli/record_request.h"
#include "tool/doctor/checks.h"
#include "tool/record/attach/admission.h"
#include "tool/record/plan/script.h"
#include "tool/record/run/cache_modules.h"
#include "tool/record/run/program.h"
#include "tool/symbol/running_process.h"

enum {
	READING_MILLISECONDS = 60 * 1000
};

static bool is_sure(const struct trace_health *health)
{
	caveat_list caveats = { 0 };
	bool answer;

	caveats_of_health(&caveats, health, DOUBT_EITHER_WAY);
	answer = caveats_are_sure(&caveats);
	caveats_deinit(&caveats);
	return answer;
}

static char *describe_losses(const struct request *request, const struct plan *plan,
			     const struct outcome *outcome)
{
	const struct trace_health *health = &outcome->health;

	if (is_sure(health) && !outcome->are_losses_known)
		return xstrdup("of which only report can tell whether any were lost");
	if (is_sure(health) && outcome->has_rolled)
		return xstrdup("the last ones, as --keep asks");
	if (is_sure(health) && outcome->is_outlived && !request->snapshot)
		return xstrdup("none lost while it was recorded");
	if (is_sure(health))
		return xstrdup(request->snapshot ? "a snapshot of the last ones" : "none lost");
	/* After a cut, the buffers fill up whatever their size. */
	if (outcome->is_cut)
		return xstrdup("its end is lost");
	if (!health->lost_events)
		return xstrdup("incomplete");
	return xformat("%" PRIu64 " events lost (try --buffer-size %s%s)%s", health->lost_events,
		       size_for_typing(4 * plan->buffer_size).text,
		       request->lossy ? ", or leave out --lossy" : "",
		       health->gaps.count ? ", incomplete" : "");
}

static void print_summary(const struct request *request, const struct plan *plan,
			  const struct outcome *outcome, struct findings *findings)
{
	char *losses = describe_losses(request, plan, outcome);
	struct size_text size = size_for_reading(outcome->has_events ? outcome->size : 0);
	const char *trace = request->url ? NULL : findings_quote(findings, request->output);

	if (request->url)
		message_note("%s%sevents, %s, sent to %s as %s. Next, there: " TOOL_NAME
			     " report ~/lttng-traces/*/%s*",
			     outcome->is_size_known ? size.text : "",
			     outcome->is_size_known ? " of " : "", losses, request->url,
			     request->session_name, request->session_name);
	else if (outcome->has_events || request->pids.count)
		message_note("%s of events, %s, in %s. Next: " TOOL_NAME " report %s", size.text,
			     losses, request->output, trace);
	else
		message_note("%s of events, %s, in %s. Next: " TOOL_NAME " doctor %s", size.text,
			     losses, request->output,
			     findings_quote(findings, request->command[0]));
	free(losses);
}

static int record(const struct request *request, const struct plan *plan, struct findings *findings)
{
	struct outcome outcome =
		request->pids.count
			? recorder_attach(request, plan, &running_process_reader, cache_modules_of)
			: recorder_run(request, plan);

	if (outcome.exec_error)
		return program_refuse(request->command[0], outcome.exec_error);
	if (!outcome.has_events && !outcome.has_failed)
		explain_empty_recording(findings, request, &outcome);
	if (request->output)
		last_trace_remember(request->output);
	if (outcome.has_events)
		cache_modules_of(&outcome);
	print_summary(request, plan, &outcome, findings);
	outcome_deinit(&outcome);
	return outcome.has_failed ? STATUS_OWN_FAILURE : outcome.status;
}

/* By its own path if it still has one, since libraries may be found from there. */
static char *program_of(pid_t pid)
{
	struct proc_text link = proc_path(pid, "exe");

	return realpath(link.text, NULL) ?: xstrdup(link.text);
}

struct filter_wish {
	const struct cli_arguments *arguments;
	const char *program;
};

static void spell_filter(FILE *out, const void *data)
{
	const struct filter_wish *wish = data;
	struct findings findings = { .as_warnings = true };
	struct request request = { 0 };
	struct target target = { 0 };

	if (cli_find(wish->arguments, "under") || cli_find(wish->arguments, "under-library"))
		target_init(&target, wish->program);
	request_set_filter(&request, wish->arguments, &target, &findings);
	fputs(request.filter ?: "", out);
}

/* The program's files are its user's, so they are parsed with that user's rights. */
static void set_filter_for_process(struct request *request, const struct cli_arguments *arguments,
				   const char *program)
{
	size_t size = 0;

	if (request->is_packed)
		return;
	request->filter = identity_run(
		getuid() ? identity_own() : proc_identity(request->pids.items[0]), spell_filter,
		&(struct filter_wish){ arguments, program }, READING_MILLISECONDS, &size);
	if (!request->filter)
		message_fatal("cannot make the filter for %s.", program);
	if (!size) {
		free(request->filter);
		request->filter = NULL;
	}
}

static int run(const struct cli_arguments *arguments)
{
	struct findings findings = { .as_warnings = true };
	struct request request;
	struct target target;
	struct plan plan;
	int status = 0;
	char *program;

	request_init(&request, arguments);
	vector_for_each(pid, &request.pids)
		admission_require_rights(*pid);
	program = request.pids.count ? program_of(request.pids.items[0])
				     : path_find_program(request.command[0]);
	if (!program && !request.prints_script) {
		status = program_refuse(request.command[0], errno);
		request_deinit(&request);
		return status;
	}
	if (request.pids.count) {
		set_filter_for_process(&request, arguments, program);
	} else {
		target_init(&target, program ? program : request.command[0]);
		check_program(&findings, &target, request.sources);
		request_set_filter(&request, arguments, &target, &findings);
		target_deinit(&target);
	}

	plan_init(&plan, &request, path_free_space(SHARED_MEMORY_DIRECTORY));
	if (request.prints_script)
		script_print(&request, &plan);
	else if (!check_session_daemon(&findings))
		message_fatal("cannot record without LTTng.");
	else
		status = record(&request, &plan, &findings);
	plan_deinit(&plan);
	findings_deinit(&findings);
	request_deinit(&request);
	free(program);
	return status;
}

COMMAND(record) = {
	.name = "record",
	.rank = 1,
	.summary = "Run a command, and record its heap and tracepoints with their stacks",
	.usage = "[OPTIONS] {-- COMMAND [ARGUMENTS] | --pid PID[,PID...]}",
	.examples = "  " TOOL_NAME " record -o trace -- ./myapp args\n"
		    "  " TOOL_NAME " record --cpu --waits -e 'myapp:*' -- ./myapp\n"
		    "  " TOOL_NAME
		    " record --heap --filter 'size > 4096' --under Parser::parse -- ./myapp\n"
		    "  " TOOL_NAME " record --pid 1234 --sample 512K --duration 10m -o trace\n"
		    "  " TOOL_NAME " record --snapshot -- ./server\n"
		    "  " TOOL_NAME " record --print-script -- ./myapp > session.sh\n",
	.option_tables = (const struct cli_option *const[]){ record_options, NULL },
	.options_end_at_operand = true,
	.failure_status = STATUS_OWN_FAILURE,
	.run = run,
};
