#include "inproc/ust/tracer_start.h"

#include <string.h>

#include "common/base/compiler.h"
#include "common/format/tracer_library.h"
#include "inproc/rebind/known_modules.h"

typedef void constructor(int count, char **arguments, char **environment);

extern int lttng_ust_loaded;

/* In the order in which they start: each after those that it needs. */
static struct starting_module {
	constructor *first; /* or NULL */
	constructor *const *constructors;
	size_t count;
	bool is_programs_too;
} starting[32];
static size_t starting_count;

bool tracer_has_started(void)
{
	return lttng_ust_loaded;
}

/* Returns how many functions the list had. */
static size_t hide_list(struct dynamic_module *module, long size_tag)
{
	ElfW(Dyn) *entry = dynamic_entry(module, size_tag);
	size_t size = entry ? entry->d_un.d_val : 0;

	if (!size || !dynamic_module_unprotect(module, entry))
		return 0;
	entry->d_un.d_val = 0;
	return size / sizeof(constructor *);
}

static void do_nothing(void)
{
}

/* For DT_INIT and DT_FINI. Returns the function, or NULL. */
static void *hide_function(struct dynamic_module *module, long tag)
{
	ElfW(Dyn) *entry = dynamic_entry(module, tag);
	void *function = dynamic_pointer(module, tag);

	if (!entry || !dynamic_module_unprotect(module, entry))
		return NULL;
	entry->d_un.d_ptr = (uintptr_t) do_nothing - module->bias;
	return function;
}

struct need {
	const char *name;
	bool is_programs;
};

static void look_for_need(struct dynamic_module *module, void *data)
{
	struct need *need = data;

	if (tracer_library_of(dynamic_name(module)) || !module->strings)
		return;
	for (const ElfW(Dyn) *entry = module->dynamic; entry->d_tag != DT_NULL; entry++)
		need->is_programs |= entry->d_tag == DT_NEEDED &&
				     !strcmp(module->strings + entry->d_un.d_val, need->name);
}

/* Such as libnuma, which lttng-ust links but does not use in a traced program. */
static bool is_programs_too(const struct dynamic_module *module)
{
	struct need need = { dynamic_name(module), false };

	if (!tracer_library_of(need.name))
		dynamic_modules_visit(look_for_need, &need);
	return need.is_programs;
}

/* These have the events that we have. Never started, they only pass their calls on. */
static bool is_superseded(const char *name)
{
	return string_after(name, "liblttng-ust-libc-wrapper.so") ||
	       string_after(name, "liblttng-ust-callstack-alloc.so");
}

static void take_over(struct dynamic_module *module);

static void take_over_if_named(struct dynamic_module *module, void *name)
{
	if (!strcmp(dynamic_name(module), name))
		take_over(module);
}

static void take_over_needs(const struct dynamic_module *module)
{
	for (const ElfW(Dyn) *entry = module->dynamic; entry->d_tag != DT_NULL; entry++) {
		if (entry->d_tag == DT_NEEDED)
			dynamic_modules_visit(take_over_if_named,
					      (char *) module->strings + entry->d_un.d_val);
	}
}

static void take_over(struct dynamic_module *module)
{
	struct starting_module taken = { .constructors = dynamic_pointer(module, DT_INIT_ARRAY) };

	if (module->start == known_modules.libc.start ||
	    module->start == known_modules.loader.start)
		return;
	taken.count = hide_list(module, DT_INIT_ARRAYSZ);
	if (!taken.count)
		return;
	taken.is_programs_too = is_programs_too(module);
	if (taken.is_programs_too) {
		taken.first = hide_function(module, DT_INIT);
	} else {
		hide_list(module, DT_FINI_ARRAYSZ);
		hide_function(module, DT_FINI);
	}
	dynamic_module_protect(module);
	if (!tracer_has_started())
		take_over_needs(module);
	if (!is_superseded(dynamic_name(module)) && starting_count < ARRAY_SIZE(starting))
		starting[starting_count++] = taken;
}

/* LTTng's other wrappers, such as the one for locks, must not miss the first constructors either.
 */
static void take_over_if_wrapper(struct dynamic_module *module, void *unused)
{
	const char *name = dynamic_name(module);

	(void) unused;
	if (is_superseded(name) || string_after(name, "liblttng-ust-pthread-wrapper.so") ||
	    string_after(name, "liblttng-ust-cyg-profile"))
		take_over(module);
}

static void run(const struct starting_module *module, const struct start_arguments *with)
{
	if (module->first)
		module->first(with->count, with->arguments, with->environment);
	for (size_t i = 0; i < module->count; i++)
		module->constructors[i](with->count, with->arguments, with->environment);
}

static void run_all(bool of_program, const struct start_arguments *with)
{
	for (size_t i = 0; i < starting_count; i++) {
		if (starting[i].is_programs_too == of_program)
			run(&starting[i], with);
	}
}

void tracer_start_libc(const struct start_arguments *with)
{
	const struct dynamic_module *libc = &known_modules.libc;
	const ElfW(Dyn) *size = dynamic_entry(libc, DT_INIT_ARRAYSZ);

	run(&(struct starting_module){ .first = dynamic_pointer(libc, DT_INIT),
				       .constructors = dynamic_pointer(libc, DT_INIT_ARRAY),
				       .count = size ? size->d_un.d_val / sizeof(void *) : 0 },
	    with);
}

void tracer_start(const struct start_arguments *with)
{
	take_over(&known_modules.own);
	if (!tracer_has_started())
		dynamic_modules_visit(take_over_if_wrapper, NULL);
	run_all(false, with);
}

void tracer_start_shared_libraries(const struct start_arguments *with)
{
	run_all(true, with);
}
