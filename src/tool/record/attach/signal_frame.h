/* What a held thread needs to find its way back: the frame that the kernel makes for a handler. */
#ifndef TOOL_RECORD_ATTACH_SIGNAL_FRAME_H
#define TOOL_RECORD_ATTACH_SIGNAL_FRAME_H

#ifdef __x86_64__

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <sys/user.h>

/* What the kernel leaves in rax of a call that it will restart, negated. */
enum restart_code {
	RESTARTS_IF_HANDLER_SAYS = 512,
	RESTARTS_ALWAYS,
	RESTARTS_UNLESS_HANDLED,
	RESTARTS_WITH_TIME_LEFT = 516,
};

enum {
	LARGEST_VECTORS = 16384
};

struct thread_context {
	struct user_regs_struct registers;
	uint64_t blocked;
	size_t vectors_size;
	char vectors[LARGEST_VECTORS];
};

bool call_will_restart(const struct user_regs_struct *registers);

bool thread_context_save(pid_t id, struct thread_context *ret);
void thread_context_restore(pid_t id, struct thread_context *context);

/* Writes it below top. Returns its address, or 0. */
uintptr_t signal_frame_push(pid_t id, uintptr_t top, const struct thread_context *context,
			    uintptr_t return_address);

#endif

#endif
