/* SPDX-License-Identifier: MIT */
#include "tool/record/plan/environment.h"

#include "common/format/tracer_library.h"
#include "protocol/control/shared_state.h"
#include "tool/base/system/installation.h"

string_list environment_settings(const struct plan *plan)
{
	string_list settings = { 0 };

	/* On a busy machine, the default of 3 s would let a program start untraced. */
	strings_add_unique(&settings, "LTTNG_UST_REGISTER_TIMEOUT=30000");
	vector_for_each(channel, &plan->channels) {
		if (channel->blocks)
			strings_add_unique(&settings, "LTTNG_UST_ALLOW_BLOCKING=1");
	}
	return settings;
}

string_list environment_for_program(const struct plan *plan, const char *home,
				    const char *state_path)
{
	string_list settings = { 0 }, paths = { 0 };
	const char *existing = getenv("LD_PRELOAD");
	char *joined, *provider;

	vector_for_each(name, &plan->preloads) {
		char *path = installation_require_library(*name);

		vector_push(&paths, preloadable_path(path, home));
		free(path);
	}
	/* The recorder looks for the provider beside itself, and so beside its link. */
	provider = installation_require_library(PROVIDER_SONAME);
	free(preloadable_path(provider, home));
	free(provider);
	if (existing && *existing)
		strings_add_unique(&paths, "%s", existing);
	joined = strings_join(&paths, ":");
	strings_add_unique(&settings, "LD_PRELOAD=%s", joined);
	strings_add_unique(&settings, RECORDING_VARIABLE "=%s", state_path);
	free(joined);
	strings_deinit(&paths);
	return settings;
}
