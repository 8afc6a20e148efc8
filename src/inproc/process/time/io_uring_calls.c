#include "inproc/process/time/io_uring_calls.h"

#include <string.h>
#include <sys/uio.h>

#include "common/base/string.h"
#include "common/recording/exec_check.h"
#include "inproc/process/time/sample_signal.h"
#include "inproc/process/time/sampled_threads.h"
#include "inproc/rebind/dynamic_module.h"
#include "inproc/support/system.h"

static void look_for_library(struct dynamic_module *module, void *ret_is_loaded)
{
	if (string_after(dynamic_name(module), "liburing"))
		*(bool *) ret_is_loaded = true;
}

bool io_uring_library_is_loaded(void)
{
	bool is_loaded = false;

	dynamic_modules_visit(look_for_library, &is_loaded);
	return is_loaded;
}

#ifdef __x86_64__

enum {
	CODE_SEARCHED = 512,
	SYSCALL_INSTRUCTION_SIZE = 2,
	ENTER_WAITS = 1 << 0,
	ENTER_HAS_REGISTERED_RING = 1 << 4,
	LARGEST_FLAGS = 0xfff,
	LARGEST_LAST_ARGUMENT = 64,
	REGISTERED_RINGS = 16,
};

static bool has_number_before(const greg_t *registers)
{
	const uint32_t number = IO_URING_ENTER_CALL;
	char code[CODE_SEARCHED];
	struct iovec to = { code, sizeof(code) };
	struct iovec from = { (char *) registers[REG_RIP] - sizeof(code), sizeof(code) };

	return system_call(SYS_process_vm_readv, (long) own_sampled_thread->tid, &to, 1L, &from, 1L,
			   0L) == sizeof(code) &&
	       memmem(code, sizeof(code), &number, sizeof(number));
}

static bool is_ring(int descriptor)
{
	static const char name[] = "anon_inode:[io_uring]";
	char path[DESCRIPTOR_PATH_SIZE], link[sizeof(name)] = "";

	return descriptor >= 0 &&
	       system_call(SYS_readlinkat, -1L, descriptor_path(path, descriptor), link,
			   sizeof(link) - 1) > 0 &&
	       string_after(link, name);
}

static bool is_other_signal_waiting(const ucontext_t *context)
{
	uint64_t pending = 0, blocked;

	memcpy(&blocked, &context->uc_sigmask, sizeof(blocked));
	system_call(SYS_rt_sigpending, &pending, sizeof(pending));
	return pending & ~blocked & ~(UINT64_C(1) << (SAMPLE_SIGNAL - 1));
}

/*
 * The signal's frame no longer has the call's number, so it is known by its arguments. A ring that
 * has been registered has no descriptor, and for that the number must be in the code just before.
 */
static bool follows_enter(const greg_t *registers)
{
	const uint64_t flags = (uint32_t) registers[REG_R10], last_size = registers[REG_R9];

	/* The instruction leaves its return address in rcx. */
	if (registers[REG_RCX] != registers[REG_RIP] || flags > LARGEST_FLAGS ||
	    last_size > LARGEST_LAST_ARGUMENT)
		return false;
	if (flags & ENTER_HAS_REGISTERED_RING)
		return (uint32_t) registers[REG_RDI] < REGISTERED_RINGS &&
		       has_number_before(registers);
	return is_ring((int) registers[REG_RDI]);
}

bool io_uring_notice_tick(ucontext_t *context)
{
	greg_t *registers = context->uc_mcontext.gregs;

	if (!follows_enter(registers))
		return false;
	if (registers[REG_RAX] == -EINTR && registers[REG_R10] & ENTER_WAITS &&
	    !is_other_signal_waiting(context)) {
		registers[REG_RAX] = IO_URING_ENTER_CALL;
		registers[REG_RIP] -= SYSCALL_INSTRUCTION_SIZE;
	}
	return true;
}

#else

bool io_uring_notice_tick(ucontext_t *context)
{
#ifdef __aarch64__
	/* The result has overwritten the first argument, so the call cannot be made again. */
	return context->uc_mcontext.regs[8] == IO_URING_ENTER_CALL;
#else
	(void) context;
	return false;
#endif
}

#endif
