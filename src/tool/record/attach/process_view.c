/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/process_view.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "tool/base/system/child_process.h"
#include "tool/base/system/identity.h"
enum {
	/* The first question about a large module reads its tables from the disk. */
	ANSWER_MILLISECONDS = 10000,
	/* A thread is held meanwhile. */
	STACK_MILLISECONDS = 2000,
};

/* With a name it asks for a function, otherwise for a stack. The reply is a count and addresses. */
struct question {
	size_t module;
	char name[64];
	struct thread_registers registers;
};

static _Noreturn void answer_questions(const struct process_view *view, pid_t pid,
				       const struct process_reader *reader)
{
	static uintptr_t answer[1 + DEEPEST_STACK];
	const int memory = open(proc_path(pid, "mem").text, O_RDONLY | O_CLOEXEC);
	VECTOR(int) kept = { 0 };
	struct question question;
	void *handle;

	process_leave_terminal("lttng-reader");
	vector_push(&kept, view->socket);
	vector_push(&kept, memory);
	vector_for_each(module, &view->modules)
		vector_push(&kept, module->file);
	process_keep_descriptors(kept.items, kept.count);
	vector_deinit(&kept);
	if (!identity_become(identity_of_reader()))
		_exit(1);
	handle = reader->open(&view->modules, memory);
	while (recv(view->socket, &question, sizeof(question), 0) == sizeof(question)) {
		answer[0] = 1;
		if (*question.name)
			answer[1] = reader->find_function(handle, question.module, question.name);
		else
			answer[0] = reader->read_stack(handle, &question.registers, answer + 1,
						       DEEPEST_STACK);
		send(view->socket, answer, (1 + answer[0]) * sizeof(*answer), MSG_NOSIGNAL);
	}
	_exit(0);
}

bool process_view_init(struct process_view *view, pid_t pid, const mapping_list *mappings,
		       const struct process_reader *reader)
{
	view->modules = process_modules_open(pid, mappings, true);
	view->child = process_fork_with_socket(SOCK_SEQPACKET, &view->socket);
	if (!view->child)
		answer_questions(view, pid, reader);
	return view->child > 0;
}

void process_view_deinit(struct process_view *view)
{
	if (view->child > 0) {
		close(view->socket);
		kill(view->child, SIGKILL);
		process_wait(view->child);
	}
	process_modules_close(&view->modules);
}

static unsigned ask(const struct process_view *view, const struct question *question,
		    uintptr_t *addresses, unsigned most)
{
	uintptr_t count;
	struct iovec parts[] = { { &count, sizeof(count) },
				 { addresses, most * sizeof(*addresses) } };
	ssize_t size = 0;

	if (send(view->socket, question, sizeof(*question), MSG_NOSIGNAL | MSG_DONTWAIT) > 0 &&
	    descriptor_await(view->socket, POLLIN,
			     *question->name ? ANSWER_MILLISECONDS : STACK_MILLISECONDS))
		size = readv(view->socket, parts, ARRAY_SIZE(parts));
	if (size >= (ssize_t) sizeof(count))
		return size / sizeof(count) - 1;
	/* A late answer would pass for that of the next question. */
	shutdown(view->socket, SHUT_RDWR);
	return 0;
}

uintptr_t process_view_find_function(const struct process_view *view,
				     const struct process_module *module, const char *name)
{
	struct question question = { .module = module - view->modules.items };
	uintptr_t address;

	snprintf(question.name, sizeof(question.name), "%s", name);
	return ask(view, &question, &address, 1) ? address : 0;
}

unsigned process_view_read_stack(const struct process_view *view,
				 const struct thread_registers *registers,
				 uintptr_t frames[DEEPEST_STACK])
{
	const struct question question = { .registers = *registers };

	return ask(view, &question, frames, DEEPEST_STACK);
}
