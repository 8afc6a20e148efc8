/* SPDX-License-Identifier: MIT */
#include "recorder/rebind/known_modules.h"

#include <gnu/lib-names.h>

#include "common/base/compiler.h"
#include "common/format/tracer_library.h"

struct known_modules known_modules;

static void consider(struct dynamic_module *module, void *unused)
{
	static const struct {
		const char *name_start;
		struct dynamic_module *module;
	} by_name[] = {
		{ LD_SO, &known_modules.loader },
		{ LIBC_SO, &known_modules.libc },
		{ LIBPTHREAD_SO, &known_modules.threads },
		{ "liblttng-ust-callstack.so", &known_modules.provider },
		{ "liblttng-ust.so.1", &known_modules.ust },
		{ "liblttng-ust-common.so.1", &known_modules.ust_common },
		{ "liblttng-ust-tracepoint.so.1", &known_modules.ust_tracepoint },
	};
	const char *name = dynamic_name(module);

	(void) unused;
	if (!known_modules.program.loaded.end)
		known_modules.program = *module;
	if (!known_modules.own.loaded.end && dynamic_module_holds(module, &known_modules))
		known_modules.own = *module;
	for (size_t i = 0; i < ARRAY_SIZE(by_name); i++) {
		if (!by_name[i].module->loaded.end && string_after(name, by_name[i].name_start))
			*by_name[i].module = *module;
	}
}

void known_modules_find(void)
{
	dynamic_modules_visit(consider, NULL);
}

bool is_tracer_module(const struct dynamic_module *module)
{
	enum tracer_library role = tracer_library_of(dynamic_name(module));

	return role == TRACER_CORE || role == TRACER_SUPPORT ||
	       is_hook_library(dynamic_name(module));
}

bool is_tracer_code(const void *address)
{
	return dynamic_module_holds(&known_modules.ust, address) ||
	       dynamic_module_holds(&known_modules.ust_common, address) ||
	       dynamic_module_holds(&known_modules.ust_tracepoint, address) ||
	       dynamic_module_holds(&known_modules.provider, address);
}
