/*
 * Starts the tracer's preloads before the constructors of the program's libraries. The loader
 * starts preloads last, so what those constructors allocate would go unrecorded. Every library's
 * _init calls __gmon_start__, if there is one, just before its constructors, and dlopen runs the
 * constructors of a library that is loaded but not yet started.
 *
 * This waits for the loader to start lttng-ust itself. That constructor waits for a thread, which
 * could in turn need the lock that dlopen holds.
 */
#include <stdbool.h>
#include <string.h>

#include "common/format/tracer_library.h"
#include "inproc/interpose/tracer_modules.h"
#include "inproc/interpose/wrap.h"

static bool lttng_has_started, preloads_have_started;

static void start_preloads(void)
{
	size_t count;
	const struct tracer_module *modules = tracer_modules(&count);

	/* Last to first, as the loader would. */
	while (count--) {
		if (!dlopen(modules[count].path, RTLD_LAZY | RTLD_NOLOAD))
			dlerror();
	}
}

EXPORT void __gmon_start__(void);
void __gmon_start__(void)
{
	const struct tracer_module *caller;
	int saved_errno = errno;
	size_t count;

	if (preloads_have_started)
		return;
	tracer_modules(&count);
	caller = tracer_module_at(CALLER());
	if (caller) {
		lttng_has_started |= tracer_library_of(caller->name) == TRACER_CORE;
	} else if (lttng_has_started) {
		preloads_have_started = true;
		start_preloads();
	}
	errno = saved_errno;
}

/* If our own turn has come, no library is left that should wait for us. */
__attribute__((constructor)) static void end_early_start(void)
{
	preloads_have_started = true;
}
