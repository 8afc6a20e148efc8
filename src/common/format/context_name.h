/* SPDX-License-Identifier: MIT */
/*
 * Parses the name of a context. The part after "$app.callstack:" is FORM[_fp|_libunwind][_DEPTH].
 * For example, "names_fp_16" selects function names, unwinding by frame pointers, and at most 16
 * frames.
 */
#ifndef COMMON_FORMAT_CONTEXT_NAME_H
#define COMMON_FORMAT_CONTEXT_NAME_H

#include <stdbool.h>

#define CONTEXT_PROVIDER "$app.callstack"
#define CONTEXT_PREFIX CONTEXT_PROVIDER ":"
/* The same prefix as babeltrace2 shows it. */
#define CONTEXT_FIELD_PREFIX "_app_callstack_"
#define CONTEXT_VALID_NAMES \
	"user, id, names or modules, then optionally _fp or _libunwind, then optionally _1 to _1024"

/* What is recorded for a stack: addresses, an id, function names, or offsets in modules. */
enum context_form {
	CONTEXT_FORM_USER,
	CONTEXT_FORM_ID,
	CONTEXT_FORM_NAMES,
	CONTEXT_FORM_MODULES,
};

enum context_unwinder {
	CONTEXT_UNWINDER_AUTO,
	CONTEXT_UNWINDER_FP,
	CONTEXT_UNWINDER_LIBUNWIND,
};

struct context_options {
	enum context_form form;
	enum context_unwinder unwinder;
	unsigned depth;
};

/*
 * Sets the options that the name specifies, and leaves the others as they are. If the name is not
 * valid, returns false and changes nothing.
 */
bool context_name_parse(const char *name, struct context_options *options);

/* Accepts "auto", "fp" or "libunwind". */
bool context_unwinder_parse(const char *text, enum context_unwinder *ret);

/* Accepts a decimal number from 1 to STACK_MAX_DEPTH. */
bool context_depth_parse(const char *text, unsigned *ret);

#endif
