/* SPDX-License-Identifier: MIT */
#include "tool/analyse/select/suppressions.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "tool/base/util/strings.h"
#include "tool/base/util/text_file.h"

enum {
	KEY_BYTES = sizeof(uint32_t)
};

void suppressions_deinit(struct suppressions *suppressions)
{
	for (struct pattern_set *set = suppressions->of; set < suppressions->of + SUPPRESSION_KINDS;
	     set++) {
		vector_for_each(pattern, &set->patterns)
			free(pattern->glob);
		vector_deinit(&set->patterns);
		hash_map_deinit(&set->lists_by_bytes);
	}
}

/* A pattern matches anywhere unless ^ or $ anchors it, and only * is a wildcard. */
static char *glob_of(const char *pattern)
{
	char *glob = xcalloc(strlen(pattern) + 2, 2), *out = glob;

	if (*pattern == '^')
		pattern++;
	else
		*out++ = '*';
	for (; *pattern; pattern++) {
		if (*pattern == '$')
			return glob;
		if (strchr("?[\\", *pattern))
			*out++ = '\\';
		*out++ = *pattern;
	}
	*out = '*';
	return glob;
}

static uint64_t key_at(const char *text)
{
	uint32_t bytes;

	memcpy(&bytes, text, KEY_BYTES);
	return bytes;
}

static uint32_t length_of_list(const struct pattern_set *set, uint32_t first)
{
	return first ? set->patterns.items[first - 1].list_length : 0;
}

/* Many patterns begin alike, so each goes to the shortest list that it fits. */
static void add_pattern(struct pattern_set *set, const char *pattern)
{
	const char *key = NULL;
	uint32_t shortest = UINT32_MAX, *list;

	for (const char *at = pattern + (*pattern == '^'); *at && *at != '$'; at++) {
		uint32_t length;

		if (strnlen(at, KEY_BYTES) < KEY_BYTES || memchr(at, '*', KEY_BYTES) ||
		    memchr(at, '$', KEY_BYTES))
			continue;
		length = length_of_list(set, hash_map_get(&set->lists_by_bytes, key_at(at)));
		if (length <= shortest) {
			shortest = length;
			key = at;
		}
	}
	list = key ? hash_map_slot(&set->lists_by_bytes, key_at(key)) : &set->short_list;
	vector_push(&set->patterns, (struct suppression){ glob_of(pattern), *list,
							  length_of_list(set, *list) + 1 });
	*list = set->patterns.count;
}

/* The last two are RealtimeSanitizer's. */
static const struct line_type {
	const char *name;
	enum suppression_kind kind;
	const char *before, *after; /* the pattern */
} line_types[] = {
	{ "leak", OF_LEAKS, "", "" },
	{ "violation", OF_VIOLATIONS, "", "" },
	{ "call-stack-contains", OF_VIOLATIONS, "", "" },
	{ "function-name-matches", OF_VIOLATIONS, "^", "$" },
};

/* Returns false if the line is no suppression. It cuts the line into pieces. */
static bool add_line(struct suppressions *suppressions, char *line)
{
	char *colon = strchr(line, ':');
	const char *pattern;

	if (!colon)
		return false;
	*colon = '\0';
	for (char *hash = strchr(colon + 1, '#'); hash; hash = strchr(hash + 1, '#')) {
		if (hash[-1] == ' ' || hash[-1] == '\t') {
			*hash = '\0';
			break;
		}
	}
	pattern = text_trim(colon + 1);
	for (size_t i = 0; *pattern && i < ARRAY_SIZE(line_types); i++) {
		const struct line_type *type = &line_types[i];
		char *whole;

		if (strcasecmp(text_trim(line), type->name) != 0)
			continue;
		whole = xformat("%s%s%s", *pattern == '^' ? "" : type->before, pattern,
				type->after);
		add_pattern(&suppressions->of[type->kind], whole);
		free(whole);
		return true;
	}
	return false;
}

char *suppressions_load(struct suppressions *suppressions, const char *path)
{
	const char *cause;
	char *text = text_file_read(path, &cause), *rest = text, *error = NULL;

	if (!text)
		return xformat("cannot read the suppressions file '%s': %s", path, cause);
	for (unsigned number = 1; rest && !error; number++) {
		char *line = text_trim(text_next_line(&rest));
		char *copy = xstrdup(line);

		if (*line && *line != '#' && !add_line(suppressions, copy))
			error = xformat(
				"%s:%u: '%.80s' is not a suppression. Write 'leak:PATTERN' or 'violation:PATTERN', or begin a comment with '#'.",
				path, number, line);
		free(copy);
	}
	free(text);
	return error;
}

static bool list_covers(const struct pattern_set *set, uint32_t first, const char *text)
{
	for (uint32_t at = first; at; at = set->patterns.items[at - 1].next) {
		if (!fnmatch(set->patterns.items[at - 1].glob, text, 0))
			return true;
	}
	return false;
}

static bool covers_text(const struct pattern_set *set, const char *text)
{
	size_t length = text ? strlen(text) : 0;

	for (size_t i = 0; i + KEY_BYTES <= length; i++) {
		if (list_covers(set, hash_map_get(&set->lists_by_bytes, key_at(text + i)), text))
			return true;
	}
	return length && list_covers(set, set->short_list, text);
}

/* LeakSanitizer spells a function with its parameters, and a module by its whole path. */
static bool covers_place(const struct pattern_set *set, const struct place *place)
{
	const struct module *module = place->module;
	bool is_offset = !place->function->symbol;

	if (!module && is_offset && covers_text(set, "<unknown module>"))
		return true;
	return covers_text(set, place->function->signature) || covers_text(set, place->file) ||
	       (module && covers_text(set, *module->path ? module->path : module->name));
}

static bool covers_stack(const struct suppressions *suppressions, enum suppression_kind kind,
			 struct stack_table *stacks, uint32_t stack)
{
	const uint8_t bit = 1 << kind;

	for (; !is_root(stack); stack = call_tree_caller(&stacks->tree, stack)) {
		struct frame *frame = stack_table_top(stacks, stack);

		if (!(frame->judged_by & bit)) {
			const place_list *places = stack_table_places(stacks, frame);

			frame->judged_by |= bit;
			vector_for_each(place, places)
				frame->suppressed_by |=
					covers_place(&suppressions->of[kind], place) ? bit : 0;
		}
		if (frame->suppressed_by & bit)
			return true;
	}
	return false;
}

static bool is_operator_new(const char *symbol)
{
	return symbol && string_starts_with(symbol, "_Zn");
}

static bool covers_symbol(const struct pattern_set *set, struct namer *namer, const char *symbol)
{
	char *name = namer->demangle(symbol, true);
	/* As GCC's LeakSanitizer shows it. */
	char *intercepted = xformat("__interceptor_%s", name);
	bool is_covered = covers_text(set, name) ||
			  (!is_operator_new(symbol) && covers_text(set, intercepted));

	free(intercepted);
	free(name);
	return is_covered;
}

/*
 * LeakSanitizer's stacks begin with the function that the program called, and its operator new
 * calls no malloc. Ours lack that frame, or have what it jumped to. Moves the stack to the caller.
 */
static const char *take_allocator(struct stack_table *stacks, uint32_t *stack, const char *event)
{
	const char *colon = strchr(event, ':'), *allocator = colon ? colon + 1 : NULL;

	for (; allocator && !is_root(*stack); *stack = call_tree_caller(&stacks->tree, *stack)) {
		const struct frame *frame = stack_table_top(stacks, *stack);
		const char *symbol = stack_table_symbol(stacks, frame), *called = NULL;

		if (is_operator_new(symbol)) {
			allocator = symbol;
			continue;
		}
		if (frame->module && frame->kind == FRAME_RETURN)
			called = stacks->namer->import_called(stacks->namer, frame->module,
							      frame->address);
		return called && (is_operator_new(called) || strstr(called, "alloc")) ? called
										      : allocator;
	}
	return allocator;
}

bool suppressions_cover(const struct suppressions *suppressions, struct stack_table *stacks,
			uint32_t stack, uint32_t event_name)
{
	const struct pattern_set *set = &suppressions->of[OF_LEAKS];
	const char *allocator;

	if (!set->patterns.count)
		return false;
	allocator = take_allocator(stacks, &stack, string_pool_text(&stacks->strings, event_name));
	return (allocator && covers_symbol(set, stacks->namer, allocator)) ||
	       covers_stack(suppressions, OF_LEAKS, stacks, stack);
}

bool suppressions_cover_violation(const struct suppressions *suppressions,
				  struct stack_table *stacks, uint32_t stack, const char *call)
{
	const struct pattern_set *set = &suppressions->of[OF_VIOLATIONS];

	return set->patterns.count &&
	       (covers_text(set, call) || covers_stack(suppressions, OF_VIOLATIONS, stacks, stack));
}
