/* SPDX-License-Identifier: MIT */
/* LTTng filters that pass an event only if its stack holds a given function or library. */
#ifndef TOOL_RECORD_PLAN_STACK_FILTER_H
#define TOOL_RECORD_PLAN_STACK_FILTER_H

#include "tool/base/util/strings.h"

/*
 * function is a name as in the source, such as "Parser::parse". symbols are its known symbols, for
 * those whose mangling cannot be derived from the name. unwinder is "", "_fp" or "_libunwind".
 * Returns NULL if there is nothing to look for. The caller frees the result.
 */
char *filter_under_function(const char *function, const string_list *symbols, const char *unwinder);

/* "libsqlite3.so.0", "libsqlite3" and "sqlite3" all mean libsqlite3.so.0.8.6. */
char *filter_under_library(const char *library, const char *unwinder);
bool library_has_name(const char *path, const char *library);

#endif
