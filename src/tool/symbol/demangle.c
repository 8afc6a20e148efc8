/* SPDX-License-Identifier: MIT */
/*
 * Only libiberty's two callback demanglers are linked in. Their licences (the GPL with a linking
 * exception for C++, the LGPL for Rust) leave this program's own licence as it is.
 */
#include "tool/symbol/demangle.h"

#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#undef ARRAY_SIZE

#include "tool/base/util/vector.h"

typedef VECTOR(char) characters;

static void append(const char *text, size_t length, void *data)
{
	for (size_t i = 0; i < length; i++)
		vector_push((characters *) data, text[i]);
}

static char *without_suffix(const char *symbol)
{
	static const char *const suffixes[] = { ".constprop.", ".isra.",      ".part.", ".cold",
						".lto_priv.",  ".localalias", ".llvm.", ".warm",
						".org.",       ".__uniq.",    "@" };
	char *name = xstrdup(symbol);

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		char *suffix = strstr(name, suffixes[i]);

		/* Rust spells "::" as "..". */
		if (suffix && suffix > name && suffix[-1] != '.')
			*suffix = '\0';
	}
	return name;
}

#define FORTRAN_INFIX "_MOD_"

/* gfortran writes __module_MOD_procedure, where both names are in lower case. */
static const char *find_fortran_infix(const char *symbol)
{
	const char *infix = strncmp(symbol, "__", 2) != 0
				    ? NULL
				    : strpbrk(symbol, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");

	return infix && infix > symbol + 3 &&
			       !strncmp(infix - 1, FORTRAN_INFIX, strlen(FORTRAN_INFIX))
		       ? infix - 1
		       : NULL;
}

bool is_mangled(const char *symbol)
{
	return !strncmp(symbol, "_Z", 2) || !strncmp(symbol, "_R", 2) || find_fortran_infix(symbol);
}

char *demangle(const char *symbol, bool with_signature)
{
	int options = DMGL_ANSI | (with_signature ? DMGL_PARAMS : 0);
	char *name = without_suffix(symbol);
	characters text = { 0 };
	const char *infix = find_fortran_infix(name);
	bool is_demangled;

	if (infix) {
		char *scoped = xformat("%.*s::%s", (int) (infix - name - 2), name + 2,
				       infix + strlen(FORTRAN_INFIX));

		free(name);
		return scoped;
	}
	/* Rust's older names are valid C++ names too, so Rust goes first. */
	is_demangled = rust_demangle_callback(name, options, append, &text);
	if (!is_demangled) {
		text.count = 0;
		is_demangled = cplus_demangle_v3_callback(name, options, append, &text);
	}
	if (!is_demangled) {
		vector_deinit(&text);
		return name;
	}
	free(name);
	vector_push(&text, '\0');
	return text.items;
}
