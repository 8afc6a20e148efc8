/* SPDX-License-Identifier: MIT */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include "protocol/control/exec_check.h"
#include "tool/doctor/checks.h"
#include "tool/record/coverage/obstacles.h"

static bool check_readable(struct findings *findings, const struct target *target)
{
	if (!target->error)
		return true;
	/* record stays silent: the shell may run the file, or it may be execute-only. */
	if (findings->as_warnings)
		return false;
	if (target->error == ENOEXEC) {
		finding_problem(findings, "%s is neither a program nor a script with a #! line.",
				target->path);
		finding_cure(findings, "Give doctor a program, or the directory of a trace.");
	} else {
		finding_problem(findings, "cannot read %s%s: %s.",
				target->is_script ? "the script's interpreter " : "", target->path,
				strerror(target->error));
		finding_cure(findings, "Check it: ls -l %s",
			     findings_quote(findings, target->path));
	}
	return false;
}

static void report_obstacle(struct findings *findings, const char *path, enum obstacle obstacle)
{
	finding_problem(findings, "%s %s.", path, obstacle_text(obstacle)->cause);
	finding_cure(findings, "%s", obstacle_text(obstacle)->cure);
}

/* Whether it gains rights depends on who runs it, so any such file is reported. */
static void check_privileges(struct findings *findings, const char *path)
{
	struct stat status;

	if (!stat(path, &status) && ((status.st_mode & S_ISUID) ||
				     ((status.st_mode & S_ISGID) && (status.st_mode & S_IXGRP)) ||
				     getxattr(path, "security.capability", NULL, 0) > 0))
		report_obstacle(findings, path, OBSTACLE_PRIVILEGED);
}

static bool check_preloadable(struct findings *findings, const struct target *target)
{
	const struct elf_info *info = &target->modules.items[0].info;
	const char *path = target->path;
	struct exec_check check;

	exec_check_file(&check, AT_FDCWD, path);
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
	} else if (check.obstacle == OBSTACLE_STATIC || check.obstacle == OBSTACLE_OTHER_LIBC) {
		report_obstacle(findings, path, check.obstacle);
	} else if (target->lacks_libraries) {
		finding_problem(findings, "the loader cannot find all the libraries of %s.", path);
		finding_cure(findings,
			     "See which, and add its directory to LD_LIBRARY_PATH: ldd %s",
			     findings_quote(findings, path));
	} else {
		return true;
	}
	return false;
}

static void check_allocator(struct findings *findings, const struct target *target,
			    unsigned sources)
{
	static const char *const sanitizers[] = { "__asan_init", "__hwasan_init", "__lsan_init",
						  "__msan_init", "__tsan_init" };
	const struct target_module *program = &target->modules.items[0];

	for (size_t i = 0; i < ARRAY_SIZE(sanitizers); i++) {
		if (module_has_symbol(program, sanitizers[i], false) ||
		    module_has_symbol(program, sanitizers[i], true)) {
			report_obstacle(findings, target->path, OBSTACLE_SANITIZER);
			return;
		}
	}
	if ((sources & SOURCE_HEAP) && module_has_symbol(program, "malloc", true))
		report_obstacle(findings, target->path, OBSTACLE_OWN_MALLOC);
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
	} else if (findings->problems || outcome->health.gaps.count) {
		finding_problem(findings, "the trace is empty.");
		finding_cure(findings, "See the warning above.");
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
			"nothing that the chosen sources record.");
		finding_cure(findings, "Choose other events.");
	}
}
