/* SPDX-License-Identifier: MIT */
#include "tool/show/top/child_recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tool/base/system/child_process.h"
#include "tool/base/system/path.h"
#include "tool/base/util/message.h"

enum {
	NAP_MILLISECONDS = 20,
	NAPS_BEFORE_NOTE = 150,
	STATUS_NOT_RUN = 127,
};

static _Noreturn void become_record(const struct child_recorder *recording, bool is_temporary,
				    const string_list *words, pid_t parent)
{
	VECTOR(const char *) command = { 0 };
	const char *const first[] = { TOOL_NAME, "record", "-o", recording->trace };

	for (size_t i = 0; i < ARRAY_SIZE(first); i++)
		vector_push(&command, first[i]);
	/* record's summary would send the user to a trace that top is about to delete. */
	if (is_temporary)
		vector_push(&command, "--trace-is-temporary");
	vector_for_each(word, words)
		vector_push(&command, *word);
	vector_push(&command, NULL);
	signal(SIGTERM, SIG_DFL);
	setsid();
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	process_drop_descriptors(recording->output, -1);
	if (getppid() == parent)
		execv("/proc/self/exe", (char *const *) command.items);
	message_error("cannot run record: %s", strerror(errno));
	_exit(STATUS_NOT_RUN);
}

bool child_recorder_start(struct child_recorder *recording, const char *trace,
			  const string_list *words)
{
	const char *temporary = *(getenv("TMPDIR") ?: "") ? getenv("TMPDIR") : "/tmp";
	char *directory = xformat("%s/lttng-callstack-top-XXXXXX", temporary);
	char *log = mkdtemp(directory) ? xformat("%s/output", directory) : NULL;
	int output = log ? open(log, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600) : -1;
	pid_t parent = getpid(), pid;

	free(log);
	if (output < 0) {
		message_error(
			"cannot make a directory in '%s': %s. Set TMPDIR to one that you can write to.",
			temporary, strerror(errno));
		free(directory);
		return false;
	}
	/* Root's daemon runs under another user id, and must reach the trace. */
	chmod(directory, 0711);
	*recording = (struct child_recorder){ .directory = directory,
					      .trace = trace ? xstrdup(trace)
							     : xformat("%s/trace", directory),
					      .output = output };
	pid = process_fork();
	if (!pid)
		become_record(recording, !trace, words, parent);
	recording->pid = pid < 0 ? 0 : pid;
	return pid > 0;
}

bool child_recorder_is_running(struct child_recorder *recording)
{
	int status;

	if (recording->pid && waitpid(recording->pid, &status, WNOHANG) == recording->pid) {
		recording->status = process_shell_status(status);
		recording->pid = 0;
	}
	return recording->pid;
}

static void print_output(int output)
{
	char bytes[4096];

	lseek(output, 0, SEEK_SET);
	for (ssize_t size; (size = read(output, bytes, sizeof(bytes))) > 0;)
		fwrite(bytes, 1, size, stderr);
	close(output);
}

void child_recorder_finish(struct child_recorder *recording)
{
	if (!recording->directory)
		return;
	if (child_recorder_is_running(recording))
		kill(recording->pid, SIGTERM);
	for (int naps = 0; child_recorder_is_running(recording); naps++) {
		if (naps == NAPS_BEFORE_NOTE)
			message_note(
				"waiting for the recording to end. Ctrl-C kills it, along with any command that top started.");
		if (poll(NULL, 0, NAP_MILLISECONDS) && naps >= NAPS_BEFORE_NOTE)
			kill(-recording->pid, SIGKILL);
	}
	print_output(recording->output);
	if (path_empty_directory(recording->directory))
		rmdir(recording->directory);
	free(recording->directory);
	free(recording->trace);
	recording->directory = NULL;
}
