#include "tool/cli/keep_modules.h"

#include <stdlib.h>

#include "tool/symbol/module_cache.h"
#include "tool/trace/source.h"
#include "tool/util/hash_map.h"
#include "tool/util/memory.h"
#include "tool/util/string_pool.h"

struct seen_modules {
	struct string_pool names;
	struct hash_map counts; /* by the number of the name */
};

/* record gives these events a small channel of their own. */
static bool tells_of_modules(void *data, struct channel_layout *channel)
{
	(void) data;
	return channel->kinds >> EVENT_MODULE & 1;
}

static bool keep_module(void *data, const struct source_event *event)
{
	struct seen_modules *seen = data;
	char *build_id, *name;

	if (event->layout->kind != EVENT_MODULE)
		return true;
	build_id = source_hex(event, ROLE_BYTES);
	name = xformat("%s %s", build_id, source_text(event, ROLE_TEXT));
	if (!(*hash_map_slot(&seen->counts, string_pool_add(&seen->names, name)))++)
		module_cache_add(source_text(event, ROLE_TEXT), build_id);
	free(name);
	free(build_id);
	return true;
}

void keep_modules_of(const char *trace)
{
	struct seen_modules seen = { 0 };
	struct source_listener listener = { .channel = tells_of_modules,
					    .event = keep_module,
					    .data = &seen };
	struct trace_health health = { 0 };

	/* Whoever reads the trace is told what is wrong with it. */
	free(source_read(trace, &listener, &health));
	trace_health_deinit(&health);
	hash_map_deinit(&seen.counts);
	string_pool_deinit(&seen.names);
}
