#include "inproc/ust/tracer_start.h"

#include <string.h>

#include "common/base/compiler.h"
#include "common/base/string.h"
#include "inproc/rebind/known_modules.h"

typedef void constructor(int count, char **arguments, char **environment);

struct start_arguments {
	int count;
	char **arguments, **environment;
};

extern int lttng_ust_loaded;

/* In the order in which they start: each after those that it needs. */
static struct starting_module {
	constructor *const *constructors;
	size_t count;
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

static void hide_destructors(struct dynamic_module *module)
{
	ElfW(Dyn) *last = dynamic_entry(module, DT_FINI);

	hide_list(module, DT_FINI_ARRAYSZ);
	if (last && dynamic_module_unprotect(module, last))
		last->d_un.d_ptr = (uintptr_t) do_nothing - module->bias;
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
	size_t count;

	if (module->start == known_modules.libc.start ||
	    module->start == known_modules.loader.start || starting_count == ARRAY_SIZE(starting))
		return;
	count = hide_list(module, DT_INIT_ARRAYSZ);
	if (!count)
		return;
	hide_destructors(module);
	dynamic_module_protect(module);
	if (!tracer_has_started())
		take_over_needs(module);
	if (!is_superseded(dynamic_name(module)) && starting_count < ARRAY_SIZE(starting))
		starting[starting_count++] =
			(struct starting_module){ dynamic_pointer(module, DT_INIT_ARRAY), count };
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
	for (size_t i = 0; i < module->count; i++)
		module->constructors[i](with->count, with->arguments, with->environment);
}

void tracer_start_libc(int count, char **arguments, char **environment)
{
	const struct dynamic_module *libc = &known_modules.libc;
	const ElfW(Dyn) *size = dynamic_entry(libc, DT_INIT_ARRAYSZ);
	constructor *first = dynamic_pointer(libc, DT_INIT);

	if (first)
		first(count, arguments, environment);
	run(&(struct starting_module){ dynamic_pointer(libc, DT_INIT_ARRAY),
				       size ? size->d_un.d_val / sizeof(first) : 0 },
	    &(struct start_arguments){ count, arguments, environment });
}

void tracer_start(int count, char **arguments, char **environment)
{
	take_over(&known_modules.own);
	if (!tracer_has_started())
		dynamic_modules_visit(take_over_if_wrapper, NULL);
	for (size_t i = 0; i < starting_count; i++)
		run(&starting[i], &(struct start_arguments){ count, arguments, environment });
}
