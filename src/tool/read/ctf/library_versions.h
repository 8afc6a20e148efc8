/* SPDX-License-Identifier: MIT */
/* Hides the differences between libbabeltrace2 2.0 and 2.1. */
#ifndef TOOL_READ_CTF_LIBRARY_VERSIONS_H
#define TOOL_READ_CTF_LIBRARY_VERSIONS_H

#include <babeltrace2/babeltrace.h>

#include "tool/read/decode/source_event.h"

/* For an empty string, 2.0 gives the text that an earlier event had there. */
static inline const char *string_text(const bt_field *string)
{
	return bt_field_string_get_length(string) ? bt_field_string_get_value(string) : "";
}

#ifdef BABELTRACE_READS_CTF2

/* At protocol 0, a blob makes the library abort. */
#define MESSAGE_PROTOCOL 1

static inline bool is_blob(const bt_field_class *class)
{
	return bt_field_class_type_is(bt_field_class_get_type(class), BT_FIELD_CLASS_TYPE_BLOB);
}

static inline struct plain_value blob_bytes(const bt_field *blob)
{
	return (struct plain_value){ bt_field_blob_get_length(blob),
				     bt_field_blob_get_data_const(blob) ?: (const uint8_t *) "" };
}

#else

#define MESSAGE_PROTOCOL 0

static inline bool is_blob(const bt_field_class *class)
{
	(void) class;
	return false;
}

static inline struct plain_value blob_bytes(const bt_field *blob)
{
	(void) blob;
	return (struct plain_value){ 0, "" };
}

#endif

#endif
