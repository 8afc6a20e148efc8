/* SPDX-License-Identifier: MIT */
#include "tool/record/plan/event_rules.h"

#include <fnmatch.h>
#include <string.h>

#include "protocol/control/packer_protocol.h"
#include "protocol/events/descriptor_events.h"
#include "protocol/events/packed_sources.h"
#include "tool/record/plan/filter_fields.h"

#define SAMPLE_PROVIDER "lttng_ust_callstack_sample"
#define CUSTOM_HEAP_PROVIDER "lttng_ust_callstack_heap"
#define TIME_PROVIDER "lttng_ust_callstack_time"

#define ALLOCATOR_PROVIDER "lttng_ust_callstack_allocator"

/* Lists of events are separated by spaces. */
struct provider {
	const char *name;
	const char *events;
	enum event_source source; /* 0 for those that describe modules, and the packer */
	const char *library;	  /* or NULL if it is always there */
	const char *stackless;	  /* an event that a report needs no stack for */
	const char *completes;	  /* another provider, whose patterns mean this one too */
};

static const struct provider providers[] = {
	{ "lttng_ust_libc", "malloc calloc realloc memalign posix_memalign free", SOURCE_HEAP, NULL,
	  "free", NULL },
	{ "lttng_ust_callstack_libc", "malloc memalign free", SOURCE_HEAP, NULL, "free",
	  "lttng_ust_libc" },
	{ SAMPLE_PROVIDER, "alloc free restate_begin restate_end live module", SOURCE_HEAP, NULL,
	  NULL, NULL },
	{ CUSTOM_HEAP_PROVIDER, "alloc free", SOURCE_HEAP, NULL, "free", NULL },
	{ "lttng_ust_callstack_thread", "create release", SOURCE_HEAP, NULL, "release", NULL },
	{ ALLOCATOR_PROVIDER, "total", SOURCE_HEAP, NULL, NULL, NULL },
	{ "lttng_ust_callstack_scan", "lost end fork doubt", SOURCE_SCAN, NULL, NULL, NULL },
	{ TIME_PROVIDER, "settings sample unsampled probe wait wait_begin account release",
	  SOURCE_CPU | SOURCE_WAITS, NULL, NULL, NULL },
	{ DESCRIPTOR_PROVIDER, "open close found checked", SOURCE_DESCRIPTORS, NULL, NULL, NULL },
	{ "lttng_ust_callstack_mmap", "mmap munmap mremap account", SOURCE_MAPPINGS, NULL, NULL,
	  NULL },
	{ "lttng_ust_pthread",
	  "pthread_mutex_lock_req pthread_mutex_lock_acq pthread_mutex_trylock pthread_mutex_unlock",
	  SOURCE_LOCKS, "liblttng-ust-pthread-wrapper.so.1", NULL, NULL },
	{ "lttng_ust_cyg_profile", "func_entry func_exit", SOURCE_FUNCTIONS,
	  "liblttng-ust-cyg-profile.so.1", NULL, NULL },
	{ .name = "lttng_ust_callstack", .events = "process end module" },
	{ .name = PACKED_PROVIDER, .events = "records gap" },
	{ .name = PACKED_SOURCE_PROVIDER,
	  .events = "calls samples mappings cpu waits scan descriptors" },
	{ .name = "lttng_ust_callstack_name", .events = "thread" },
	{ .name = "lttng_ust_statedump",
	  .events = "start end procname bin_info build_id debug_link" },
	{ .name = "lttng_ust_lib", .events = "load unload build_id debug_link" },
};

/* The events that a report needs whatever the filter says. */
static const struct {
	const char *event, *fields;
} releasing_events[] = {
	{ "lttng_ust_libc:free", "ptr" },
	{ "lttng_ust_libc:realloc", "in_ptr size ptr" },
	{ "lttng_ust_callstack_libc:free", "ptr" },
	{ "lttng_ust_callstack_heap:free", "heap ptr" },
	{ "lttng_ust_callstack_mmap:munmap", "addr length result" },
	{ "lttng_ust_callstack_mmap:mremap", "old_addr old_length new_length flags ptr" },
	{ "lttng_ust_callstack_mmap:account", "growth" },
};

#define EACH_PROVIDER(provider) \
	const struct provider *provider = providers; \
	(provider) < providers + ARRAY_SIZE(providers); \
	(provider)++

struct rule_maker {
	const struct request *request;
	struct channel *stacks;
	struct channel *frees;
};

static string_list full_names(const char *provider, const char *events)
{
	string_list short_names = { 0 }, names = { 0 };

	strings_split_unique(&short_names, events, " ");
	vector_for_each(name, &short_names)
		strings_add_unique(&names, "%s:%s", provider, *name);
	strings_deinit(&short_names);
	return names;
}

/*
 * What a filter keeps out of the channel of stacks may still release a block that it let in. An
 * event that lacks one of the filter's fields fails both the filter and its opposite.
 */
static void add_remainder(const struct rule_maker *maker, const char *event)
{
	const char *filter = maker->request->filter;

	for (size_t i = 0; filter && i < ARRAY_SIZE(releasing_events); i++) {
		char *opposite = NULL;

		if (strcmp(event, releasing_events[i].event) != 0)
			continue;
		if (filter_reads_only(filter, releasing_events[i].fields))
			opposite = xformat("!(%s)", filter);
		channel_add_rule(maker->frees, event, opposite);
		free(opposite);
	}
}

static void select_whole(const struct rule_maker *maker, const struct provider *provider)
{
	const struct request *request = maker->request;
	string_list events = full_names(provider->name, provider->events);
	char *all = xformat("%s:*", provider->name);
	struct rule *rule = channel_add_rule(maker->stacks, all, request->filter);

	/*
	 * In a snapshot, two channels would reach back to different times. Beside the pool, the
	 * few frees that are left are not worth another channel in each process.
	 */
	if (provider->stackless && !request->free_stacks && !request->is_packed &&
	    (!request->snapshot || request->filter)) {
		strings_add_unique(&rule->exclusions, "%s:%s", provider->name, provider->stackless);
		channel_add_rule(maker->frees, rule->exclusions.items[0], NULL);
	}
	vector_for_each(event, &events)
		add_remainder(maker, *event);
	free(all);
	strings_deinit(&events);
}

/* The process itself leaves out the frees and the restating of what the filter has left out. */
static void select_samples(const struct rule_maker *maker)
{
	const struct request *request = maker->request;
	string_list others = full_names(SAMPLE_PROVIDER, "restate_begin restate_end live module");

	channel_add_rule(maker->stacks, SAMPLE_PROVIDER ":alloc", request->filter);
	channel_add_rule(request->free_stacks ? maker->stacks : maker->frees,
			 SAMPLE_PROVIDER ":free", NULL);
	vector_for_each(event, &others)
		channel_add_rule(maker->frees, *event, NULL);
	strings_deinit(&others);
}

/* Readers take an event that is declared for one that was looked for, so no other is enabled. */
static void select_time(const struct rule_maker *maker)
{
	const struct request *request = maker->request;

	if (request->sources & (SOURCE_CPU | SOURCE_WAITS))
		channel_add_rule(maker->stacks, TIME_PROVIDER ":settings", NULL);
	if (request->sources & SOURCE_CPU) {
		channel_add_rule(maker->stacks, TIME_PROVIDER ":sample", request->filter);
		channel_add_rule(maker->stacks, TIME_PROVIDER ":unsampled", request->filter);
		channel_add_rule(maker->stacks, TIME_PROVIDER ":probe", NULL);
	}
	if (request->sources & SOURCE_WAITS) {
		channel_add_rule(maker->stacks, TIME_PROVIDER ":wait", request->filter);
		channel_add_rule(maker->stacks, TIME_PROVIDER ":wait_begin", request->filter);
		channel_add_rule(maker->stacks, TIME_PROVIDER ":account", NULL);
		channel_add_rule(maker->stacks, TIME_PROVIDER ":release", NULL);
	}
}

/* Only a pattern that names LTTng brings in a wrapper: "*" means what the program has. */
static bool is_asked_for(const struct request *request, const char *provider, const char *event)
{
	char *name = xformat("%s%s", provider, strchr(event, ':'));
	bool asked = false;

	vector_for_each(pattern, &request->patterns)
		asked |= string_starts_with(*pattern, "lttng_ust_") && !fnmatch(*pattern, name, 0);
	free(name);
	return asked;
}

static bool is_of_hooks(const struct provider *provider)
{
	return provider->source && !provider->library &&
	       strcmp(provider->name, CUSTOM_HEAP_PROVIDER) != 0;
}

static bool is_event_asked_for(const struct request *request, const struct provider *provider,
			       const char *event)
{
	return is_asked_for(request, provider->name, event) ||
	       (provider->completes && is_asked_for(request, provider->completes, event));
}

unsigned sources_named_by_patterns(const struct request *request)
{
	unsigned sources = 0;

	for (EACH_PROVIDER(provider)) {
		string_list events = full_names(provider->name, provider->events);

		vector_for_each(event, &events) {
			if (is_of_hooks(provider) && is_event_asked_for(request, provider, *event))
				sources |= provider->source;
		}
		strings_deinit(&events);
	}
	return sources & (SOURCE_HEAP | SOURCE_MAPPINGS);
}

static bool select_by_patterns(const struct rule_maker *maker, const struct provider *provider)
{
	const struct request *request = maker->request;
	string_list events = full_names(provider->name, provider->events);
	bool selected = false;

	vector_for_each(event, &events) {
		if (is_event_asked_for(request, provider, *event)) {
			channel_add_rule(maker->stacks, *event, request->filter);
			add_remainder(maker, *event);
			selected = true;
		}
	}
	strings_deinit(&events);
	return selected;
}

static bool matches_any_event(const char *pattern, const struct provider *provider)
{
	string_list events = full_names(provider->name, provider->events);
	bool matches = false;

	vector_for_each(event, &events)
		matches |= !fnmatch(pattern, *event, 0);
	strings_deinit(&events);
	return matches;
}

/* Adds the rule for a pattern, less the providers that have rules of their own or are not wanted.
 */
static void select_pattern(const struct rule_maker *maker, const char *pattern,
			   const string_list *preloads)
{
	string_list exclusions = { 0 };
	size_t name_length = strcspn(pattern, ":");

	for (EACH_PROVIDER(provider)) {
		if (name_length == strlen(provider->name) &&
		    string_starts_with(pattern, provider->name)) {
			strings_deinit(&exclusions);
			return;
		}
		if ((!provider->library || strings_contain(preloads, provider->library)) &&
		    matches_any_event(pattern, provider))
			strings_add_unique(&exclusions, "%s:*", provider->name);
	}
	channel_add_rule(maker->stacks, pattern, maker->request->filter)->exclusions = exclusions;
}

void select_events(const struct request *request, struct channel *stacks, struct channel *frees,
		   string_list *preloads)
{
	const struct rule_maker maker = { request, stacks, frees };

	for (EACH_PROVIDER(provider)) {
		if (request->is_packed && is_of_hooks(provider))
			continue;
		/* A sample would seldom hold the block that an unjoined thread leaks. */
		if (request->sample_bytes &&
		    (strstr(provider->name, "libc") || strstr(provider->name, "_thread")))
			continue;
		if (!strcmp(provider->name, SAMPLE_PROVIDER)) {
			if (request->sample_bytes)
				select_samples(&maker);
			continue;
		}
		if (!strcmp(provider->name, TIME_PROVIDER)) {
			select_time(&maker);
			continue;
		}
		if (!strcmp(provider->name, ALLOCATOR_PROVIDER)) {
			if (request->sources & SOURCE_HEAP && request->pids.count &&
			    !request->filter)
				channel_add_rule(stacks, ALLOCATOR_PROVIDER ":total", NULL);
			continue;
		}
		/* A filter would drop closes, and leave false leaks. */
		if (provider->source == SOURCE_DESCRIPTORS) {
			if (request->sources & SOURCE_DESCRIPTORS)
				channel_add_rule(stacks, DESCRIPTOR_PROVIDER ":*", NULL);
			continue;
		}
		if (provider->source == SOURCE_SCAN) {
			if (request->sources & SOURCE_SCAN)
				channel_add_rule(frees, "lttng_ust_callstack_scan:*", NULL);
			continue;
		}
		if (provider->source & request->sources)
			select_whole(&maker, provider);
		else if (!provider->source || !select_by_patterns(&maker, provider))
			continue;
		if (provider->library)
			strings_add_unique(preloads, "%s", provider->library);
	}
	vector_for_each(pattern, &request->patterns)
		select_pattern(&maker, *pattern, preloads);
	/* babeltrace2 2.0 aborts on a channel that has our context and declares no event. */
	if (stacks->rules.count)
		channel_add_rule(stacks, "lttng_ust_lib:unload", "0 == 1");
	strings_split_unique(
		preloads,
		request->is_packed ? RECORDER_LIBRARY : PRELOAD_LIBRARY " " PROVIDER_LIBRARY, " ");
}

void select_module_events(const struct request *request, struct channel *channel, bool has_packer)
{
	char *not_packer;

	/* The pool tells of the processes, but not of a library that only a tracepoint is in. */
	if (request->is_packed) {
		channel_add_rule(channel, "lttng_ust_callstack:module", NULL);
		return;
	}
	/* Its state dump would make it one of the program's processes. Names have 15 letters. */
	not_packer = xformat("$ctx.procname != \"%.15s\"", PACKER_PROGRAM);

	for (EACH_PROVIDER(provider)) {
		char *all = xformat("%s:*", provider->name);

		if (!provider->source &&
		    !string_starts_with(provider->name, "lttng_ust_callstack_pack"))
			channel_add_rule(channel, all,
					 has_packer && !strstr(all, "callstack") ? not_packer
										 : NULL);
		free(all);
	}
	free(not_packer);
}
