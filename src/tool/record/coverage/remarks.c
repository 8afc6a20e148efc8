/* SPDX-License-Identifier: MIT */
#include "tool/record/coverage/remarks.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "tool/base/util/size.h"

/* What our libraries map besides the buffers. */
#define LIBRARY_MEMORY (12 * MEBIBYTE)
#define TRY_WITHOUT "Run it without record to find out."

/* The first remark of this kind, with its count summed over all pools. */
static struct process_remark find_remark(const struct process_notes *notes, unsigned kind)
{
	struct process_remark found = { 0 };

	vector_for_each(pool, &notes->server.pools) {
		const struct process_remark each = pool->file->state.remarks[kind];

		if (found.count)
			found.count += each.count;
		else
			found = each;
	}
	found.program[sizeof(found.program) - 1] = '\0';
	return found;
}

/* Whether the signal is raised by the process's own code, which includes ours. */
static bool is_fault(int number)
{
	return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
	       number == SIGABRT || number == SIGTRAP || number == SIGSYS;
}

static const char *blame_for(const struct process_notes *notes, int number)
{
	const bool has_limit = find_remark(notes, REMARK_MEMORY_LIMIT).count;

	if (number == SIGSYS)
		return "Recording may be the cause: a seccomp filter may forbid one of the tracer's system calls. " TRY_WITHOUT;
	if (has_limit && (is_fault(number) || number == SIGKILL))
		return "Recording may be the cause: the tracer's memory counts against its limit. " TRY_WITHOUT;
	if (notes->has_samples && (number == SIGIO || (number > SIGSYS && number < SIGRTMIN)))
		return "Recording may be the cause: --cpu sends it signals. " TRY_WITHOUT;
	if (is_fault(number))
		return "The tracer runs inside the process, so recording may be the cause. " TRY_WITHOUT;
	return "The trace shows what it did until then.";
}

/* Frees the subject. */
static void add_death(const struct process_notes *notes, struct trace_health *health, char *subject,
		      int number)
{
	/* sigabbrev_np is newer than the oldest glibc that we run on. */
	static const char *const names[] = {
		[SIGHUP] = "HUP",   [SIGINT] = "INT",	[SIGQUIT] = "QUIT", [SIGILL] = "ILL",
		[SIGTRAP] = "TRAP", [SIGABRT] = "ABRT", [SIGBUS] = "BUS",   [SIGFPE] = "FPE",
		[SIGKILL] = "KILL", [SIGSEGV] = "SEGV", [SIGPIPE] = "PIPE", [SIGALRM] = "ALRM",
		[SIGTERM] = "TERM", [SIGSYS] = "SYS"
	};
	const char *name = (size_t) number < ARRAY_SIZE(names) ? names[number] : NULL;
	char *cause = xformat("%s died of signal %d (%s%s%s%s)", subject, number, name ? "SIG" : "",
			      name ?: "", name ? ", " : "", strsignal(number));

	trace_health_add_death(health, cause, blame_for(notes, number), is_fault(number));
	free(cause);
	free(subject);
}

void remarks_add_death(const struct process_notes *notes, struct trace_health *health,
		       const char *program, pid_t pid, int wait_status)
{
	if (WIFSIGNALED(wait_status))
		add_death(notes, health, xformat("%s (pid %d)", program, (int) pid),
			  WTERMSIG(wait_status));
}

static char *name_all(const struct process_remark *remark, const char *before,
		      const char *pid_label)
{
	char *pid = remark->pid ? xformat(" (%s %d)", pid_label, (int) remark->pid) : xstrdup("");
	char *text = remark->count > 1 ? xformat("%s%s%s and %u more", before, remark->program, pid,
						 remark->count - 1)
				       : xformat("%s%s%s", before, remark->program, pid);

	free(pid);
	return text;
}

static void add_memory_remark(const struct process_notes *notes, struct trace_health *health,
			      enum remark kind, const char *what, const char *cure)
{
	const struct process_remark remark = find_remark(notes, kind);
	char *subject = name_all(&remark, "", "pid");
	char *cause = xformat("%s %s, of which the tracer takes about %s", subject, what,
			      size_for_reading(notes->buffer_bytes + LIBRARY_MEMORY).text);

	if (remark.count)
		trace_health_add_remark(health, REMARK_CODE_LIMIT, cause, cure);
	free(cause);
	free(subject);
}

void remarks_explain(const struct process_notes *notes, struct trace_health *health)
{
	add_memory_remark(
		notes, health, REMARK_MEMORY_LIMIT, "had a limit on its address space or data",
		"It had that much less memory than it has unrecorded. Raise the limit, or lower --buffer-size.");
	add_memory_remark(
		notes, health, REMARK_LOCKED_TOGETHER,
		"called mlockall where it could not read /proc, so the call applied to all of its address space",
		"Mount /proc for it, or raise ulimit -l by that much.");
	for (int number = 1; number < REMARK_COUNT - REMARK_CHILD_DIED; number++) {
		const struct process_remark remark = find_remark(notes, REMARK_CHILD_DIED + number);

		if (remark.count)
			add_death(notes, health,
				  name_all(&remark, "a child of ", "the child's pid was"), number);
	}
}
