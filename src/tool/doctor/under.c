/* SPDX-License-Identifier: MIT */
#include "tool/doctor/under.h"

#include <string.h>

#include "tool/base/util/message.h"
#include "tool/record/plan/stack_filter.h"

enum {
	/* LTTng takes filters of up to 64 KiB. */
	MAX_FILTER_LENGTH = 48 * 1024
};

char *under_function(struct findings *findings, const struct target *target, const char *function,
		     const char *unwinder)
{
	string_list symbols = target_find_function(target, function);
	char *filter = filter_under_function(function, &symbols, unwinder);

	if (!filter)
		message_fatal("%s has no function '%s'. Spell it as 'nm -C' does.", target->path,
			      function);
	if (strlen(filter) > MAX_FILTER_LENGTH)
		message_fatal("'%s' stands for %zu functions, too many for one filter. "
			      "Add its template arguments, or name one of its callers.",
			      function, symbols.count);
	if (!symbols.count) {
		finding_problem(
			findings,
			"%s and its libraries have no symbol for '%s'. Unless a dlopened library "
			"or another program has, nothing will match.",
			target->path, function);
		finding_cure(findings,
			     "If it was inlined, name its caller, or mark it "
			     "__attribute__((noinline)). Give a C++ name with its namespaces.");
	}
	strings_deinit(&symbols);
	return filter;
}

char *under_library(struct findings *findings, const struct target *target, const char *library,
		    const char *unwinder)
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
