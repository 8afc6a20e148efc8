/* SPDX-License-Identifier: MIT */
/* What each context's name asks for, parsed once for each thread. */
#ifndef PROVIDER_CONTEXT_FIELDS_H
#define PROVIDER_CONTEXT_FIELDS_H

#include "provider/thread_state.h"

enum field_error {
	FIELD_IS_VALID,
	FIELD_IS_NOT_OURS,
	FIELD_HAS_BAD_NAME,
	FIELD_LACKS_LIBUNWIND,
};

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

/* What to record in place of a stack. NULL for no value at all. */
const char *field_error_text(enum field_error error);

#endif
