/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/cpu/io_uring_calls.h"

#include <fcntl.h>
#include <string.h>
#include <sys/uio.h>

#include "common/base/string.h"
#include "common/system/numbered_entries.h"
#include "common/system/system.h"
#include "protocol/control/exec_check.h"
#include "recorder/hooks/time/cpu/sample_signal.h"
#include "recorder/hooks/time/timed_threads.h"
#include "recorder/rebind/dynamic_module.h"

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

#if defined(__x86_64__) || defined(__aarch64__)

enum {
	ENTER_WAITS = 1 << 0,
	ENTER_HAS_REGISTERED_RING = 1 << 4,
};

/* This uses process_vm_readv, because the program's code may not be readable. */
static bool read_code_before(uintptr_t instruction, void *ret, size_t size)
{
	struct iovec to = { ret, size }, from = { (char *) instruction - size, size };

	return system_call(SYS_process_vm_readv, (long) own_timed_thread->tid, &to, 1L, &from, 1L,
			   0L) == (long) size;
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

static bool has_failed_for_tick(const ucontext_t *context, long result, uint64_t flags)
{
	return result == -EINTR && flags & ENTER_WAITS && !is_other_signal_waiting(context);
}

#endif

#if defined(__x86_64__)

enum {
	CODE_SEARCHED = 512,
	SYSCALL_INSTRUCTION_SIZE = 2,
	LARGEST_FLAGS = 0xfff,
	LARGEST_LAST_ARGUMENT = 64,
	REGISTERED_RINGS = 16,
};

static bool has_number_before(const greg_t *registers)
{
	const uint32_t number = IO_URING_ENTER_CALL;
	char code[CODE_SEARCHED];

	return read_code_before(registers[REG_RIP], code, sizeof(code)) &&
	       memmem(code, sizeof(code), &number, sizeof(number));
}

/*
 * The signal frame no longer has the system call's number, so the call is recognised by its
 * arguments. A registered ring has no file descriptor to check. In that case, the call's number
 * must appear in the code just before.
 */
static bool follows_enter(const greg_t *registers)
{
	const uint64_t flags = (uint32_t) registers[REG_R10], last_size = registers[REG_R9];

	/* The syscall instruction leaves its return address in rcx. */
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
	if (has_failed_for_tick(context, registers[REG_RAX], registers[REG_R10])) {
		registers[REG_RAX] = IO_URING_ENTER_CALL;
		registers[REG_RIP] -= SYSCALL_INSTRUCTION_SIZE;
	}
	return true;
}

#elif defined(__aarch64__)

#define SYSTEM_CALL_INSTRUCTION UINT32_C(0xd4000001)

enum {
	FLAGS_REGISTER = 3,
	CALL_NUMBER_REGISTER = 8,
};

struct ring_search {
	int count, descriptor;
};

static void consider_descriptor(long directory, const char *name, long descriptor, void *data)
{
	struct ring_search *search = data;

	(void) directory, (void) name;
	if (is_ring((int) descriptor)) {
		search->count++;
		search->descriptor = (int) descriptor;
	}
}

/* Returns the file descriptor of the process's only ring, or -1 if it has none or several. */
static int only_ring(void)
{
	const long directory =
		system_call(SYS_openat, AT_FDCWD, "/proc/self/fd", O_RDONLY | O_CLOEXEC);
	struct ring_search search = { 0 };
	const bool is_listed = numbered_entries_visit(directory, consider_descriptor, &search);

	system_call(SYS_close, directory);
	return is_listed && search.count == 1 ? search.descriptor : -1;
}

/*
 * The result has overwritten the first argument, so a restart works only if there is a single ring.
 */
bool io_uring_notice_tick(ucontext_t *context)
{
	mcontext_t *machine = &context->uc_mcontext;
	const uint64_t flags = machine->regs[FLAGS_REGISTER];
	uint32_t instruction = 0;
	int ring;

	if (machine->regs[CALL_NUMBER_REGISTER] != IO_URING_ENTER_CALL)
		return false;
	if (has_failed_for_tick(context, (long) machine->regs[0], flags) &&
	    !(flags & ENTER_HAS_REGISTERED_RING) &&
	    read_code_before(machine->pc, &instruction, sizeof(instruction)) &&
	    instruction == SYSTEM_CALL_INSTRUCTION && (ring = only_ring()) >= 0) {
		machine->regs[0] = ring;
		machine->pc -= sizeof(instruction);
	}
	return true;
}

#else

bool io_uring_notice_tick(ucontext_t *context)
{
	(void) context;
	return false;
}

#endif
