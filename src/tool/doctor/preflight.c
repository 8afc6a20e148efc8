/* SPDX-License-Identifier: MIT */
#include "tool/doctor/preflight.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/base/system/proc_files.h"
#include "tool/base/util/message.h"
#include "tool/doctor/checks.h"
#include "tool/record/attach/admission.h"
#include "tool/record/plan/stack_filter.h"
#include "tool/record/run/program.h"

enum {
	/* LTTng accepts filters of up to 64 KiB. */
	MAX_FILTER_LENGTH = 48 * 1024,
	READING_MILLISECONDS = 60 * 1000,
};

/* Prints an error and returns NULL if no filter can be made. */
static char *under_function(struct findings *findings, const struct target *target,
			    const char *function, const char *unwinder)
{
	string_list symbols = target_find_function(target, function);
	char *filter = filter_under_function(function, &symbols, unwinder);

	if (!filter) {
		message_error("%s has no function '%s'. Spell it as 'nm -C' does.", target->path,
			      function);
	} else if (strlen(filter) > MAX_FILTER_LENGTH) {
		message_error("'%s' stands for %zu functions, too many for one filter. "
			      "Add its template arguments, or name one of its callers.",
			      function, symbols.count);
		free(filter);
		filter = NULL;
	} else if (!symbols.count) {
		finding_problem(
			findings,
			"%s and its libraries have no symbol for '%s'. Unless a dlopened library "
			"or another program has that symbol, nothing will match.",
			target->path, function);
		finding_cure(findings,
			     "If it was inlined, name its caller, or mark it "
			     "__attribute__((noinline)). Give a C++ name with its namespaces.");
	}
	strings_deinit(&symbols);
	return filter;
}

static char *under_library(struct findings *findings, const struct target *target,
			   const char *library, const char *unwinder)
{
	bool is_loaded = false;

	vector_for_each(module, &target->modules)
		is_loaded |= library_has_name(module->path, library);
	if (!is_loaded) {
		finding_problem(
			findings,
			"%s does not start with a library named '%s'. Unless it is dlopened or "
			"another program has it, nothing will match.",
			target->path, library);
		finding_cure(findings, "See its libraries: ldd %s",
			     findings_quote(findings, target->path));
	}
	return filter_under_library(library, unwinder);
}

/* An event must pass every --filter, and any one --under. Returns NULL after an error. */
static char *make_filter(struct findings *findings, const struct target *target,
			 const struct request *request)
{
	string_list all_of = { 0 }, any_of = { 0 };
	char *filter;

	vector_for_each(function, &request->under_functions) {
		char *test = under_function(findings, target, *function, request->unwinder);

		if (!test) {
			strings_deinit(&any_of);
			return NULL;
		}
		vector_push(&any_of, test);
	}
	vector_for_each(library, &request->under_libraries)
		vector_push(&any_of, under_library(findings, target, *library, request->unwinder));
	vector_for_each(condition, &request->conditions)
		strings_add_unique(&all_of, "(%s)", *condition);
	/* The tests of the stack go last, since they are the slow ones. */
	if (any_of.count) {
		char *under = strings_join(&any_of, " || ");

		strings_add_unique(&all_of, "(%s)", under);
		free(under);
	}
	filter = strings_join(&all_of, " && ");
	strings_deinit(&any_of);
	strings_deinit(&all_of);
	return filter;
}

struct filter_job {
	const struct request *request;
	const char *program;
};

/* Writes nothing on failure. */
static void write_filter(FILE *out, const void *data)
{
	const struct filter_job *job = data;
	struct findings findings = { .as_warnings = true };
	struct target target = { 0 };
	char *filter;

	if (job->request->under_functions.count || job->request->under_libraries.count)
		target_init(&target, job->program);
	filter = make_filter(&findings, &target, job->request);
	fputs(filter ?: "", out);
	free(filter);
}

/* The program's files belong to its user, so they are parsed with that user's rights. */
static bool set_filter_for_process(struct request *request, pid_t pid)
{
	/* The real path is better, if there still is one, since $ORIGIN may lead to libraries. */
	const struct proc_text link = proc_path(pid, "exe");
	char *program = realpath(link.text, NULL) ?: xstrdup(link.text);
	size_t size = 0;

	request->filter =
		identity_run(getuid() ? identity_own() : proc_identity(pid), write_filter,
			     &(struct filter_job){ request, program }, READING_MILLISECONDS, &size);
	if (!size)
		message_error("cannot make the filter for %s.", program);
	free(program);
	return size;
}

static int check_processes(struct request *request)
{
	vector_for_each(pid, &request->pids) {
		if (!admission_require_rights(*pid))
			return STATUS_OWN_FAILURE;
	}
	if (request_has_filter(request) && !set_filter_for_process(request, request->pids.items[0]))
		return STATUS_OWN_FAILURE;
	return 0;
}

static int check_command(struct findings *findings, struct request *request)
{
	char *program = path_find_program(request->command[0]);
	struct target target;

	if (!program && !request->prints_script)
		return program_refuse(request->command[0], errno);
	target_init(&target, program ?: request->command[0]);
	check_program(findings, &target, request->sources);
	if (request_has_filter(request))
		request->filter = make_filter(findings, &target, request);
	target_deinit(&target);
	free(program);
	return request_has_filter(request) && !request->filter ? STATUS_OWN_FAILURE : 0;
}

int preflight_run(struct findings *findings, struct request *request)
{
	return request->pids.count ? check_processes(request) : check_command(findings, request);
}
