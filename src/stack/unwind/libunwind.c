/* SPDX-License-Identifier: MIT */
#include "stack/unwind/libunwind.h"

#include <dlfcn.h>
#include <errno.h>

static int (*take_backtrace)(void **addresses, int limit);
static bool is_missing;

const char *libunwind_load(void)
{
	void *library;

#if NATIVE_WALKER && defined(__arm__)
	/*
	 * On 32-bit ARM, libunwind crashes in lttng-ust's frames, which have no unwind tables. Our
	 * own walker is used instead.
	 */
	return NULL;
#endif
	library = dlopen("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
	if (library)
		take_backtrace = dlsym(library, "unw_backtrace");
	is_missing = !take_backtrace;
	return is_missing ? dlerror() : NULL;
}

bool libunwind_is_loaded(void)
{
	return take_backtrace;
}

bool libunwind_is_missing(void)
{
	return is_missing;
}

/*
 * Some versions of libunwind subtract 1 from each return address: 1.3 on x86-64, and 1.6 on
 * aarch64. Detect that from our own return address.
 */
static bool are_less_one(const uintptr_t *addresses, int count, void *own_return_address)
{
	return count > 1 && addresses[1] + 1 == (uintptr_t) own_return_address;
}

NOINLINE void libunwind_walk(struct walk *walk, unsigned limit)
{
	int saved_errno = errno;
	int found = take_backtrace ? take_backtrace((void **) walk->addresses, (int) limit) : 0;
	const bool is_less_one = are_less_one(walk->addresses, found, __builtin_return_address(0));
	bool is_exact = false;

	errno = saved_errno;
	/*
	 * libunwind reports neither the signal frames nor why it stopped, so get both from our
	 * rules.
	 */
	while ((int) walk->count < found) {
		struct walk_module *module;
		uintptr_t *address = &walk->addresses[walk->count];
		enum rule_kind kind;

		*address += is_less_one && !is_exact;
		kind = rule_kind(walk_find_rule(walk, *address, is_exact, &module));
		if (kind == RULE_NOT_RETURN)
			break;
		if (kind == RULE_NO_CFI && walk->first_guess == WALK_NEVER) {
			walk->first_guess = walk->count;
			walk->first_unproven = walk->count + 1;
		}
		is_exact = kind == RULE_SIGNAL;
		*address = is_exact ? STACK_ADDRESS_SIGNAL : *address & arch_address_mask();
		walk->count++;
		if (kind == RULE_OUTERMOST) {
			walk->end = WALK_COMPLETE;
			return;
		}
	}
	if (walk->count < limit)
		walk->end = WALK_LOST;
}
