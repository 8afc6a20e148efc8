/* SPDX-License-Identifier: MIT */
/*
 * Finds the permanent modules, which can never be unloaded: the program, the preloaded libraries,
 * and their dependencies. Cached data about these modules never needs to be checked.
 *
 * A module is not permanent just because it is loaded when our constructor runs. An earlier
 * constructor may have called dlopen, or this library may itself have been dlopened.
 */
#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>

#include "common/base/compiler.h"
#include "common/base/string.h"
#include "stack/modules/loaded_module.h"

/* Further modules are treated as unloadable, which is correct but slower. */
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

/*
 * Returns the loader's base address. AT_BASE is 0 if the loader was run as a command ("ld.so
 * PROGRAM"), so prefer the address in r_debug, the loader's interface for debuggers.
 */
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
 * Returns how many modules were loaded at start-up. The loader lists those first, in the order in
 * which they were needed, and is itself among them. So every module up to the loader counts. A
 * later module counts if it is the next one that a counted module names in DT_NEEDED.
 */
static size_t count_start_up_modules(void)
{
	uintptr_t loader = loader_address(&modules[0]);
	size_t count = 1;

	if (modules[0].path[0])
		/*
		 * We were loaded by dlmopen. In such a namespace, even the first module can be
		 * unloaded.
		 */
		return 0;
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

/*
 * An insertion sort. qsort would allocate, and that allocation would be traced before the provider
 * can give it a stack.
 */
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

/*
 * This is a dl_iterate_phdr callback so that it runs under the loader's lock. No module can then be
 * unloaded while it is being read.
 */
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
	/*
	 * Even if they were dlopened, our libraries are permanent, because they are linked with -z
	 * nodelete. They also keep lttng-ust loaded.
	 */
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
