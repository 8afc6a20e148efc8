/* SPDX-License-Identifier: MIT */
#include "tool/analyse/select/selection.h"

#include <string.h>

void selection_deinit(struct selection *selection)
{
	vector_for_each(test, &selection->field_tests)
		field_test_deinit(test);
	vector_deinit(&selection->field_tests);
	vector_deinit(&selection->labels);
	vector_deinit(&selection->events);
	vector_deinit(&selection->focus);
	vector_deinit(&selection->ignore);
	vector_deinit(&selection->heaps);
	vector_deinit(&selection->thread_names);
	vector_deinit(&selection->pids);
	vector_deinit(&selection->tids);
}

bool id_list_holds(const id_list *ids, int64_t id)
{
	vector_for_each(listed, ids) {
		if (*listed == id)
			return true;
	}
	return !ids->count;
}

bool event_name_matches(const char *pattern, const char *name)
{
	const char *colon = strchr(name, ':');

	return pattern &&
	       (pattern_matches(pattern, name) || (colon && pattern_matches(pattern, colon + 1)));
}
