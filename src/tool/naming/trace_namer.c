#include "tool/naming/trace_namer.h"

#include "tool/files/pack_file.h"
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

char *trace_read_with_names(struct recording *recording, const struct event_listener *listener)
{
	char *error, *path, *cause;
	const char *folder = pack_file_folder(recording->path, &error);

	if (!folder)
		return error;
	path = xformat("%s/" PACK_NAMES_FILE, folder);
	cause = stored_namer_load(recording->stacks->namer, path);
	error = cause ? xformat("cannot read the pack '%s': %s", recording->path, cause)
		      : trace_read(recording, listener);
	free(cause);
	free(path);
	return error;
}
