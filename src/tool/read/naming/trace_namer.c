/* SPDX-License-Identifier: MIT */
#include "tool/read/naming/trace_namer.h"

#include "tool/read/files/pack_file.h"
#include "tool/symbol/stored/stored_names.h"

struct namer *trace_namer_create(const struct symbol_search *search)
{
	return stored_namer_create(symbolizer_create(search),
				   search->sysroot || search->folders.count || search->files.count);
}

void trace_namer_destroy(struct namer *namer)
{
	symbolizer_destroy(stored_namer_destroy(namer));
}

static char *load_names(struct namer *namer, const char *trace)
{
	char *error, *path, *cause;
	const char *folder = pack_file_folder(trace, &error);

	if (!folder)
		return error;
	path = xformat("%s/" PACK_NAMES_FILE, folder);
	cause = stored_namer_load(namer, path);
	error = cause ? xformat("cannot read the pack '%s': %s", trace, cause) : NULL;
	free(cause);
	free(path);
	return error;
}

char *trace_read_with_names(struct recording *recording, const struct event_listener *listener)
{
	const string_list *others = recording->other_paths;
	char *error = load_names(recording->stacks->namer, recording->path);

	for (size_t i = 0; !error && others && i < others->count; i++)
		error = load_names(recording->stacks->namer, others->items[i]);
	return error ?: trace_read(recording, listener);
}
