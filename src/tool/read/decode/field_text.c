/* SPDX-License-Identifier: MIT */
#include "tool/read/decode/field_text.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/format/context_name.h"
#include "common/format/counters_text.h"
#include "tool/base/util/strings.h"
#include "tool/read/decode/known_events.h"
#include "tool/read/files/trace_files.h"

void field_text_integer(struct field_visitor *visitor, const char *name, uint64_t value,
			struct integer_form form)
{
	char text[32];

	if (visitor->integer) {
		visitor->integer(visitor, name, value, form);
	} else if (form.is_hexadecimal) {
		snprintf(text, sizeof(text), "0x%" PRIx64, value & UINT64_MAX >> (64 - form.bits));
		visitor->word(visitor, name, text);
	} else {
		snprintf(text, sizeof(text), form.is_signed ? "%" PRId64 : "%" PRIu64, value);
		visitor->number(visitor, name, text);
	}
}

void field_text_label(struct field_visitor *visitor, const char *name, const char *label,
		      uint64_t value, bool is_signed)
{
	if (visitor->enumeration)
		visitor->enumeration(visitor, name, label, value, is_signed);
	else
		visitor->text(visitor, name, label);
}

/* With as few digits as give the same number back. */
void field_text_real(struct field_visitor *visitor, const char *name, double value, bool is_double)
{
	char text[32];

	if (visitor->real) {
		visitor->real(visitor, name, value);
		return;
	}
	for (int digits = 6; digits <= 17; digits++) {
		snprintf(text, sizeof(text), "%.*g", digits, value);
		if ((is_double ? strtod(text, NULL) : strtof(text, NULL)) == value)
			break;
	}
	(isfinite(value) ? visitor->number : visitor->word)(visitor, name, text);
}

static bool is_hidden_context(enum field_set set, const char *name)
{
	if (!strcmp(name, CONTEXT_FIELD_PREFIX COUNTERS_CONTEXT) ||
	    !strcmp(name, CONTEXT_PREFIX COUNTERS_CONTEXT))
		return false;
	if (*name == '_' || *name == '$')
		return string_starts_with(name, CONTEXT_FIELD_PREFIX) ||
		       string_starts_with(name, CONTEXT_PREFIX) ||
		       !fnmatch("@([_$]app[_.]*_tag|_*_length)", name, FNM_EXTMATCH);
	for (const struct known_context *known = known_contexts; known->field; known++) {
		if (!strcmp(name, known->field))
			return known->role == ROLE_KERNEL_STACK || set == FIELDS_OF_OTHER_CONTEXT;
	}
	return !strcmp(name, EXPORT_STACK_CONTEXT);
}

bool field_text_is_hidden(const struct field_visitor *visitor, enum field_set set, const char *name)
{
	if (set != FIELDS_OF_PAYLOAD)
		return is_hidden_context(set, name);
	return *name == '_' && !visitor->enumeration && !fnmatch("_*_length", name, 0);
}
