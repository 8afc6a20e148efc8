/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/heap/allocators.h"

#include <gnu/lib-names.h>
#include <string.h>
#include <unistd.h>

#include "common/format/tracer_library.h"
#include "recorder/hooks/heap/heap_hooks.h"
#include "recorder/output/output.h"
#include "recorder/output/write_gate.h"
#include "recorder/rebind/known_modules.h"
#include "stack/modules/loader_counts.h"

enum {
	/*
	 * If a library's ELF header is mapped at its address 0, its symbol table lies this close.
	 */
	HEADER_REACH = 1 << 16
};

/* glibc's r_debug_extended, which it has had since 2.35. */
struct loader_namespace {
	struct r_debug base;
	struct loader_namespace *next;
};

static const struct loader_namespace *first_namespace;
static unsigned long long modules_seen;

static bool is_hook(const struct dynamic_module *module, const ElfW(Sym) * symbol)
{
	return dynamic_module_holds(&known_modules.own,
				    (void *) (module->loaded.bias + symbol->st_value));
}

static bool is_unhooked_allocator(const struct dynamic_module *module)
{
	for (const char *const *mark = allocator_marks; *mark; mark++) {
		const ElfW(Sym) *symbol = dynamic_next_function(module, *mark, NULL);

		if (symbol)
			return !is_hook(module, symbol);
	}
	return false;
}

static void hook_function(struct dynamic_module *module, const struct entry_point *entry,
			  const char *name)
{
	for (ElfW(Sym) *symbol = NULL; (symbol = dynamic_next_function(module, name, symbol));) {
		/* In libc, only the sized frees call another of the functions that we hook. */
		bool calls_itself =
			strcmp(dynamic_name(module), LIBC_SO) != 0 || strstr(name, "_sized");
		void *hook = is_hook(module, symbol)
				     ? NULL
				     : heap_hook_for(entry, rebind_address_of(module, symbol),
						     module, calls_itself);

		if (hook)
			rebind_definition(module, symbol, hook);
		if (!is_hook(module, symbol))
			recording_link_report(OBSTACLE_CANNOT_REBIND);
	}
}

typedef void name_visitor(struct dynamic_module *module, const struct entry_point *entry,
			  const char *name);

static void visit_entry_points(struct dynamic_module *module, name_visitor *visit)
{
	bool is_libc = !strcmp(dynamic_name(module), LIBC_SO);

	for (const struct entry_point *entry = entry_points; entry->names; entry++) {
		for (const char *rest = entry->names; *rest && !(is_libc && entry->is_extension);) {
			size_t length = strcspn(rest, " ");
			char name[64];

			*(char *) mempcpy(name, rest, length) = '\0';
			visit(module, entry, name);
			rest += length + !!rest[length];
		}
	}
}

/* LTTng's libc wrapper would fire the same tracepoints as our hooks, so calls must bypass it. */
static bool is_passed_over(const struct dynamic_module *module)
{
	return output_fires_tracepoints && !strcmp(dynamic_name(module), LIBC_WRAPPER);
}

struct next_search {
	const struct dynamic_module *after;
	const char *name;
	void *found;
};

static void look_for_next(struct dynamic_module *module, void *data)
{
	struct next_search *search = data;
	const ElfW(Sym) *symbol = dynamic_next_function(module, search->name, NULL);

	if (!search->after && !search->found && symbol)
		search->found = rebind_address_of(module, symbol);
	if (search->after && search->after->loaded.start == module->loaded.start)
		search->after = NULL;
}

static void lead_past(struct dynamic_module *module, const struct entry_point *entry,
		      const char *name)
{
	ElfW(Sym) *symbol = dynamic_next_function(module, name, NULL);
	struct next_search search = { module, name, NULL };

	(void) entry;
	if (symbol)
		dynamic_modules_visit(look_for_next, &search);
	if (search.found)
		rebind_definition(module, symbol, search.found);
}

static void consider_wrapper(struct dynamic_module *module, void *unused)
{
	(void) unused;
	if (is_passed_over(module))
		visit_entry_points(module, lead_past);
}

static void lead_slot_past(struct dynamic_module *loader, const ElfW(Sym) * symbol, uintptr_t *slot,
			   const void *wrapper)
{
	struct next_search search = { wrapper, "free", NULL };

	if (strcmp(loader->strings + symbol->st_name, search.name) != 0 ||
	    !dynamic_module_holds(wrapper, (void *) *slot))
		return;
	dynamic_modules_visit(look_for_next, &search);
	if (search.found && dynamic_module_unprotect(loader, slot))
		*slot = (uintptr_t) search.found;
}

static void lead_loader_past(struct dynamic_module *module, void *unused)
{
	(void) unused;
	if (!strcmp(dynamic_name(module), LIBC_WRAPPER))
		dynamic_references_visit(&known_modules.loader, lead_slot_past, module);
}

void allocators_lead_loader_past_wrapper(void)
{
	/* From glibc 2.32 on, the loader has no reference to free. */
	if (__GLIBC_PREREQ(2, 32) || !known_modules.ust.loaded.end)
		return;
	dynamic_modules_visit(lead_loader_past, NULL);
	dynamic_module_protect(&known_modules.loader);
}

/*
 * A malloc inside the executable is not hooked, because the program calls it directly. Recording
 * only the calls from its libraries would show false leaks.
 */
static void consider_at_start(struct dynamic_module *module, void *unused)
{
	(void) unused;
	if (module->loaded.start == known_modules.loader.loaded.start || is_passed_over(module) ||
	    !is_unhooked_allocator(module))
		return;
	if (module->loaded.start != known_modules.program.loaded.start)
		visit_entry_points(module, hook_function);
	else
		recording_link_report(OBSTACLE_OWN_MALLOC);
}

/*
 * dl_iterate_phdr lists only our own namespace, so this works from a link map. A link map has no
 * program headers, so they are found through the ELF header.
 */
static void consider_late(const struct link_map *map)
{
	const ElfW(Ehdr) *header = (const ElfW(Ehdr) *) map->l_addr;
	struct dynamic_module module;

	dynamic_module_init(&module, map->l_name, map->l_addr, map->l_ld);
	if (map->l_ld == known_modules.program.dynamic ||
	    map->l_ld == known_modules.loader.dynamic || !is_unhooked_allocator(&module))
		return;
	if (!header || (uintptr_t) module.symbols - map->l_addr > HEADER_REACH ||
	    memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) {
		recording_link_report(OBSTACLE_CANNOT_REBIND);
		return;
	}
	dynamic_module_set_headers(&module, (const ElfW(Phdr) *) (map->l_addr + header->e_phoff),
				   header->e_phnum);
	visit_entry_points(&module, hook_function);
	dynamic_module_protect(&module);
}

static const struct loader_namespace *next_namespace(const struct loader_namespace *namespace)
{
	return namespace->base.r_version >= 2 ? load_acquire(&namespace->next) : NULL;
}

/*
 * Checks the last count modules of a namespace, since the loader appends new modules to its list.
 */
static void consider_last(const struct link_map *map, unsigned long long count)
{
	while (count && map && map->l_next)
		map = map->l_next;
	for (; map && count; map = map->l_prev, count--)
		consider_late(map);
}

/* Runs under the lock that guards the loader's lists. */
static int consider_new_modules(struct dl_phdr_info *info, size_t size, void *unused)
{
	(void) size, (void) unused;
	for (const struct loader_namespace *each = first_namespace; each;
	     each = next_namespace(each))
		consider_last(each->base.r_map, info->dlpi_adds - modules_seen);
	for (size_t i = 1; i < loader_namespace_count(); i++)
		consider_last(loader_namespace_first(i), info->dlpi_adds - modules_seen);
	modules_seen = info->dlpi_adds;
	return 1;
}

static bool may_be_loading(void)
{
	for (const struct loader_namespace *each = first_namespace; each;
	     each = next_namespace(each)) {
		if (load_relaxed(&each->base.r_state) == RT_ADD)
			return true;
	}
	/* Before glibc 2.35, r_debug does not show the state of the other namespaces. */
	return loader_namespace_count() > 1 &&
	       load_relaxed(loader_counts.ever_loaded) != load_relaxed(&modules_seen);
}

/*
 * The loader calls malloc after it has mapped a library and before it binds anything to that
 * library, so this is the moment to hook a new allocator. A wrapper of dlopen would not do, since
 * the library search path depends on dlopen's caller.
 */
static void on_loader_allocation(void)
{
	if (may_be_loading() && !write_gate_is_stopped())
		dl_iterate_phdr(consider_new_modules, NULL);
}

void allocators_hook(void)
{
	const ElfW(Dyn) *debug = dynamic_entry(&known_modules.program, DT_DEBUG);

	/*
	 * Prefer DT_DEBUG: the program may have a copy of _r_debug, which the loader does not
	 * update.
	 */
	first_namespace = debug && debug->d_un.d_ptr ? (void *) debug->d_un.d_ptr : &_r_debug;
	heap_hooks_watch_loader(on_loader_allocation);
	dynamic_modules_visit(consider_at_start, NULL);
	if (output_fires_tracepoints)
		dynamic_modules_visit(consider_wrapper, NULL);
}
