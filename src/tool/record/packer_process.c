#include "tool/record/packer_process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/format/context_name.h"
#include "tool/coverage/process_notes.h"
#include "tool/system/child_process.h"
#include "tool/system/installation.h"
#include "tool/util/message.h"

static void make_chunks(struct packer_process *packer, const struct request *request,
			const struct plan *plan, const char *state_path)
{
	struct context_options options = { .depth = STACK_DEFAULT_DEPTH };
	char *path = xformat("%s" CHUNK_POOL_SUFFIX, state_path);

	close(make_shared_file(path, chunk_pool_size(plan->chunk_count)));
	if (!chunk_pool_map(&packer->chunks, state_path))
		message_fatal("cannot map %s: %s", path, strerror(errno));
	free(path);
	/* As the provider has them: the context's name first, and then the variables. */
	context_depth_parse(getenv("LTTNG_CALLSTACK_DEPTH") ?: "", &options.depth);
	context_unwinder_parse(getenv("LTTNG_CALLSTACK_UNWINDER") ?: "", &options.unwinder);
	context_name_parse(request->context, &options);
	packer->chunks.pool->depth = options.depth;
	packer->chunks.pool->unwinder = options.unwinder;
}

static _Noreturn void run_packer(const char *program, const char *state_path, int socket)
{
	sigset_t all;

	setsid();
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	process_drop_descriptors(-1, socket);
	dup2(PROCESS_KEPT_DESCRIPTOR, STDIN_FILENO);
	unsetenv("LD_PRELOAD");
	setenv("LTTNG_UST_WITHOUT_BADDR_STATEDUMP", "1", 1);
	setenv(RECORDING_VARIABLE, state_path, 1);
	execl(program, program, NULL);
	_exit(1);
}

void packer_start(struct packer_process *packer, const struct request *request,
		  const struct plan *plan, const char *state_path)
{
	char *program = installation_require_library(PACKAGE "/" PACKER_PROGRAM), ready;
	int ends[2];

	if (plan->chunk_count)
		make_chunks(packer, request, plan, state_path);
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		message_fatal("cannot make a socket: %s", strerror(errno));
	packer->pid = process_fork();
	if (!packer->pid)
		run_packer(program, state_path, ends[1]);
	close(ends[1]);
	packer->socket = ends[0];
	if (read(packer->socket, &ready, 1) != 1)
		message_fatal("%s could not join the recording.\nRun '" TOOL_NAME " doctor'.",
			      program);
	free(program);
}

static bool ends_within(const struct packer_process *packer, int milliseconds)
{
	return poll(&(struct pollfd){ packer->socket, POLLIN, 0 }, 1, milliseconds) > 0;
}

bool packer_has_died(const struct packer_process *packer)
{
	return packer->pid && ends_within(packer, 0);
}

static void send_gaps(const struct packer_process *packer, const struct trace_health *health)
{
	vector_for_each(gap, &health->gaps) {
		char *message = xformat("%d%s %s", gap->is_missing_process, gap->cause, gap->cure);
		size_t size = strlen(message);

		message[1 + strlen(gap->cause)] = '\0';
		send(packer->socket, message, size, MSG_NOSIGNAL);
		free(message);
	}
}

uint64_t packer_finish(struct packer_process *packer, const struct trace_health *gaps)
{
	uint64_t lost_calls = 0;

	if (!packer->pid)
		return 0;
	if (gaps)
		send_gaps(packer, gaps);
	shutdown(packer->socket, SHUT_WR);
	while (!ends_within(packer, -1))
		continue;
	close(packer->socket);
	if (packer->chunks.pool) {
		lost_calls = packer->chunks.pool->lost_calls;
		munmap(packer->chunks.pool, chunk_pool_size(packer->chunks.count));
	}
	*packer = (struct packer_process){ 0 };
	return lost_calls;
}
