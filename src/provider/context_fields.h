/* SPDX-License-Identifier: MIT */
/*
 * lttng-ust passes each callback a field, whose name (such as "$app.callstack:id_16") selects the
 * options. Each workspace caches the parsed options by the field's address, so that a name is not
 * parsed again for every event.
 */
#ifndef PROVIDER_CONTEXT_FIELDS_H
#define PROVIDER_CONTEXT_FIELDS_H

#include "provider/thread_state.h"

enum field_error {
	FIELD_IS_VALID,
	FIELD_IS_NOT_OURS,
	FIELD_HAS_BAD_NAME,
	FIELD_LACKS_LIBUNWIND,
	FIELD_IS_COUNTERS, /* this is no error, but it too has no stack */
};

/* Parses the field's name and caches the result. This is the slow path of field_find. */
struct known_field *field_learn(struct workspace *workspace, const struct ust_field *field);

static inline struct known_field *field_find(struct workspace *workspace,
					     const struct ust_field *field)
{
	for (int i = 0; i < KNOWN_FIELDS; i++) {
		if (likely(workspace->known_fields[i].field == field))
			return &workspace->known_fields[i];
	}
	return field_learn(workspace, field);
}

/* Returns the message to record in place of a stack, or NULL to record no value. */
const char *field_error_text(enum field_error error);

#endif
