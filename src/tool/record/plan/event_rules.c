/* SPDX-License-Identifier: MIT */
#include "tool/record/plan/event_rules.h"

#include <fnmatch.h>
#include <string.h>

#include "protocol/control/packer_protocol.h"
#include "protocol/events/packed_sources.h"
#include "tool/record/plan/filter_fields.h"

/* The providers that describe processes and their modules, whatever the sources are. */
static const struct {
	const char *name, *events;
} module_providers[] = {
	{ "lttng_ust_callstack", "process end module" },
	{ "lttng_ust_callstack_name", "thread" },
	{ "lttng_ust_statedump", "start end procname bin_info build_id debug_link" },
	{ "lttng_ust_lib", "load unload build_id debug_link" },
};

struct rule_maker {
	const struct request *request;
	struct channel *stacks;
	struct channel *frees;
};

/* Adds PROVIDER:EVENT for each name in a list that is separated by spaces, and may be NULL. */
static void add_full_names(string_list *names, const char *provider, const char *events)
{
	string_list short_names = { 0 };

	strings_split_unique(&short_names, events ?: "", " ");
	vector_for_each(name, &short_names)
		strings_add_unique(names, "%s:%s", provider, *name);
	strings_deinit(&short_names);
}

static void add_group_names(string_list *names, const struct source_events *group)
{
	const char *const lists[] = { group->all, group->filtered, group->unfiltered,
				      group->stackless, group->free };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		add_full_names(names, group->provider, lists[i]);
}

static void add_rules(struct channel *channel, const struct source_events *group,
		      const char *events, const char *filter)
{
	string_list names = { 0 };

	add_full_names(&names, group->provider, events);
	vector_for_each(name, &names)
		channel_add_rule(channel, *name, filter);
	strings_deinit(&names);
}

/*
 * A free that fails the filter may still release a block whose allocation passed it. So the channel
 * of frees takes such events, by the opposite filter. An event that lacks one of the filter's
 * fields would fail both filters, and so gets none.
 */
static void add_filtered_out(const struct rule_maker *maker, const struct source_events *group,
			     const char *event)
{
	const char *filter = maker->request->filter;

	for (size_t i = 0; filter && i < ARRAY_SIZE(group->releasing); i++) {
		const struct releasing_event *releasing = &group->releasing[i];
		char *opposite = NULL;

		if (!releasing->name || strcmp(strchr(event, ':') + 1, releasing->name) != 0)
			continue;
		if (filter_reads_only(filter, releasing->fields))
			opposite = xformat("!(%s)", filter);
		channel_add_rule(maker->frees, event, opposite);
		free(opposite);
	}
}

static void select_by_wildcard(const struct rule_maker *maker, const struct source_events *group)
{
	const struct request *request = maker->request;
	char *wildcard = xformat("%s:*", group->provider);
	struct rule *rule = channel_add_rule(maker->stacks, wildcard, request->filter);
	string_list events = { 0 };

	/*
	 * In a snapshot, two channels would reach back to different times. With packed events, the
	 * few ordinary frees that are left are not worth another channel in each process.
	 */
	if (group->free && !(request->sources & SOURCE_FREE_STACKS) && !request->is_packed &&
	    (!request->snapshot || request->filter)) {
		add_full_names(&rule->exclusions, group->provider, group->free);
		add_rules(maker->frees, group, group->free, NULL);
	}
	add_group_names(&events, group);
	vector_for_each(event, &events)
		add_filtered_out(maker, group, *event);
	free(wildcard);
	strings_deinit(&events);
}

static void select_one_by_one(const struct rule_maker *maker, const struct source_events *group)
{
	const bool has_free_stacks = maker->request->sources & SOURCE_FREE_STACKS;

	add_rules(maker->stacks, group, group->filtered, maker->request->filter);
	add_rules(maker->stacks, group, group->unfiltered, NULL);
	add_rules(has_free_stacks ? maker->stacks : maker->frees, group, group->free, NULL);
	add_rules(maker->frees, group, group->stackless, NULL);
}

/* Only a pattern that begins with "lttng_ust_" counts: "*" means the program's own tracepoints. */
static string_list events_named_by_patterns(const struct request *request,
					    const struct source_events *group)
{
	string_list events = { 0 }, named = { 0 };

	add_group_names(&events, group);
	vector_for_each(event, &events) {
		char *alias = xformat("%s%s", group->alias ?: group->provider, strchr(*event, ':'));

		vector_for_each(pattern, &request->patterns) {
			if (string_starts_with(*pattern, "lttng_ust_") &&
			    (!fnmatch(*pattern, *event, 0) || !fnmatch(*pattern, alias, 0)))
				strings_add_unique(&named, "%s", *event);
		}
		free(alias);
	}
	strings_deinit(&events);
	return named;
}

unsigned sources_named_by_patterns(const struct request *request)
{
	unsigned sources = 0;

	for (EACH_SOURCE(source)) {
		for (EACH_EVENT_GROUP(group, source)) {
			string_list named = events_named_by_patterns(request, group);

			if (named.count && !group->is_never_packed)
				sources |= source->pattern_turns_on;
			strings_deinit(&named);
		}
	}
	return sources;
}

static bool applies(const struct source_events *group, const struct request *request)
{
	return !group->applies || group->applies(request);
}

/* Returns whether any of the group's events was selected. */
static bool select_group(const struct rule_maker *maker, const struct event_source *source,
			 const struct source_events *group)
{
	const struct request *request = maker->request;
	string_list named = { 0 };
	bool has_any;

	if ((request->is_packed && !source->wrapper && !group->is_never_packed) ||
	    !applies(group, request))
		return false;
	if (request->sources & source->id) {
		(group->all ? select_by_wildcard : select_one_by_one)(maker, group);
		return true;
	}
	if (group->all)
		named = events_named_by_patterns(request, group);
	vector_for_each(event, &named) {
		channel_add_rule(maker->stacks, *event, request->filter);
		add_filtered_out(maker, group, *event);
	}
	has_any = named.count;
	strings_deinit(&named);
	return has_any;
}

/*
 * The events that have rules of their own or are unwanted, and so are never enabled by a pattern.
 */
static string_list reserved_events(const string_list *preloads, bool includes_absent)
{
	string_list names = { 0 };

	for (EACH_SOURCE(source)) {
		for (EACH_EVENT_GROUP(group, source)) {
			if (includes_absent || !source->wrapper ||
			    strings_contain(preloads, source->wrapper))
				add_group_names(&names, group);
			if (group->packed_marker)
				strings_add_unique(&names, "%s", group->packed_marker);
		}
	}
	add_full_names(&names, PACKED_PROVIDER, "records gap");
	for (size_t i = 0; i < ARRAY_SIZE(module_providers); i++)
		add_full_names(&names, module_providers[i].name, module_providers[i].events);
	return names;
}

/*
 * Adds the rule for one pattern of -e, with an exclusion for each reserved provider that it
 * matches.
 */
static void select_pattern(const struct rule_maker *maker, const char *pattern,
			   const string_list *preloads)
{
	string_list known = reserved_events(preloads, true),
		    loaded = reserved_events(preloads, false);
	const size_t length = strcspn(pattern, ":");
	bool is_reserved = false;

	vector_for_each(event, &known)
		is_reserved |= !strncmp(*event, pattern, length) && (*event)[length] == ':';
	if (!is_reserved) {
		struct rule *rule =
			channel_add_rule(maker->stacks, pattern, maker->request->filter);

		vector_for_each(event, &loaded) {
			if (!fnmatch(pattern, *event, 0))
				strings_add_unique(&rule->exclusions, "%.*s:*",
						   (int) strcspn(*event, ":"), *event);
		}
	}
	strings_deinit(&known);
	strings_deinit(&loaded);
}

void select_events(const struct request *request, struct channel *stacks, struct channel *frees,
		   string_list *preloads)
{
	const struct rule_maker maker = { request, stacks, frees };

	for (EACH_SOURCE(source)) {
		for (EACH_EVENT_GROUP(group, source)) {
			if (select_group(&maker, source, group) && source->wrapper)
				strings_add_unique(preloads, "%s", source->wrapper);
		}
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

void select_packed_markers(const struct request *request, unsigned sources, struct channel *channel)
{
	for (EACH_SOURCE(source)) {
		for (EACH_EVENT_GROUP(group, source)) {
			if (sources & source->id && group->packed_marker && applies(group, request))
				channel_add_rule(channel, group->packed_marker, NULL);
		}
	}
}

void select_module_events(const struct request *request, struct channel *channel, bool has_packer)
{
	char *not_packer;

	/*
	 * Packed events describe the processes, but not a library that is only in a tracepoint's
	 * stack.
	 */
	if (request->is_packed) {
		channel_add_rule(channel, "lttng_ust_callstack:module", NULL);
		return;
	}
	/* The packer's state dump would make it look recorded. A process name has 15 characters. */
	not_packer = xformat("$ctx.procname != \"%.15s\"", PACKER_PROGRAM);
	for (size_t i = 0; i < ARRAY_SIZE(module_providers); i++) {
		char *all = xformat("%s:*", module_providers[i].name);

		channel_add_rule(channel, all,
				 has_packer && !strstr(all, "callstack") ? not_packer : NULL);
		free(all);
	}
	free(not_packer);
}
