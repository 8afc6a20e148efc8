/* SPDX-License-Identifier: MIT */
#include "common/format/context_name.h"

#include <stddef.h>

#include "common/base/compiler.h"
#include "common/base/string.h"
#include "common/format/stack_text.h"

static const char *const forms[] = {
	[CONTEXT_FORM_USER] = "user",
	[CONTEXT_FORM_ID] = "id",
	[CONTEXT_FORM_NAMES] = "names",
	[CONTEXT_FORM_MODULES] = "modules",
};

static const char *const unwinders[] = {
	[CONTEXT_UNWINDER_AUTO] = "auto",
	[CONTEXT_UNWINDER_FP] = "fp",
	[CONTEXT_UNWINDER_LIBUNWIND] = "libunwind",
};

/*
 * Returns the index of the word that *text begins with, and advances *text past that word. Only
 * words[first] to words[count - 1] are tried. Returns -1 if none matches.
 */
static int take_word(const char **text, const char *const *words, int first, int count)
{
	for (int i = first; i < count; i++) {
		size_t length = 0;

		while (words[i][length] && words[i][length] == (*text)[length])
			length++;
		if (!words[i][length]) {
			*text += length;
			return i;
		}
	}
	return -1;
}

bool context_depth_parse(const char *text, unsigned *ret)
{
	const uint64_t depth = string_take_decimal(&text);

	if (*text || depth == 0 || depth > STACK_MAX_DEPTH)
		return false;
	*ret = depth;
	return true;
}

bool context_unwinder_parse(const char *text, enum context_unwinder *ret)
{
	int unwinder = take_word(&text, unwinders, 0, ARRAY_SIZE(unwinders));

	if (unwinder < 0 || *text)
		return false;
	*ret = unwinder;
	return true;
}

bool context_name_parse(const char *name, struct context_options *options)
{
	struct context_options parsed = *options;
	int form = take_word(&name, forms, 0, ARRAY_SIZE(forms));

	if (form < 0)
		return false;
	parsed.form = form;
	if (*name == '_') {
		const char *rest = name + 1;
		int unwinder =
			take_word(&rest, unwinders, CONTEXT_UNWINDER_FP, ARRAY_SIZE(unwinders));

		if (unwinder >= 0) {
			parsed.unwinder = unwinder;
			name = rest;
		}
	}
	if (*name && (*name != '_' || !context_depth_parse(name + 1, &parsed.depth)))
		return false;
	*options = parsed;
	return true;
}
