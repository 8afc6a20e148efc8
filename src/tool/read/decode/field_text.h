/* SPDX-License-Identifier: MIT */
/*
 * Passes a field's number to a visitor, as a value or as text. Both CTF readers use these
 * functions, so that they print numbers in the same way.
 */
#ifndef TOOL_READ_DECODE_FIELD_TEXT_H
#define TOOL_READ_DECODE_FIELD_TEXT_H

#include "tool/model/event.h"

/* This field is in a packet's context, which all the packet's events share. */
#define CPU_FIELD "cpu_id"

void field_text_integer(struct field_visitor *visitor, const char *name, uint64_t value,
			struct integer_form form);
void field_text_label(struct field_visitor *visitor, const char *name, const char *label,
		      uint64_t value, bool is_signed);
void field_text_real(struct field_visitor *visitor, const char *name, double value, bool is_double);

/*
 * Whether to skip a field. Users need not see our stack contexts, the length that LTTng adds before
 * each sequence, or the tag before each application context.
 */
bool field_text_is_hidden(const struct field_visitor *visitor, enum field_set set,
			  const char *name);

#endif
