/* SPDX-License-Identifier: MIT */
#include "tool/record/run/packer_process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/control/pool_request.h"
#include "tool/base/system/child_process.h"
#include "tool/base/system/installation.h"
#include "tool/base/system/path.h"
#include "tool/base/util/clock.h"
#include "tool/base/util/message.h"
#include "tool/record/run/page_opener.h"

enum {
	/* Longer than the packer waits for a busy daemon. */
	START_MILLISECONDS = 40 * 1000,
	/* A busy packer still sends its progress about once a second. */
	SILENCE_MILLISECONDS = 6000,
	PAGE_OPENER_DESCRIPTOR = PROCESS_KEPT_DESCRIPTOR + 1,
};

static _Noreturn void run_packer(const char *program, const struct daemon *daemon, int socket,
				 bool needs_pages)
{
	process_leave_terminal(PACKER_PROGRAM);
	/* The packer holds the lifeline, so the daemon waits for it even if we are killed. */
	process_drop_descriptors(socket, daemon->lifeline);
	fcntl(PROCESS_KEPT_DESCRIPTOR, F_SETFD, 0);
	/* Swap them, so that stdin is the socket, and stdout and stderr are /dev/null. */
	dup2(STDIN_FILENO, STDERR_FILENO);
	dup2(STDOUT_FILENO, STDIN_FILENO);
	dup2(STDERR_FILENO, STDOUT_FILENO);
	process_lift_limits();
	if (needs_pages && !page_opener_start(path_base_name(daemon->home), PAGE_OPENER_DESCRIPTOR))
		_exit(1);
	if (!(program = daemon_prepare_helper(daemon, program, true)))
		_exit(1);
	setenv("LTTNG_UST_WITHOUT_BADDR_STATEDUMP", "1", 1);
	setenv("LTTNG_UST_ALLOW_BLOCKING", "1", 1);
	setenv("LTTNG_UST_REGISTER_TIMEOUT", "30000", 1);
	execl(program, PACKER_PROGRAM, NULL);
	_exit(1);
}

static void give_order_with(struct packer_process *packer, const struct packer_order *order,
			    int pool)
{
	if (packer->pid && descriptor_send(packer->socket, order, sizeof(*order), pool) &&
	    !packer->unanswered++)
		packer->silent_since = clock_milliseconds();
}

static void give_order(struct packer_process *packer, const struct packer_order *order)
{
	give_order_with(packer, order, -1);
}

/* Returns false if none came in time, or if the packer has ended. */
static bool take_answer(struct packer_process *packer, int milliseconds)
{
	struct packer_progress answer;

	if (!descriptor_await(packer->socket, POLLIN, milliseconds) ||
	    recv(packer->socket, &answer, sizeof(answer), 0) != sizeof(answer))
		return false;
	packer->progress = answer;
	packer->unanswered -= packer->unanswered && answer.is_answer;
	packer->silent_since = clock_milliseconds();
	return true;
}

/* Kills a packer that is stuck, so that record can go on and report the failure. */
static bool await_answers_within(struct packer_process *packer, int milliseconds)
{
	while (packer->unanswered && take_answer(packer, milliseconds))
		continue;
	if (packer->unanswered) {
		packer->was_stuck |= !packer_has_died(packer);
		packer_kill(packer);
	}
	return !packer->unanswered;
}

static bool await_answers(struct packer_process *packer)
{
	return await_answers_within(packer, packer->was_stuck ? 0 : SILENCE_MILLISECONDS);
}

bool packer_start(struct packer_process *packer, const struct session *session,
		  const struct plan *plan, int first_pool)
{
	const struct request *request = session->request;
	char *program = installation_require_library(PACKAGE "/" PACKER_PROGRAM);
	const pid_t pid = program ? process_fork_with_socket(SOCK_SEQPACKET, &packer->socket) : -1;
	const bool needs_pages = plan->sources & SOURCE_PAGE_LISTS;
	bool has_joined;

	if (pid < 0) {
		free(program);
		return false;
	}
	if (!pid)
		run_packer(program, &session->daemon, packer->socket, needs_pages);
	packer->pid = pid;
	give_order_with(
		packer,
		&(struct packer_order){ .command = PACKER_START,
					.has_parts = request->snapshot || request_rolls(request),
					.page_opener = needs_pages ? PAGE_OPENER_DESCRIPTOR : 0,
					.largest_event = plan->largest_packed_event,
					.ring_bytes = plan->snapshot_reach },
		first_pool);
	has_joined = packer->unanswered && await_answers_within(packer, START_MILLISECONDS);
	if (!has_joined)
		message_error("%s could not join the recording.\nRun '" TOOL_NAME " doctor'.",
			      program);
	free(program);
	return has_joined;
}

bool packer_has_died(const struct packer_process *packer)
{
	return packer->pid && poll(&(struct pollfd){ packer->socket, POLLRDHUP, 0 }, 1, 0) > 0;
}

void packer_pause(struct packer_process *packer)
{
	give_order(packer, &(struct packer_order){ .command = PACKER_PAUSE });
	await_answers(packer);
}

void packer_resume(struct packer_process *packer, bool begins_part)
{
	give_order(packer,
		   &(struct packer_order){ .command = PACKER_RESUME, .begins_part = begins_part });
}

struct packer_progress packer_ask_progress(struct packer_process *packer)
{
	while (packer->unanswered && take_answer(packer, 0))
		continue;
	if (!packer->unanswered)
		give_order(packer, &(struct packer_order){ .command = PACKER_TELL_PROGRESS });
	return packer->progress;
}

/* If we were stopped together with the packer, it gets a moment to catch up. */
bool packer_is_stuck(struct packer_process *packer)
{
	packer_ask_progress(packer);
	packer->was_stuck |= packer->unanswered &&
			     clock_milliseconds() - packer->silent_since > SILENCE_MILLISECONDS &&
			     !take_answer(packer, SILENCE_MILLISECONDS / 10);
	return packer->was_stuck;
}

/* Once its socket is closed, its pid may be another process's. */
void packer_kill(const struct packer_process *packer)
{
	if (packer->pid && !packer_has_died(packer))
		kill(packer->pid, SIGKILL);
}

static void send_gaps(struct packer_process *packer, const struct trace_health *health)
{
	vector_for_each(gap, &health->gaps) {
		struct packer_order order = { .command = PACKER_TELL_GAP,
					      .is_whole_process = gap->is_missing_process };

		snprintf(order.cause, sizeof(order.cause), "%s", gap->cause);
		snprintf(order.cure, sizeof(order.cure), "%s", gap->cure);
		give_order(packer, &order);
		await_answers(packer);
	}
}

struct packer_progress packer_finish(struct packer_process *packer, const struct trace_health *gaps)
{
	if (!packer->pid)
		return packer->progress;
	if (gaps)
		send_gaps(packer, gaps);
	shutdown(packer->socket, SHUT_WR);
	packer->unanswered++;
	packer->has_failed = !await_answers(packer);
	/* The packer's last events are in LTTng's buffers only once it has exited. */
	descriptor_await(packer->socket, POLLRDHUP, SILENCE_MILLISECONDS);
	close(packer->socket);
	packer->pid = 0;
	packer->unanswered = 0;
	return packer->progress;
}
