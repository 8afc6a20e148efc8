/* SPDX-License-Identifier: MIT */
#include "tool/record/run/program.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tool/base/util/message.h"
#include "tool/record/daemon/daemon.h"

int program_refuse(const char *name, int error)
{
	if (error != ENOENT && error != ENOTDIR) {
		message_error("cannot run %s: %s", name, strerror(error));
		return STATUS_CANNOT_RUN;
	}
	if (strchr(name, '/'))
		message_error("cannot run %s: %s not found", name,
			      access(name, F_OK) ? "file" : "its interpreter was");
	else if (*name && !access(name, X_OK))
		message_error("%s: command not found. Did you mean ./%s?", name, name);
	else
		message_error("%s: command not found", name);
	return STATUS_NOT_FOUND;
}

static _Noreturn void run(char *const *command, const string_list *settings,
			  const struct signals *signals, int gate)
{
	char go;

	prctl(PR_SET_NAME, PROGRAM_WAITING_NAME);
	if (read(gate, &go, 1) == 1) {
		daemon_restore_users_settings();
		vector_for_each(setting, settings)
			putenv(*setting);
		signals_restore(signals);
		execvp(command[0], command);
		send(gate, &errno, sizeof(errno), MSG_NOSIGNAL);
	}
	_exit(STATUS_OWN_FAILURE);
}

bool program_init(struct program *program, char *const *command, const string_list *settings,
		  const struct signals *signals)
{
	*program = (struct program){ .strangers = process_descendants(NULL) };
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	program->pid = process_fork_with_socket(SOCK_STREAM, &program->gate);
	if (!program->pid)
		run(command, settings, signals, program->gate);
	program->is_waiting = program->pid > 0;
	return program->is_waiting;
}

void program_deinit(struct program *program)
{
	if (program->is_waiting) {
		close(program->gate);
		if (!kill(program->pid, SIGKILL))
			process_wait(program->pid);
	}
	vector_deinit(&program->strangers);
	*program = (struct program){ 0 };
}

void program_ignore(struct program *program, pid_t pid)
{
	if (pid)
		vector_push(&program->strangers, (struct running_process){ .pid = pid });
}

int program_run(struct program *program)
{
	int error = 0;

	program->is_waiting = false;
	send(program->gate, "", 1, MSG_NOSIGNAL);
	if (read(program->gate, &error, sizeof(error)) == sizeof(error))
		process_wait(program->pid);
	close(program->gate);
	return error;
}

void program_reap(struct program *program)
{
	int status;

	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
		if (pid == program->pid && !program->has_ended) {
			program->has_ended = true;
			program->wait_status = status;
		}
	}
}

process_list program_processes(const struct program *program)
{
	return process_descendants(&program->strangers);
}

void program_forward(const struct program *program, const struct arrival *arrival)
{
	bool is_ours = arrival->sender == program->pid || arrival->sender == getpid();
	bool has_it = arrival->reached_group && getpgid(program->pid) == getpgrp();

	if (!program->has_ended && !is_ours && !has_it)
		kill(program->pid, arrival->number);
}
