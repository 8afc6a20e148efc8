/* SPDX-License-Identifier: MIT */
/* The caveats about frames that could not be named. */
#include "tool/analyse/caveats/caveats.h"

enum {
	MODULES_NAMED = 5
};

/* One warning names them all. Frees the list. */
static void add_for_all(caveat_list *caveats, const char *code, string_list *paths,
			const char *of_one, const char *of_several)
{
	string_list first = { paths->items, MIN(paths->count, MODULES_NAMED), 0 };
	char *names = strings_join(&first, ", ");

	if (paths->count > first.count)
		caveats_add(caveats, code, DOUBT_NONE, "%s and %zu more %s", names,
			    paths->count - first.count, of_several);
	else if (paths->count)
		caveats_add(caveats, code, DOUBT_NONE, "%s %s", names,
			    paths->count > 1 ? of_several : of_one);
	free(names);
	strings_deinit(paths);
}

void caveats_of_names(caveat_list *caveats, const struct stack_table *stacks,
		      const module_set *shown)
{
	string_list missing = { 0 }, stripped = { 0 };

	vector_for_each(item, &stacks->modules) {
		const struct module *module = *item;
		const char *path = *module->path ? module->path : module->name;
		bool is_stripped =
			module->trouble == MODULE_STRIPPED && module->role == MODULE_OF_PROGRAM;

		if (module->server_failure)
			caveats_add(caveats, "debuginfod-failed", DOUBT_NONE,
				    "Frames may lack names or lines: the debuginfod servers %s.",
				    module->server_failure);
		if (shown && (module->number >= shown->count || !shown->items[module->number]))
			continue;
		if (module->trouble == MODULE_MISSING)
			strings_add_unique(&missing, "%s", path);
		else if (module->trouble == MODULE_OTHER_BUILD)
			caveats_add(
				caveats, "other-build", DOUBT_NONE,
				"%s is not the recorded file (build ID %s), so its frames are shown as offsets. Point --symbols at a copy of that build.",
				path,
				module->build_id && *module->build_id ? module->build_id : "none");
		else if (module->trouble == MODULE_MODIFIED)
			caveats_add(
				caveats, "other-build", DOUBT_NONE,
				"%s changed after the recording, and no build ID was recorded, so its frames are shown as offsets. Point --symbols at a copy of that build.",
				path);
		else if (is_stripped && module->debug_flaw)
			caveats_add(caveats, "missing-symbols", DOUBT_NONE,
				    "%s is stripped, so some frames are shown as offsets, and %s.",
				    path, module->debug_flaw);
		else if (is_stripped)
			strings_add_unique(&stripped, "%s", path);
		else if (module->debug_flaw)
			caveats_add(caveats, "unread-debug-info", DOUBT_NONE,
				    "Frames in %s may lack lines or inlined functions: %s.", path,
				    module->debug_flaw);
	}
	add_for_all(
		caveats, "missing-module", &missing,
		"was not found, so its frames are shown as offsets. Point --sysroot or --symbols at a copy.",
		"were not found, so their frames are shown as offsets. Point --sysroot or --symbols at copies.");
	add_for_all(
		caveats, "missing-symbols", &stripped,
		"is stripped, so some frames are shown as offsets. Install its debug symbols, set DEBUGINFOD_URLS, or use --symbols.",
		"are stripped, so some frames are shown as offsets. Install their debug symbols, set DEBUGINFOD_URLS, or use --symbols.");
}
