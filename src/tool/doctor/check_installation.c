/* SPDX-License-Identifier: MIT */
#include "tool/base/system/installation.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "tool/base/system/child_process.h"
#include "tool/base/system/path.h"
#include "tool/base/util/message.h"
#include "tool/doctor/checks.h"
#include "tool/read/trace/summary.h"

enum {
	MAJOR = 2,
	OLDEST_MINOR = 13,
	NEWEST_TRIED_MINOR = 16, /* by make check-newest; doc/platforms.md says it too */
};

static char trial_directory[] = "/tmp/" TOOL_NAME "-XXXXXX";

/* Negative if the version is older than MAJOR.minor, and positive if it is newer. */
static int compare_version(const char *version, long minor)
{
	char *end;
	long its_major = strtol(version, &end, 10);
	long its_minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;

	if (its_major != MAJOR)
		return its_major < MAJOR ? -1 : 1;
	return (its_minor > minor) - (its_minor < minor);
}

/* The version is on the last line. The loader may have printed warnings before it. */
static char *find_version(char *output)
{
	char *last = output;

	for (char *line; (line = strsep(&output, "\n"));)
		last = *line ? line : last;
	return last + strcspn(last, "0123456789");
}

bool check_session_daemon(struct findings *findings)
{
	char *path = installation_session_daemon();
	char *output = path ? process_output((const char *[]){ path, "--version", NULL }) : NULL;
	char *version = output ? find_version(output) : NULL;
	bool is_usable = version && compare_version(version, OLDEST_MINOR) >= 0;

	if (version)
		version[strcspn(version, " \n")] = '\0';
	if (is_usable)
		finding_ok(findings, "%s is version %s.", path, version);
	else if (version)
		finding_problem(findings,
				"LTTng is too old: %s is version %s, and %d.%d is needed.", path,
				version, MAJOR, OLDEST_MINOR);
	else if (path)
		finding_problem(findings, "%s does not run.", path);
	else
		finding_problem(findings, "LTTng is missing: there is no lttng-sessiond in PATH.");
	if (is_usable && compare_version(version, NEWEST_TRIED_MINOR) > 0)
		finding_note(
			findings,
			"LTTng %s is newer than any that this version was tried with (%d.%d). If a recording goes wrong, look for a newer " TOOL_NAME
			".",
			version, MAJOR, NEWEST_TRIED_MINOR);
	if (!is_usable)
		finding_cure(findings,
			     "Install lttng-tools %d.%d or later: sudo apt install lttng-tools",
			     MAJOR, OLDEST_MINOR);
	free(output);
	free(path);
	return is_usable;
}

static void check_libraries(struct findings *findings, const struct plan *plan)
{
	vector_for_each(name, &plan->preloads) {
		char *path = installation_library(*name);

		if (path) {
			finding_ok(findings, "%s is there.", path);
		} else {
			finding_problem(findings, "%s is missing.", *name);
			finding_cure(findings, "%s", installation_library_cure(*name));
		}
		free(path);
	}
}

static void check_trial_trace(struct findings *findings)
{
	struct trace_summary summary;
	char *error = trace_summary_init(&summary, trial_directory, 0);

	if (error) {
		finding_problem(findings, "a trial recording cannot be read back: %s", error);
		finding_cure(findings,
			     "Install babeltrace2's plugins: sudo apt install babeltrace2");
	} else if (!summary.contexts.count || !summary.contexts.items[0].stacks ||
		   !summary.modules.count) {
		finding_problem(findings,
				"a trial recording has events, but no stacks that can be named.");
		finding_cure(findings,
			     "Turn on the provider's debug log: LTTNG_CALLSTACK_DEBUG=1 " TOOL_NAME
			     " doctor");
	} else {
		finding_ok(findings, "a trial recording works: %" PRIu64 " events with stacks.",
			   summary.contexts.items[0].stacks);
	}
	trace_summary_deinit(&summary);
	free(error);
}

static void make_trial(struct findings *findings, const struct request *request,
		       const struct plan *plan)
{
	struct outcome outcome;

	if (!mkdtemp(trial_directory)) {
		message_error("cannot make a directory in /tmp: %s", strerror(errno));
		findings->has_failed = true;
		return;
	}
	outcome = recorder_run(request, plan);
	if (!outcome.is_set_up) {
		findings->has_failed = true;
		findings->signal = outcome.setup_signal;
	} else if (outcome.has_events && !outcome.status) {
		check_trial_trace(findings);
	} else {
		finding_problem(findings, "a trial recording of %s %s. %s", request->command[0],
				outcome.status || outcome.exec_error ? "failed" : "is empty",
				outcome.daemon_error ? outcome.daemon_error : "");
		finding_cure(
			findings,
			"lttng-ust and lttng-tools must be of the same version. See their log: "
			"LTTNG_UST_DEBUG=1 " TOOL_NAME " record -- true");
	}
	outcome_deinit(&outcome);
	path_remove_at(AT_FDCWD, trial_directory);
}

void check_installation(struct findings *findings)
{
	static const char *const command[] = { "/bin/sh", "-c", "allocated=1", NULL };
	static char context[] = "id", session_name[] = "doctor";
	const struct request request = { .command = (char *const *) command,
					 .sources = SOURCE_HEAP,
					 .is_packed = true,
					 .context = context,
					 .output = trial_directory,
					 .session_name = session_name };
	struct plan plan;

	plan_init(&plan, &request, path_free_space(SHARED_MEMORY_DIRECTORY));
	check_session_daemon(findings);
	check_libraries(findings, &plan);
	if (!findings->problems)
		make_trial(findings, &request, &plan);
	plan_deinit(&plan);
}
