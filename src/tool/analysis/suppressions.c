#include "tool/analysis/suppressions.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "tool/util/text_file.h"

void suppressions_deinit(struct suppressions *suppressions)
{
	vector_for_each(glob, &suppressions->globs)
		free(*glob);
	vector_deinit(&suppressions->globs);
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
		if (*pattern == '$' && !pattern[1])
			return glob;
		if (strchr("?[\\", *pattern))
			*out++ = '\\';
		*out++ = *pattern;
	}
	*out = '*';
	return glob;
}

/* Returns the pattern, or NULL if the line is not a leak: line. */
static char *pattern_of(char *line)
{
	char *colon = strchr(line, ':');
	char *pattern;

	if (!colon)
		return NULL;
	*colon = '\0';
	if (strcasecmp(text_trim(line), "leak") != 0)
		return NULL;
	for (char *hash = strchr(colon + 1, '#'); hash; hash = strchr(hash + 1, '#')) {
		if (hash[-1] == ' ' || hash[-1] == '\t') {
			*hash = '\0';
			break;
		}
	}
	pattern = text_trim(colon + 1);
	return *pattern ? pattern : NULL;
}

char *suppressions_load(struct suppressions *suppressions, const char *path)
{
	char *text = text_file_read(path), *rest = text, *error = NULL;

	if (!text)
		return xformat("cannot read the suppressions file '%s': %s", path, strerror(errno));
	for (unsigned number = 1; rest && !error; number++) {
		char *line = text_trim(strsep(&rest, "\n"));
		char *copy = xstrdup(line);
		const char *pattern = *line && *line != '#' ? pattern_of(copy) : "";

		if (!pattern)
			error = xformat(
				"%s:%u: '%.80s' is not a suppression. Write 'leak:PATTERN', or begin a comment with '#'.",
				path, number, line);
		else if (*pattern)
			vector_push(&suppressions->globs, glob_of(pattern));
		free(copy);
	}
	free(text);
	return error;
}

static bool covers_place(const struct suppressions *suppressions, const struct place *place)
{
	const struct module *module = place->module;
	const char *texts[] = { place->function->name,	      place->function->signature,
				place->function->symbol,      place->file,
				module ? module->name : NULL, module ? module->path : NULL };

	vector_for_each(glob, &suppressions->globs) {
		for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
			if (texts[i] && !fnmatch(*glob, texts[i], 0))
				return true;
		}
	}
	return false;
}

bool suppressions_cover(const struct suppressions *suppressions, struct stack_table *stacks,
			uint32_t stack)
{
	if (!suppressions->globs.count)
		return false;
	for (; !is_root(stack); stack = call_tree_caller(&stacks->tree, stack)) {
		const place_list *places =
			stack_table_places(stacks, stack_table_top(stacks, stack));

		vector_for_each(place, places) {
			if (covers_place(suppressions, place))
				return true;
		}
	}
	return false;
}
