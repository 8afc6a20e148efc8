/* SPDX-License-Identifier: MIT */
#include "provider/context_fields.h"

#include "common/base/string.h"
#include "common/format/counters_text.h"
#include "provider/settings.h"
#include "stack/unwind/libunwind.h"

static enum field_error parse(const struct ust_field *field, struct context_options *options)
{
	/* lttng-ust matches providers by prefix, so this can be a field of "$app.callstack2". */
	const char *name = field->struct_size >= sizeof(*field)
				   ? string_after(field->name, CONTEXT_PREFIX)
				   : NULL;

	*options = settings.defaults;
	if (!name)
		return FIELD_IS_NOT_OURS;
	if (string_after(name, COUNTERS_CONTEXT) && !name[sizeof(COUNTERS_CONTEXT) - 1])
		return FIELD_IS_COUNTERS;
	if (!context_name_parse(name, options))
		return FIELD_HAS_BAD_NAME;
	if ((!NATIVE_WALKER || options->unwinder == CONTEXT_UNWINDER_LIBUNWIND) &&
	    libunwind_is_missing())
		return FIELD_LACKS_LIBUNWIND;
	return FIELD_IS_VALID;
}

struct known_field *field_learn(struct workspace *workspace, const struct ust_field *field)
{
	struct known_field *known =
		&workspace->known_fields[workspace->next_known_field++ % KNOWN_FIELDS];

	known->error = parse(field, &known->options);
	known->is_introduced = false;
	known->field = field;
	return known;
}

const char *field_error_text(enum field_error error)
{
	if (error == FIELD_HAS_BAD_NAME)
		return STACK_ERROR_PREFIX "unknown context name; valid: " CONTEXT_VALID_NAMES;
	if (error == FIELD_LACKS_LIBUNWIND)
		return STACK_ERROR_PREFIX
			"libunwind.so.8 could not be loaded; install the package libunwind8";
	return NULL;
}
