/* SPDX-License-Identifier: MIT */
#include "tool/record/plan/stack_filter.h"

#include <ctype.h>
#include <string.h>

#include "common/format/context_name.h"
#include "common/format/name_escape.h"
#include "common/format/stack_text.h"
#include "tool/base/system/path.h"

/* The name as the provider writes it, and with no star that a filter would take for a wildcard. */
static char *literal_of(const char *name, enum name_kind kind)
{
	size_t capacity = strlen(name) * ESCAPE_MAX_GROWTH;
	char *escaped = xcalloc(capacity + 1, 1), *literal = xcalloc(capacity + 1, 2);
	char *end = literal;

	name_escape(escaped, capacity, name, strlen(name), kind);
	for (const char *byte = escaped; *byte; byte++) {
		if (*byte == '*')
			*end++ = '\\';
		*end++ = *byte;
	}
	free(escaped);
	return literal;
}

/* In the context's text, a frame is either at the start or follows a space. */
static void add_word(string_list *tests, const char *field, const char *start, const char *rest)
{
	strings_add_unique(tests, "%s == \"%s%s\"", field, start, rest);
	strings_add_unique(tests, "%s == \"* %s%s\"", field, start, rest);
}

/* Each test walks the stack again, so one that most events fail goes first. Frees the tests. */
static char *guarded(const char *field, const char *needle, string_list *tests)
{
	char *any = strings_join(tests, " || ");
	char *filter = xformat("(%s == \"*%s*\" && (%s))", field, needle, any);

	free(any);
	strings_deinit(tests);
	return filter;
}

static char *field_of(const char *form, const char *unwinder)
{
	return xformat(CONTEXT_PREFIX "%s%s_%d", form, unwinder, STACK_MAX_DEPTH);
}

/* "6Parser5parse" for "Parser::parse". NULL unless it is identifiers with "::" between them. */
static char *mangle(const char *function)
{
	char *mangled = xstrdup("");

	for (const char *part = function;; part += strlen("::")) {
		int length = 0;
		char *longer;

		while (isalnum((unsigned char) part[length]) || part[length] == '_')
			length++;
		longer = xformat("%s%d%.*s", mangled, length, length, part);
		free(mangled);
		mangled = longer;
		part += length;
		if (length && !*part)
			return mangled;
		if (!length || !string_starts_with(part, "::"))
			break;
	}
	free(mangled);
	return NULL;
}

/* How the symbols of a C++ or Rust function of this name begin, whatever its parameters. */
static string_list mangled_beginnings(const char *function)
{
	/* After a nested name: its end, template arguments, an ABI tag, or Rust's hash. */
	static const char *const endings[] = { "E", "I", "B", "17h" };
	string_list beginnings = { 0 };
	char *mangled = mangle(function);

	if (mangled && !strstr(function, "::")) {
		strings_add_unique(&beginnings, "_Z%s", mangled);
		strings_add_unique(&beginnings, "_ZL%s", mangled);
	} else if (mangled) {
		for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
			strings_add_unique(&beginnings, "_ZN%s%s", mangled, endings[i]);
			strings_add_unique(&beginnings, "_ZNK%s%s", mangled, endings[i]);
		}
	}
	free(mangled);
	return beginnings;
}

static bool begins_with_any(const char *symbol, const string_list *beginnings)
{
	vector_for_each(beginning, beginnings) {
		if (string_starts_with(symbol, *beginning))
			return true;
	}
	return false;
}

/* The symbol itself, and the compiler's copies of it, such as "parse.constprop.0". */
static void add_symbol(string_list *tests, const char *field, const char *literal)
{
	add_word(tests, field, literal, "");
	add_word(tests, field, literal, " *");
	add_word(tests, field, literal, ".*");
}

char *filter_under_function(const char *function, const string_list *symbols, const char *unwinder)
{
	string_list beginnings = mangled_beginnings(function), tests = { 0 }, choices = { 0 };
	char *field = field_of("names", unwinder), *filter;
	const char *last_part = strrchr(function, ':');
	char *needle = literal_of(last_part ? last_part + 1 : function, NAME_OF_FUNCTION);

	if (!strpbrk(function, ": <("))
		add_symbol(&tests, field, needle);
	vector_for_each(beginning, &beginnings)
		add_word(&tests, field, *beginning, "*");
	if (tests.count)
		vector_push(&choices, guarded(field, needle, &tests));
	vector_for_each(symbol, symbols) {
		char *literal = literal_of(*symbol, NAME_OF_FUNCTION);

		if (strcmp(*symbol, function) != 0 && !begins_with_any(*symbol, &beginnings)) {
			add_symbol(&tests, field, literal);
			vector_push(&choices, guarded(field, literal, &tests));
		}
		free(literal);
	}
	filter = choices.count ? strings_join(&choices, " || ") : NULL;
	strings_deinit(&choices);
	strings_deinit(&beginnings);
	free(needle);
	free(field);
	return filter;
}

/* How a frame in that library begins: its file's name ends with "+", or goes on with a version. */
static string_list library_beginnings(const char *name)
{
	string_list beginnings = { 0 };

	strings_add_unique(&beginnings, "%s+0x", name);
	if (strstr(name, ".so")) {
		strings_add_unique(&beginnings, "%s.", name);
		return beginnings;
	}
	strings_add_unique(&beginnings, "%s.so", name);
	if (!string_starts_with(name, "lib"))
		strings_add_unique(&beginnings, "lib%s.so", name);
	return beginnings;
}

char *filter_under_library(const char *library, const char *unwinder)
{
	char *literal = literal_of(path_base_name(library), NAME_OF_MODULE);
	string_list beginnings = library_beginnings(literal), tests = { 0 };
	char *field = field_of("modules", unwinder), *filter;

	vector_for_each(beginning, &beginnings)
		add_word(&tests, field, *beginning, "*");
	filter = guarded(field, literal, &tests);
	strings_deinit(&beginnings);
	free(field);
	free(literal);
	return filter;
}

bool library_has_name(const char *path, const char *library)
{
	string_list beginnings = library_beginnings(path_base_name(library));
	char *frame = xformat("%s+0x", path_base_name(path));
	bool has_name = begins_with_any(frame, &beginnings);

	free(frame);
	strings_deinit(&beginnings);
	return has_name;
}
