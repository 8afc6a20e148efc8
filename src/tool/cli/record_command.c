/* SPDX-License-Identifier: MIT */
#include "tool/analyse/caveats/caveats.h"
#include "tool/base/system/installation.h"
#include "tool/base/system/path.h"
#include "tool/base/util/message.h"
#include "tool/cli/command.h"
#include "tool/cli/record_request.h"
#include "tool/doctor/checks.h"
#include "tool/doctor/preflight.h"
#include "tool/record/plan/script.h"
#include "tool/record/run/outcome_message.h"
#include "tool/record/run/program.h"

static bool is_sure(const struct trace_health *health)
{
	caveat_list caveats = { 0 };
	bool answer;

	caveats_of_health(&caveats, health, DOUBT_EITHER_WAY);
	answer = caveats_are_sure(&caveats);
	caveats_deinit(&caveats);
	return answer;
}

static int record(const struct request *request, const struct plan *plan, struct findings *findings)
{
	struct outcome outcome;
	int status;

	if (!check_session_daemon(findings))
		message_fatal("cannot record without LTTng.");
	outcome = recorder_run(request, plan);
	status = outcome_exit_status(&outcome);
	if (outcome.exec_error) {
		status = program_refuse(request->command[0], outcome.exec_error);
	} else if (outcome.is_set_up) {
		if (!outcome.has_events && !outcome.has_failed)
			explain_empty_recording(findings, request, &outcome);
		recorder_remember(request, &outcome);
		if (!request->is_trace_temporary)
			outcome_print(&outcome, is_sure(&outcome.health), request, plan);
	}
	outcome_deinit(&outcome);
	return status;
}

static int run(const struct cli_arguments *arguments)
{
	struct findings findings = { .as_warnings = true };
	struct request request;
	struct plan plan;
	int status = request_init(&request, arguments) ? preflight_run(&findings, &request)
						       : STATUS_OWN_FAILURE;

	if (!status) {
		plan_init(&plan, &request, path_free_space(SHARED_MEMORY_DIRECTORY));
		if (request.prints_script)
			status = script_print(&request, &plan) ? 0 : STATUS_OWN_FAILURE;
		else
			status = record(&request, &plan, &findings);
		plan_deinit(&plan);
	}
	findings_deinit(&findings);
	request_deinit(&request);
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
	.option_tables = record_option_tables,
	.options_end_at_operand = true,
	.failure_status = STATUS_OWN_FAILURE,
	.run = run,
};
