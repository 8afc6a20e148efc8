/* SPDX-License-Identifier: MIT */
#include "tool/record/run/kernel.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <lttng/lttng.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/base/util/message.h"
#include "tool/record/run/program.h"

#define IS_PAST_OUR_CODE "$ctx.procname != \"" PROGRAM_WAITING_NAME "\""

#ifndef CLONE_NEWTIME
#define CLONE_NEWTIME 0x80
#endif

/*
 * The kernel tracer cannot follow a process tree, but it can filter on a namespace, which
 * children inherit. A time namespace with no offsets changes nothing that a program sees.
 */
static char *tag_descendants(void)
{
	struct stat namespace;

	if (unshare(CLONE_NEWTIME) || stat("/proc/self/ns/time_for_children", &namespace))
		return NULL;
	return xformat("$ctx.time_ns == %llu && " IS_PAST_OUR_CODE,
		       (unsigned long long) namespace.st_ino);
}

/* Our own later children, which talk to the daemon, are not the command's. */
static void stop_tagging(void)
{
	int ours = open("/proc/self/ns/time", O_RDONLY | O_CLOEXEC);

	if (ours >= 0) {
		setns(ours, CLONE_NEWTIME);
		close(ours);
	}
}

/* Returns 1 + the index of the first pattern with no tracepoint, 0, or minus LTTng's error. */
static int find_unmatched(const string_list *patterns)
{
	struct lttng_domain domain = { .type = LTTNG_DOMAIN_KERNEL };
	struct lttng_handle *handle = lttng_create_handle(NULL, &domain);
	struct lttng_event *events = NULL;
	int count = lttng_list_tracepoints(handle, &events), unmatched = 0;

	for (size_t i = 0; count > 0 && !unmatched && i < patterns->count; i++) {
		unmatched = (int) i + 1;
		for (int event = 0; event < count; event++) {
			if (!fnmatch(patterns->items[i], events[event].name, 0))
				unmatched = 0;
		}
	}
	free(events);
	lttng_destroy_handle(handle);
	return count < 0 ? count : unmatched;
}

/*
 * The kernel tracer accepts any name, and records nothing for an unknown one. This request also
 * goes first because it is short: a daemon without modules hangs up in the middle of longer ones.
 */
static bool check_event_names(const struct session *session)
{
	const string_list *patterns = &session->request->kernel_events;
	int64_t unmatched = DAEMON_CALL(&session->daemon, find_unmatched(patterns));

	if (unmatched == -LTTNG_ERR_KERN_NA || unmatched == -LTTNG_ERR_KERN_VERSION)
		return message_failure(
			"-k needs LTTng's kernel modules, and the root daemon could not load them.\n"
			"Install them, and restart the daemon if it runs: sudo apt install lttng-modules-dkms");
	if (unmatched > 0)
		return message_failure(
			"the kernel has no tracepoint '%s'. See 'lttng list --kernel'.%s",
			patterns->items[unmatched - 1],
			string_starts_with(patterns->items[unmatched - 1], "kmem_")
				? "\nFrom Linux 6.0 on, LTTng's kmem probes build only against the full "
				  "kernel source. Try x86_exceptions_page_fault_user."
				: "");
	return true;
}

bool kernel_session_create(struct kernel_session *kernel, const struct request *request,
			   const struct output_directory *output, const struct plan *plan)
{
	struct session *session = &kernel->session;
	enum daemon_opening opening;
	bool is_created;
	char *filter;

	*session = (struct session){ .request = request,
				     .name = xformat("%s-kernel-%d", request->session_name,
						     (int) getpid()),
				     .in_kernel = true };
	/* Two sessions cannot rotate in one directory. */
	if (request->output) {
		session->output = xformat("%s%s", output->place,
					  request_rolls(request) ? "/" KERNEL_DIRECTORY : "");
		session->daemons_output = output_for_shared_daemon(
			output, request_rolls(request) ? KERNEL_DIRECTORY : "");
	}
	opening = daemon_open_shared(&session->daemon,
				     &(struct shared_daemon_wish){ .session_name = session->name });
	if (opening == DAEMON_FORBIDDEN)
		return message_failure(
			"-k needs the right to trace the kernel. Run it as root, or join the group "
			"'tracing' and start the root daemon: sudo lttng-sessiond --daemonize");
	if (opening == DAEMON_FAILED || !check_event_names(session))
		return false;
	filter = request->pids.count ? NULL : tag_descendants();
	kernel->is_tagging = filter;
	kernel->tracks_by_pid = !filter;
	is_created = session_create(session, plan, filter ?: IS_PAST_OUR_CODE);
	free(filter);
	return is_created;
}

bool kernel_session_follow(struct kernel_session *kernel, const process_list *processes)
{
	if (kernel->is_tagging)
		stop_tagging();
	kernel->is_tagging = false;
	if (!kernel->tracks_by_pid)
		return true;
	vector_for_each(process, processes) {
		bool is_tracked = false;

		vector_for_each(pid, &kernel->tracked)
			is_tracked |= *pid == process->pid;
		if (!is_tracked && session_track(&kernel->session, process->pid))
			vector_push(&kernel->tracked, process->pid);
	}
	return kernel->tracked.count ||
	       message_failure("cannot limit the kernel session to the recorded processes");
}
