/* SPDX-License-Identifier: MIT */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/message.h"
#include "tool/cli/command.h"
#include "tool/doctor/checks.h"
#include "tool/read/files/pack_file.h"

#define STATUS_DOCTOR_FAILED 2

static const struct cli_option options[] = {
	{ "session", 's', "NAME", "check a session made with the lttng command" },
	{ "functions", 0, NULL, "check that the program can be recorded with --functions" },
	{ 0 },
};

static void check_operand(struct findings *findings, const char *operand, unsigned sources)
{
	char *path = path_expand_home(operand);
	char *in_path = access(path, F_OK) ? path_find_program(path) : NULL;
	struct target target;
	struct stat status;

	if (is_pack_file(path) || (!stat(path, &status) && S_ISDIR(status.st_mode))) {
		pack_files_remove_on_signals();
		check_trace(findings, path);
	} else {
		target_init(&target, in_path ? in_path : path);
		check_program(findings, &target, sources);
		target_deinit(&target);
	}
	free(in_path);
	free(path);
}

static int run(const struct cli_arguments *arguments)
{
	const char *session = cli_value(arguments, "session", NULL);
	unsigned sources = cli_find(arguments, "functions") ? SOURCE_FUNCTIONS : SOURCE_HEAP;
	struct findings findings = { 0 };

	if (arguments->operand_count > 1)
		message_fatal("doctor takes one program or trace, without the program's arguments");
	if (sources == SOURCE_FUNCTIONS && !arguments->operand_count)
		message_fatal("--functions needs a program: " TOOL_NAME
			      " doctor --functions ./myapp");
	if (session || !arguments->operand_count)
		check_leftovers(&findings, session);
	if (session && check_session_daemon(&findings))
		check_session(&findings, session);
	if (arguments->operand_count && !findings.has_failed)
		check_operand(&findings, arguments->operands[0], sources);
	else if (!session)
		check_installation(&findings);
	findings_deinit(&findings);
	if (findings.has_failed)
		return findings.signal ? 128 + findings.signal : STATUS_DOCTOR_FAILED;
	return findings.problems ? 1 : 0;
}

COMMAND(doctor) = {
	.name = "doctor",
	.rank = 4,
	.summary = "Explain why a trace is or would be empty, and how to fix it",
	.usage = "[OPTIONS] [PROGRAM | TRACE]",
	.examples = "  " TOOL_NAME
		    " doctor                  # the installation, by a trial recording\n"
		    "  " TOOL_NAME " doctor ./myapp          # a program and its libraries\n"
		    "  " TOOL_NAME " doctor --session mine   # a session made by hand\n"
		    "  " TOOL_NAME " doctor trace            # a finished trace\n",
	.option_tables = (const struct cli_option *const[]){ options, NULL },
	.failure_status = STATUS_DOCTOR_FAILED,
	.run = run,
};
