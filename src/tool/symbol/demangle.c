/*
 * Only libiberty's two callback demanglers are linked in. Their licences (the GPL with a linking
 * exception for C++, the LGPL for Rust) leave this program's own licence as it is.
 */
#include "tool/symbol/demangle.h"

#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#undef ARRAY_SIZE

#include "tool/util/vector.h"

typedef VECTOR(char) characters;

static void append(const char *text, size_t length, void *data)
{
	for (size_t i = 0; i < length; i++)
		vector_push((characters *) data, text[i]);
}

static char *without_suffix(const char *symbol)
{
	static const char *const suffixes[] = { ".constprop.", ".isra.",      ".part.", ".cold",
						".lto_priv.",  ".localalias", ".llvm.", "@" };
	char *name = xstrdup(symbol);

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		char *suffix = strstr(name, suffixes[i]);

		/* Rust spells "::" as "..". */
		if (suffix && suffix > name && suffix[-1] != '.')
			*suffix = '\0';
	}
	return name;
}

char *demangle(const char *symbol, bool with_signature)
{
	int options = DMGL_ANSI | (with_signature ? DMGL_PARAMS : 0);
	char *name = without_suffix(symbol);
	characters text = { 0 };
	/* Rust's older names are valid C++ names too, so Rust goes first. */
	bool is_demangled = rust_demangle_callback(name, options, append, &text);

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
