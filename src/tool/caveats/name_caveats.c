/* The caveats about frames that could not be named. */
#include "tool/caveats/caveats.h"

void caveats_of_names(caveat_list *caveats, const struct stack_table *stacks)
{
	vector_for_each(item, &stacks->modules) {
		const struct module *module = *item;
		const char *path = *module->path ? module->path : module->name;

		if (module->trouble == MODULE_MISSING)
			caveats_add(
				caveats, "missing-module", DOUBT_NONE,
				"%s was not found, so its frames are shown as offsets. Point --sysroot or --symbols at a copy.",
				path);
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
		else if (module->trouble == MODULE_STRIPPED && module->role == MODULE_OF_PROGRAM)
			caveats_add(
				caveats, "missing-symbols", DOUBT_NONE,
				"%s is stripped, so some frames are shown as offsets%s%s.", path,
				module->debug_flaw ? ", and " : ". ",
				module->debug_flaw
					?: "Install its debug symbols, set DEBUGINFOD_URLS, or use --symbols");
		else if (module->debug_flaw)
			caveats_add(caveats, "unread-debug-info", DOUBT_NONE,
				    "Frames in %s may lack lines or inlined functions: %s.", path,
				    module->debug_flaw);
		if (module->server_failure)
			caveats_add(caveats, "debuginfod-failed", DOUBT_NONE,
				    "Frames may lack names or lines: the debuginfod servers %s.",
				    module->server_failure);
	}
}
