/* SPDX-License-Identifier: MIT */
#include "tool/record/plan/environment.h"

#include <inttypes.h>

#include "common/format/tracer_library.h"
#include "tool/base/system/installation.h"

string_list environment_settings(const struct request *request, const struct plan *plan)
{
	string_list settings = { 0 };

	/* On a busy machine, the default of 3 s would let a program start untraced. */
	strings_add_unique(&settings, "LTTNG_UST_REGISTER_TIMEOUT=30000");
	vector_for_each(channel, &plan->channels) {
		if (channel->blocks)
			strings_add_unique(&settings, "LTTNG_UST_ALLOW_BLOCKING=1");
	}
	for (EACH_SOURCE(source)) {
		if (plan->sources & source->id && source->variable)
			strings_add_unique(&settings, "%s=%" PRIu64, source->variable,
					   event_source_value(source, request));
	}
	return settings;
}

static char *find_preloadable(const char *name, const char *home)
{
	char *path = installation_require_library(name);
	char *preloadable = path ? preloadable_path(path, home) : NULL;

	free(path);
	return preloadable;
}

char *environment_preload(const struct plan *plan, const char *home)
{
	const char *existing = getenv("LD_PRELOAD");
	char *path, *provider = NULL, *joined;
	string_list paths = { 0 };

	while (paths.count < plan->preloads.count &&
	       (path = find_preloadable(plan->preloads.items[paths.count], home)))
		vector_push(&paths, path);
	/*
	 * The recorder looks for the provider beside itself, so the provider may need a link too.
	 */
	if (paths.count == plan->preloads.count)
		provider = find_preloadable(PROVIDER_SONAME, home);
	if (existing && *existing)
		strings_add_unique(&paths, "%s", existing);
	joined = provider ? strings_join(&paths, ":") : NULL;
	free(provider);
	strings_deinit(&paths);
	return joined;
}
