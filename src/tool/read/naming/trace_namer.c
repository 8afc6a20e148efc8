/* SPDX-License-Identifier: MIT */
#include "tool/read/naming/trace_namer.h"

#include "tool/read/files/pack_file.h"
#include "tool/symbol/stored/stored_names.h"

struct namer *trace_namer_create(const struct symbol_search *search)
{
	return stored_namer_create(symbolizer_create(search), search->sysroot ||
								      search->directories.count ||
								      search->files.count);
}

void trace_namer_destroy(struct namer *namer)
{
	symbolizer_destroy(stored_namer_destroy(namer));
}

static char *load_names(struct namer *namer, const char *trace)
{
	char *error, *path, *cause;
	const char *directory = pack_file_directory(trace, &error);

	if (!directory)
		return error;
	path = xformat("%s/" PACK_NAMES_FILE, directory);
	cause = stored_namer_load(namer, path);
	error = cause ? xformat("cannot read the pack '%s': %s", trace, cause) : NULL;
	free(cause);
	free(path);
	return error;
}

char *trace_read_with_names(struct trace_info *trace, const struct event_listener *listener)
{
	const string_list *others = trace->other_paths;
	char *error = load_names(trace->stacks->namer, trace->path);

	for (size_t i = 0; !error && others && i < others->count; i++)
		error = load_names(trace->stacks->namer, others->items[i]);
	return error ?: trace_read(trace, listener);
}
