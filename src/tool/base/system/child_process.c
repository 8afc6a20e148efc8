/* SPDX-License-Identifier: MIT */
#include "tool/base/system/child_process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tool/base/system/processors.h"
#include "tool/base/util/clock.h"
#include "tool/base/util/message.h"

#define USUAL_STACK_SIZE ((rlim_t) 8 << 20)

pid_t process_fork(void)
{
	pid_t pid = fork();

	if (pid < 0)
		message_error("cannot start a process: %s", strerror(errno));
	return pid;
}

pid_t process_fork_with_socket(int type, int *ret_socket)
{
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends)) {
		message_error("cannot make a socket: %s", strerror(errno));
		return -1;
	}
	pid = process_fork();
	close(ends[pid != 0]);
	if (pid < 0)
		close(ends[0]);
	else
		*ret_socket = ends[pid == 0];
	return pid;
}

static int number_of(const struct dirent *entry)
{
	return (int) strtol(entry->d_name, NULL, 10);
}

static bool is_among(int descriptor, const int *kept, size_t count)
{
	while (count && kept[count - 1] != descriptor)
		count--;
	return count;
}

static void close_others(int first, const int *kept, size_t count)
{
	DIR *listing = opendir("/proc/self/fd");

	for (struct dirent *entry; listing && (entry = readdir(listing));) {
		const int number = number_of(entry);

		if (number >= first && number != dirfd(listing) && !is_among(number, kept, count))
			close(number);
	}
	if (listing)
		closedir(listing);
}

void process_drop_descriptors(int output, int kept)
{
	const int first_unwanted = PROCESS_KEPT_DESCRIPTOR + 1;
	int nowhere = open("/dev/null", O_RDWR);
	int wanted[] = { nowhere, output < 0 ? nowhere : output, output < 0 ? nowhere : output,
			 kept < 0 ? nowhere : kept };

	/* Duplicate them all first, since any may have a number that another is about to take. */
	for (int i = 0; i < first_unwanted; i++)
		wanted[i] = fcntl(wanted[i], F_DUPFD, first_unwanted);
	for (int i = 0; i < first_unwanted; i++)
		dup2(wanted[i], i);
	fcntl(PROCESS_KEPT_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
	close_others(first_unwanted, NULL, 0);
}

void process_keep_descriptors(const int *kept, size_t count)
{
	const int nowhere = open("/dev/null", O_RDWR);

	for (int standard = 0; standard <= STDERR_FILENO; standard++) {
		if (!is_among(standard, kept, count))
			dup2(nowhere, standard);
	}
	close_others(STDERR_FILENO + 1, kept, count);
}

void process_leave_terminal(const char *name)
{
	sigset_t all;

	setsid();
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	prctl(PR_SET_NAME, name);
}

bool descriptor_await(int descriptor, short events, int milliseconds)
{
	const int64_t deadline = clock_milliseconds() + milliseconds;
	int count;

	while ((count = poll(&(struct pollfd){ descriptor, events, 0 }, 1, milliseconds)) < 0 &&
	       errno == EINTR) {
		if (milliseconds > 0)
			milliseconds = (int) MAX(deadline - clock_milliseconds(), 0);
	}
	return count > 0;
}

int process_shell_status(int wait_status)
{
	return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

/* Not too high: LTTng needs a few per CPU and process, but closes every possible one at start. */
static void limit_descriptors(void)
{
	rlim_t enough = 8192 + 64 * possible_cpu_count();
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = enough < limit.rlim_max ? enough : limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

void process_lift_limits(void)
{
	static const int resources[] = { RLIMIT_AS, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_STACK };

	limit_descriptors();
	for (size_t i = 0; i < ARRAY_SIZE(resources); i++) {
		struct rlimit limit;

		if (getrlimit(resources[i], &limit))
			continue;
		if (resources[i] != RLIMIT_STACK)
			limit.rlim_cur = limit.rlim_max;
		else if (limit.rlim_cur < USUAL_STACK_SIZE)
			limit.rlim_cur = MIN(USUAL_STACK_SIZE, limit.rlim_max);
		setrlimit(resources[i], &limit);
	}
}

void process_continue_child(pid_t pid)
{
	siginfo_t child = { 0 };

	if (!waitid(P_PID, pid, &child, WSTOPPED | WNOHANG | WNOWAIT) && child.si_pid)
		kill(pid, SIGCONT);
}

int process_wait(pid_t pid)
{
	int status = 0;

	while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
		continue;
	return process_shell_status(status);
}

int process_log_create(void)
{
	int log = memfd_create("log", MFD_CLOEXEC);

	if (log < 0)
		message_error("cannot make a file in memory: %s", strerror(errno));
	else
		fcntl(log, F_SETFL, O_APPEND);
	return log;
}

char *process_log_read(int log)
{
	struct stat status;
	size_t size = fstat(log, &status) ? 0 : status.st_size;
	char *text = xcalloc(size + 1, 1);

	if (pread(log, text, size, 0) < 0)
		*text = '\0';
	return text;
}

char *process_output(const char *const *command)
{
	int log = process_log_create();
	pid_t pid = log < 0 ? -1 : process_fork();
	char *output;

	if (!pid) {
		process_drop_descriptors(log, -1);
		execvp(command[0], (char *const *) command);
		_exit(127);
	}
	output = pid < 0 || process_wait(pid) ? NULL : process_log_read(log);
	if (log >= 0)
		close(log);
	return output;
}

static bool is_listed(const process_list *list, pid_t pid)
{
	for (size_t i = 0; list && i < list->count; i++) {
		if (list->items[i].pid == pid)
			return true;
	}
	return false;
}

process_list process_descendants_of(pid_t ancestor, const process_list *ignored)
{
	process_list all = { 0 }, found = { 0 };
	DIR *listing = opendir("/proc");
	pid_t parent = ancestor;
	struct running_process process;

	for (struct dirent *entry; listing && (entry = readdir(listing));) {
		if (number_of(entry) && process_read(number_of(entry), &process))
			vector_push(&all, process);
	}
	if (listing)
		closedir(listing);
	for (size_t next = 0;; parent = found.items[next++].pid) {
		vector_for_each(child, &all) {
			if (child->parent == parent && !is_listed(ignored, child->pid))
				vector_push(&found, *child);
		}
		if (next == found.count)
			break;
	}
	vector_deinit(&all);
	return found;
}

process_list process_descendants(const process_list *ignored)
{
	return process_descendants_of(getpid(), ignored);
}
