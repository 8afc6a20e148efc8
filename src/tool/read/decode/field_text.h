/* SPDX-License-Identifier: MIT */
/* Spells the numbers of a payload for a visitor, alike for either reader. */
#ifndef TOOL_READ_DECODE_FIELD_TEXT_H
#define TOOL_READ_DECODE_FIELD_TEXT_H

#include "tool/model/event.h"

/* It is in the context of a packet, which all its events share. */
#define CPU_FIELD "cpu_id"

void field_text_integer(struct field_visitor *visitor, const char *name, uint64_t value,
			struct integer_form form);
void field_text_label(struct field_visitor *visitor, const char *name, const char *label,
		      uint64_t value, bool is_signed);
void field_text_real(struct field_visitor *visitor, const char *name, double value, bool is_double);

/* LTTng adds a length before each sequence, and a tag before each application's context. */
bool field_text_is_hidden(const struct field_visitor *visitor, enum field_set set,
			  const char *name);

#endif
