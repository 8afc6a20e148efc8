/* SPDX-License-Identifier: MIT */
/*
 * The library's constructor, which initialises the walker and registers the provider with
 * lttng-ust. The library is linked with -z nodelete, so it is never unloaded.
 */
#include <errno.h>
#include <string.h>

#include "common/base/shortcuts.h"
#include "common/base/string.h"
#include "common/format/encode.h"
#include "provider/callbacks.h"
#include "provider/settings.h"
#include "provider/thread_state.h"
#include "stack/modules/loader_counts.h"
#include "stack/unwind/libunwind.h"

static bool is_abi_known(void)
{
	struct loaded_module library;
	const char *abi = NULL;

	if (!lttng_ust_context_provider_register) {
		provider_print(
			"not registering: this lttng-ust has no context provider ABI. Use lttng-ust 2.13 to 2.15.");
		return false;
	}
	if (module_find((uintptr_t) lttng_ust_context_provider_register, &library))
		abi = string_after(module_soname(&library), UST_SONAME_STEM);
	if (!abi || !strcmp(abi, UST_KNOWN_ABI))
		return true;
	provider_print(
		"not registering: the ABI of " UST_SONAME_STEM
		"%.20s is unknown. Use lttng-ust 2.13 to 2.15, or a newer lttng-ust-callstack.",
		abi);
	return false;
}

static void register_provider(void)
{
	bool is_registered = lttng_ust_context_provider_register(&callstack_provider);
	size_t module_count;

	permanent_modules(&module_count);
	if (settings.is_debugging && is_registered)
		provider_print("version " PACKAGE_VERSION " registered " CONTEXT_PROVIDER
			       "; default depth %u; %zu modules loaded at start-up",
			       settings.defaults.depth, module_count);
	else if (settings.is_debugging)
		provider_print("lttng-ust refused " CONTEXT_PROVIDER
			       "; another copy of the provider may be loaded");
}

/*
 * The priority runs this before the constructors of our tracepoints, so that the allocations that
 * they make are recorded with stacks.
 */
__attribute__((constructor(101))) static void load(void)
{
	int saved_errno = errno;
	const char *failure;

	settings_init();
	unwind_init();
	if (USES(SHORTCUT_LOADER_COUNTS))
		loader_counts_init();
	if (USES(SHORTCUT_VECTOR_HEX))
		encode_use_vectors();
	threads_init();
	if (is_abi_known())
		register_provider();
	/*
	 * Load libunwind even if nothing uses it yet. A context that needs it can be added at any
	 * time, and a callback must not call dlopen.
	 */
	failure = libunwind_load();
	if (failure && settings.is_debugging)
		provider_print("libunwind is not available: %s", failure);
	errno = saved_errno;
}
