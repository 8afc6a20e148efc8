/*
 * Keeps the tracer alive until every library's destructors have run. The loader finalises
 * preloads first, and lttng-ust before the libraries that the program needs only indirectly, so
 * what those free at exit would look leaked. It offers no way to change that order. So we hide
 * the tracer's destructors from it, and run them ourselves once it has finished. They must still
 * run: they wait for other threads to finish the events that they are writing.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "common/base/compiler.h"
#include "inproc/interpose/tracer_modules.h"

typedef void destructor(void);

/* Each comes before those that it needs. */
static struct postponed {
	const char *name;
	destructor *const *destructors;
	size_t count;
} postponed[] = {
	{ .name = "liblttng-ust-libc-wrapper.so" }, { .name = "liblttng-ust-callstack-alloc.so" },
	{ .name = "liblttng-ust-callstack.so" },    { .name = "liblttng-ust.so" },
	{ .name = "liblttng-ust-tracepoint.so" },   { .name = "liblttng-ust-common.so" },
};

static ElfW(Dyn) * find_tag(const struct tracer_module *module, long tag)
{
	for (ElfW(Dyn) *entry = module->dynamic; entry && entry->d_tag != DT_NULL; entry++) {
		if (entry->d_tag == tag)
			return entry;
	}
	return NULL;
}

static void postpone(const struct tracer_module *module, struct postponed *library)
{
	const ElfW(Dyn) *array = find_tag(module, DT_FINI_ARRAY);
	ElfW(Dyn) *size = find_tag(module, DT_FINI_ARRAYSZ);
	void *protected = (void *) module->read_only_start;
	size_t length = module->read_only_end - module->read_only_start;

	if (!array || !size || mprotect(protected, length, PROT_READ | PROT_WRITE))
		return;
	library->destructors = (destructor *const *) (module->bias + array->d_un.d_ptr);
	library->count = size->d_un.d_val / sizeof(destructor *);
	size->d_un.d_val = 0;
	mprotect(protected, length, PROT_READ);
}

/* Before our own probes register, which is when tracer_module_at is first needed. */
__attribute__((constructor(101))) static void postpone_destructors(void)
{
	size_t count;
	const struct tracer_module *modules = tracer_modules(&count);

	for (struct postponed *each = postponed; each < postponed + ARRAY_SIZE(postponed); each++) {
		for (size_t i = 0; i < count && !each->count; i++) {
			if (!strncmp(modules[i].name, each->name, strlen(each->name)))
				postpone(&modules[i], each);
		}
	}
}

static void run_destructors(int status, void *context)
{
	(void) status, (void) context;
	for (struct postponed *each = postponed; each < postponed + ARRAY_SIZE(postponed); each++) {
		while (each->count)
			each->destructors[--each->count]();
	}
}

/* Our DT_FINI. The loader's pass is an exit handler, so one added now runs right after it. */
void late_exit_begin(void);
void late_exit_begin(void)
{
	if (on_exit(run_destructors, NULL))
		run_destructors(0, NULL);
}
