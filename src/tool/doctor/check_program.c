#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include "tool/doctor/checks.h"

static bool check_readable(struct findings *findings, const struct target *target)
{
	if (!target->error)
		return true;
	/* The shell runs such a file, and one that may only be executed still runs. */
	if (findings->as_warnings)
		return false;
	if (target->error == ENOEXEC) {
		finding_problem(findings, "%s is neither a program nor a script with a #! line.",
				target->path);
		finding_cure(findings, "Give doctor a program, or the folder of a trace.");
	} else {
		finding_problem(findings, "cannot read %s%s: %s.",
				target->is_script ? "the script's interpreter " : "", target->path,
				strerror(target->error));
		finding_cure(findings, "Check it: ls -l %s",
			     findings_quote(findings, target->path));
	}
	return false;
}

static void check_privileges(struct findings *findings, const char *path)
{
	struct stat status;
	const char *reason = NULL;

	if (stat(path, &status))
		return;
	if (status.st_mode & S_ISUID)
		reason = "is setuid";
	else if ((status.st_mode & S_ISGID) && (status.st_mode & S_IXGRP))
		reason = "is setgid";
	else if (getxattr(path, "security.capability", NULL, 0) > 0)
		reason = "has file capabilities";
	if (!reason)
		return;
	finding_problem(findings,
			"%s %s, and the loader ignores LD_PRELOAD for a program that gains rights.",
			path, reason);
	finding_cure(findings,
		     "Record a plain copy, as the user it needs to be: install -m 755 %s ./copy",
		     findings_quote(findings, path));
}

static bool check_preloadable(struct findings *findings, const struct target *target)
{
	const struct elf_info *info = &target->modules.items[0].info;
	const char *path = target->path;

	if (info->is_go) {
		finding_problem(
			findings,
			"%s is a Go program. Go has its own heap and its own stacks, so at most "
			"its C code is recorded.",
			path);
		finding_cure(findings, "Use Go's own profiler: go tool pprof");
	} else if (target->is_foreign && info->bits != 8 * sizeof(void *)) {
		finding_problem(findings,
				"%s is a %u-bit program, which cannot load our %zu-bit libraries.",
				path, info->bits, 8 * sizeof(void *));
		finding_cure(findings, "Build it for %zu bits, as with gcc -m%zu.",
			     8 * sizeof(void *), 8 * sizeof(void *));
	} else if (target->is_foreign) {
		finding_problem(findings, "%s is for another kind of processor.", path);
		finding_cure(
			findings,
			"Record it on its own machine, and read the trace here with --sysroot.");
	} else if (info->is_static) {
		finding_problem(findings,
				"%s is statically linked, so no library can be preloaded into it.",
				path);
		finding_cure(findings, "Link it without -static.");
	} else if (target->lacks_libraries) {
		finding_problem(findings, "the loader cannot find all the libraries of %s.", path);
		finding_cure(findings, "See which, and add its folder to LD_LIBRARY_PATH: ldd %s",
			     findings_quote(findings, path));
	} else {
		return true;
	}
	return false;
}

static void check_allocator(struct findings *findings, const struct target *target,
			    unsigned sources)
{
	const struct target_module *program = &target->modules.items[0];

	if (module_has_symbol(program, "__asan_init", false)) {
		finding_problem(
			findings,
			"%s uses AddressSanitizer, which refuses to start after another preload.",
			target->path);
		finding_cure(findings, "Build it without -fsanitize=address.");
	} else if ((sources & SOURCE_HEAP) && module_has_symbol(program, "malloc", true)) {
		finding_problem(
			findings,
			"%s has its own built-in malloc, so the libc wrapper sees nothing of its heap.",
			target->path);
		finding_cure(findings,
			     "Link the allocator as a shared library, or report its blocks through "
			     "<lttng/ust-callstack.h> (man 3 lttng-ust-callstack).");
	}
}

static void check_instrumentation(struct findings *findings, const struct target *target)
{
	static const char hook[] = "__cyg_profile_func_enter";

	if (module_has_symbol(&target->modules.items[0], hook, true)) {
		finding_problem(findings, "%s defines %s itself, which hides LTTng's.",
				target->path, hook);
		finding_cure(findings, "Build it without that definition.");
		return;
	}
	vector_for_each(module, &target->modules) {
		if (module_has_symbol(module, hook, false))
			return;
	}
	finding_problem(
		findings,
		"%s was built without -finstrument-functions, so --functions has nothing to record.",
		target->path);
	finding_cure(findings, "Compile it with -finstrument-functions.");
}

void check_program(struct findings *findings, const struct target *target, unsigned sources)
{
	unsigned problems_before = findings->problems;

	if (!check_readable(findings, target))
		return;
	if (target->is_script)
		finding_note(findings,
			     "this is a script, so its interpreter %s is what is checked.",
			     target->path);
	check_privileges(findings, target->path);
	if (!check_preloadable(findings, target))
		return;
	check_allocator(findings, target, sources);
	/* What a script goes on to run is unknown. */
	if ((sources & SOURCE_FUNCTIONS) && !target->is_script)
		check_instrumentation(findings, target);
	vector_for_each(module, &target->modules)
		check_module(findings, module->path, &module->info);
	if (findings->problems == problems_before)
		finding_ok(findings, "%s can be recorded, and its stacks followed.", target->path);
}

void explain_empty_recording(struct findings *findings, const struct request *request,
			     const struct outcome *outcome)
{
	if (outcome->daemon_error) {
		finding_problem(findings, "the trace is empty, and LTTng's daemon said: %s",
				outcome->daemon_error);
		finding_cure(findings, "Check the installation: lttng-callstack doctor");
	} else if (findings->problems) {
		finding_problem(findings, "the trace is empty.");
		finding_cure(findings, "See the warning from before the program started.");
	} else if (!outcome->registered) {
		finding_problem(findings,
				"the trace is empty, because no process loaded the tracer.");
		finding_cure(findings, "Check the installation: lttng-callstack doctor");
	} else if (request->filter) {
		finding_problem(findings,
				"the trace is empty, because no event passed the filter. "
				"An event that lacks one of the filter's fields fails it.");
		finding_cure(findings,
			     "Record without --filter and --under, to see what there is.");
	} else if (!request->sources) {
		finding_problem(findings,
				"the trace is empty, because no event that matches -e was fired.");
		finding_cure(findings,
			     "Names are PROVIDER:EVENT. To see what there is, record with -e '*'.");
	} else {
		finding_problem(
			findings,
			"the trace is empty: the program ran with the tracer loaded, and did "
			"nothing of the kind that was chosen.");
		finding_cure(findings,
			     "Choose other events. If it starts the real program with a cleared "
			     "environment, as sudo and env -i do, record that program directly.");
	}
}
