/* SPDX-License-Identifier: MIT */
/*
 * The modules that can never be unloaded: the program, the preloads and all that they need. What is
 * cached about these needs no check. Being loaded already proves nothing, since an earlier
 * constructor may have called dlopen, or we may have been dlopened ourselves.
 */
#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>

#include "common/base/compiler.h"
#include "common/base/string.h"
#include "stack/modules/loaded_module.h"

/* Any more are treated as unloadable, which is only slower. */
enum {
	MAX_MODULES = 1024
};

static struct loaded_module modules[MAX_MODULES];
static size_t loaded_count, permanent_count;

static int collect(struct dl_phdr_info *info, size_t size, void *unused)
{
	(void) size;
	(void) unused;
	module_describe(info, &modules[loaded_count++]);
	return loaded_count == MAX_MODULES;
}

static bool is_first_with_name(size_t index, const char *name)
{
	name = string_base_name(name);
	if (strcmp(string_base_name(modules[index].path), name) != 0)
		return false;
	while (index--) {
		const char *slash = strrchr(modules[index].path, '/');

		if (slash && !strcmp(slash + 1, name))
			return false;
	}
	return true;
}

/* The kernel says 0 if the loader was run as the program. What it tells debuggers is right then. */
static uintptr_t loader_address(const struct loaded_module *program)
{
	for (const ElfW(Dyn) *entry = module_dynamic_section(program); entry->d_tag != DT_NULL;
	     entry++) {
		if (entry->d_tag == DT_DEBUG && entry->d_un.d_ptr)
			return ((const struct r_debug *) entry->d_un.d_ptr)->r_ldbase;
	}
	return getauxval(AT_BASE);
}

/*
 * The loader lists the start-up modules first, itself among them, in the order in which they were
 * needed. So each one after the loader is the next name that an earlier one needs.
 */
static size_t count_start_up_modules(void)
{
	uintptr_t loader = loader_address(&modules[0]);
	size_t count = 1;

	if (modules[0].path[0])
		return 0; /* We are in another namespace, where even the first module can go. */
	for (size_t i = 0; i < loaded_count; i++) {
		modules[i].is_loader = modules[i].bias && modules[i].start == loader;
		if (modules[i].is_loader)
			count = i + 1;
	}
	for (size_t i = 0; i < count; i++) {
		const char *strings = module_dynamic_strings(&modules[i]);

		for (const ElfW(Dyn) *entry = module_dynamic_section(&modules[i]);
		     strings && entry->d_tag != DT_NULL; entry++) {
			if (entry->d_tag == DT_NEEDED && count < loaded_count &&
			    is_first_with_name(count, strings + entry->d_un.d_val))
				count++;
		}
	}
	return count;
}

/* qsort would allocate, and show up in the trace before the provider can say from where. */
static void sort_by_address(size_t count)
{
	for (size_t sorted = 1; sorted < count; sorted++) {
		struct loaded_module next = modules[sorted];
		size_t place = 0;

		while (modules[place].start < next.start)
			place++;
		memmove(&modules[place + 1], &modules[place], (sorted - place) * sizeof(next));
		modules[place] = next;
	}
}

struct module_survey {
	const struct link_map *own_map;
	size_t permanent_count;
};

/* Runs under the loader's lock, so that no module goes while it is being read. */
static int survey(struct dl_phdr_info *info, size_t size, void *data)
{
	struct module_survey *result = data;
	const struct link_map *first_map = result->own_map;
	size_t count;

	(void) info;
	(void) size;
	dl_iterate_phdr(collect, NULL);
	count = count_start_up_modules();
	while (first_map && first_map->l_prev)
		first_map = first_map->l_prev;
	if (first_map)
		module_find_init(
			&(struct module_listing){ first_map, modules, loaded_count, count });
	/* We are linked so as to stay, and we keep lttng-ust. */
	for (size_t i = count; i < loaded_count; i++) {
		bool is_ours =
			(uintptr_t) survey - modules[i].start < modules[i].end - modules[i].start;

		if (is_ours || module_tracing_role(&modules[i]) == MODULE_TRACER ||
		    module_tracing_role(&modules[i]) == MODULE_HOOKS)
			modules[count++] = modules[i];
	}
	result->permanent_count = count;
	return 1;
}

void permanent_modules_init(void)
{
	struct module_survey result = { 0 };
	Dl_info unused;
	size_t count;

	dladdr1(modules, &unused, (void **) &result.own_map, RTLD_DL_LINKMAP);
	dl_iterate_phdr(survey, &result);
	count = result.permanent_count;
	for (size_t i = 0; i < count; i++)
		modules[i].is_permanent = true;
	sort_by_address(count);
	store_release(&permanent_count, count);
}

const struct loaded_module *permanent_modules(size_t *ret_count)
{
	*ret_count = load_acquire(&permanent_count);
	return modules;
}

const struct loaded_module *permanent_module_at(uintptr_t address)
{
	size_t count;
	const struct loaded_module *module = permanent_modules(&count);

	if (count == 0)
		return NULL;
	while (count > 1) {
		size_t half = count / 2;

		if (module[half].start <= address)
			module += half;
		count -= half;
	}
	/* Another module can be loaded into a gap between a program's segments. */
	return module_segment(module, address, 0).end ? module : NULL;
}
