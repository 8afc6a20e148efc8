/* SPDX-License-Identifier: MIT */
#include "stack/unwind/readable.h"

#include <pthread.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/uio.h>

#include "common/base/thread_descriptor.h"
#include "common/system/system.h"

enum {
	/* The kernel leaves at least this much below the main stack free of its own mappings. */
	MAIN_STACK_REACH = 128 << 20,
};

enum answer {
	READABLE,
	UNREADABLE,
	REFUSED
};

THREAD_LOCAL struct own_stack own_stack;

static uintptr_t page_size = SMALLEST_PAGE;
static uintptr_t main_stack_top;
static bool mask_probe_works;

/*
 * Tests a page by passing it to rt_sigprocmask with an invalid "how". The kernel reads the signal
 * set first, so the call fails with EFAULT if the page is unreadable, and otherwise with EINVAL.
 * The signal mask never changes.
 */
static enum answer probe_by_signal_mask(uintptr_t address)
{
	long result = system_call(SYS_rt_sigprocmask, -1L, address & -(uintptr_t) SMALLEST_PAGE,
				  NULL, (long) _NSIG / 8);

	return result == -EINVAL ? READABLE : result == -EFAULT ? UNREADABLE : REFUSED;
}

static enum answer copy_by_kernel(void *out, uintptr_t address, size_t size)
{
	struct iovec to = { out, size }, from = { (void *) address, size };
	long pid = system_call(SYS_getpid);
	long result = system_call(SYS_process_vm_readv, pid, &to, 1L, &from, 1L, 0L);

	if (result == (long) size)
		return READABLE;
	return result >= 0 || result == -EFAULT ? UNREADABLE : REFUSED;
}

static enum answer probe(uintptr_t address)
{
	enum answer answer = mask_probe_works ? probe_by_signal_mask(address) : REFUSED;
	char byte;

	/* For the first page, rt_sigprocmask would get a NULL set, which it does not read. */
	if (address < SMALLEST_PAGE)
		return UNREADABLE;
	return answer == REFUSED ? copy_by_kernel(&byte, address, 1) : answer;
}

bool probe_page(uintptr_t address)
{
	return probe(address) == READABLE;
}

bool copy_if_readable(void *out, uintptr_t address, size_t size)
{
	enum answer answer = copy_by_kernel(out, address, size);

	if (answer != REFUSED)
		return answer == READABLE;
	if (!probe_page(address) || !probe_page(address + size - 1))
		return false;
	for (size_t i = 0; i < size; i++)
		((char *) out)[i] = ((const volatile char *) address)[i];
	return true;
}

void readable_init(void)
{
	page_size = getauxval(AT_PAGESZ);
	main_stack_top = (getauxval(AT_RANDOM) | (page_size - 1)) + 1;
	/* An emulator may check the arguments in another order. */
	mask_probe_works = probe_by_signal_mask(-(uintptr_t) 2 * SMALLEST_PAGE) == UNREADABLE;
}

/*
 * Finds the stack's bounds in the thread descriptor, since pthread_getattr_np allocates and locks.
 */
__attribute__((no_sanitize_address)) static bool find_thread_stack(struct own_stack *ret)
{
	uintptr_t self = (uintptr_t) pthread_self();
	const uintptr_t *word = (const uintptr_t *) self;

	for (; (uintptr_t) &word[3] <= self + DESCRIPTOR_SIZE; word++) {
		uintptr_t floor;

		if ((uintptr_t) &word[2] % SMALLEST_PAGE < sizeof(*word) &&
		    !probe_page((uintptr_t) &word[2]))
			return false;
		if ((floor = descriptor_stack_floor(word, (uintptr_t) word, self))) {
			*ret = (struct own_stack){ .low = floor, .top = self };
			return true;
		}
	}
	return false;
}

/* Whether the main stack has grown down to this page. */
static bool joins_main_stack(uintptr_t page)
{
	/*
	 * A probe below the stack would make it grow. So first use msync to check that the whole
	 * range is mapped.
	 */
	if (system_call(SYS_msync, page, own_stack.low - page, (long) MS_ASYNC) != 0)
		return false;
	for (uintptr_t next = own_stack.low - page_size; next >= page; next -= page_size) {
		if (probe(next) == UNREADABLE)
			return false;
	}
	return true;
}

bool own_stack_learn(uintptr_t sp)
{
	if (!own_stack.top) {
		struct own_stack found = { main_stack_top, main_stack_top, true };

		if (!main_stack_top)
			return false;
		find_thread_stack(&found);
		own_stack.low = found.low;
		own_stack.can_grow = found.can_grow;
		signal_fence();
		own_stack.top = found.top;
	}
	if (own_stack.can_grow && sp < own_stack.low && own_stack.top - sp < MAIN_STACK_REACH &&
	    joins_main_stack(sp & -page_size))
		own_stack.low = sp & -page_size;
	return own_stack_holds(sp);
}
