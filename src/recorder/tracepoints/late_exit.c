/* SPDX-License-Identifier: MIT */
#include "recorder/tracepoints/late_exit.h"

#include "common/base/compiler.h"
#include "common/format/tracer_library.h"
#include "recorder/rebind/known_modules.h"

typedef void destructor(void);

/* The order of the destructors. Each library is finalised before the libraries that it needs. */
enum turn {
	TURN_OF_WRAPPERS,
	TURN_OF_PROVIDER,
	TURN_OF_CORE,
	TURN_OF_SUPPORT,
	TURN_COUNT
};

static struct postponed {
	enum turn turn;
	destructor *const *destructors;
	size_t count;
} postponed[16];
static size_t postponed_count;

static enum turn turn_of(const struct dynamic_module *module, enum tracer_library library)
{
	if (library != TRACER_SUPPORT)
		return library == TRACER_CORE ? TURN_OF_CORE : TURN_OF_WRAPPERS;
	return module->loaded.start == known_modules.provider.loaded.start ? TURN_OF_PROVIDER
									   : TURN_OF_SUPPORT;
}

static void postpone(struct dynamic_module *module, void *unused)
{
	enum tracer_library library = tracer_library_of(dynamic_name(module));
	ElfW(Dyn) *size = library ? dynamic_entry(module, DT_FINI_ARRAYSZ) : NULL;

	(void) unused;
	if (!size || postponed_count == ARRAY_SIZE(postponed) ||
	    !dynamic_module_unprotect(module, size))
		return;
	postponed[postponed_count++] =
		(struct postponed){ turn_of(module, library),
				    dynamic_pointer(module, DT_FINI_ARRAY),
				    size->d_un.d_val / sizeof(destructor *) };
	size->d_un.d_val = 0;
}

void late_exit_postpone_destructors(void)
{
	dynamic_modules_visit(postpone, NULL);
}

void late_exit_run_destructors(void)
{
	for (enum turn turn = 0; turn < TURN_COUNT; turn++) {
		for (struct postponed *each = postponed; each < postponed + postponed_count;
		     each++) {
			while (each->turn == turn && each->count)
				each->destructors[--each->count]();
		}
	}
}
