/* SPDX-License-Identifier: MIT */
#include <string.h>
#include <unistd.h>

#include "common/format/arm_runtime.h"
#include "common/format/tracer_library.h"
#include "tool/doctor/checks.h"
#include "tool/symbol/module_cache.h"
#include "tool/symbol/unwind_coverage.h"

static void check_unwind_tables(struct findings *findings, const char *path,
				const struct elf_info *info)
{
	const bool is_arm = info->machine == EM_ARM;

	if (is_arm && is_arm_runtime(path))
		return;
	if (lacks_unwind_entries(info)) {
		finding_problem(findings,
				"%s has no unwind tables for its code, so stacks may end there.",
				path);
		finding_cure(findings, "Compile it with %s.",
			     is_arm ? "-funwind-tables" : "-fasynchronous-unwind-tables");
	} else if (!is_arm && info->has_eh_frame && !info->has_eh_frame_table) {
		finding_problem(
			findings,
			"%s has no index to its unwind tables (.eh_frame_hdr), so stacks may end there.",
			path);
		finding_cure(findings, "Link it with -Wl,--eh-frame-hdr.");
	}
}

static bool has_separate_symbols(const struct elf_info *info)
{
	char *path = xformat("/usr/lib/debug/.build-id/%.2s/%s.debug", info->build_id,
			     *info->build_id ? info->build_id + 2 : "");
	bool exists = !access(path, R_OK);

	free(path);
	return exists;
}

static void check_symbols(struct findings *findings, const char *path, const struct elf_info *info)
{
	if (info->has_symtab || has_separate_symbols(info))
		return;
	if (info->mini_symbols) {
		finding_note(findings,
			     "%s names its functions (MiniDebugInfo). For lines, install its "
			     "debug package or set DEBUGINFOD_URLS.",
			     path);
	} else if (is_packaged_file(path)) {
		/* Every distribution strips its own files, which the user cannot be blamed for. */
		finding_note(findings,
			     "%s names only the functions that it exports. For the rest, "
			     "install its debug package or set DEBUGINFOD_URLS.",
			     path);
	} else if (info->has_debug_link) {
		finding_note(
			findings,
			"%s keeps its symbols in a debug file, which report must be able to find.",
			path);
	} else {
		finding_problem(findings,
				"%s is stripped of its symbols, so its frames have no names.",
				path);
		finding_cure(
			findings,
			"Build it with -g and do not strip it, or keep the symbols beside it with "
			"objcopy --only-keep-debug and --add-gnu-debuglink.");
	}
}

void check_module(struct findings *findings, const char *path, const struct elf_info *info)
{
	/* The tracer's own frames are left out of every stack. */
	if (tracer_library_of(path))
		return;
	check_unwind_tables(findings, path, info);
	check_symbols(findings, path, info);
}
