/* SPDX-License-Identifier: MIT */
#include "tool/read/decode/layout.h"

#include <string.h>

#include "common/format/context_name.h"
#include "common/format/counters_text.h"
#include "common/format/stack_text.h"
#include "tool/base/util/strings.h"

static bool find_member(const member_list *members, const char *name, enum role role, unsigned *ret)
{
	vector_for_each(member, members) {
		if (member->type == role_type(role) && !strcmp(member->name, name)) {
			*ret = member - members->items;
			return true;
		}
	}
	return false;
}

static bool fits(const struct known_event *known, const member_list *payload,
		 struct event_layout *layout)
{
	for (int role = 0; role < ROLE_LIMIT; role++) {
		const char *name = known->fields[role];
		bool is_optional = name && *name == *OPTIONAL;

		if (name && find_member(payload, name + is_optional, role, &layout->members[role]))
			layout->roles |= UINT64_C(1) << role;
		else if (name && !is_optional)
			return false;
	}
	return true;
}

/* An integer takes one word, and any other value two. Returns the place after them. */
static unsigned place_roles(uint64_t roles, unsigned place, uint8_t *places)
{
	for (; roles; roles &= roles - 1) {
		places[__builtin_ctzll(roles)] = place;
		place += role_type(__builtin_ctzll(roles)) == MEMBER_INTEGER ? 1 : 2;
	}
	return place;
}

void channel_layout_add_event(struct channel_layout *channel, uint64_t id, const char *name,
			      const member_list *payload)
{
	struct event_layout layout = { .name = name ?: "unnamed" };
	const struct known_event *known = known_event_find(layout.name);
	unsigned end;

	if (known && fits(known, payload, &layout))
		layout.kind = known->kind;
	else
		layout = (struct event_layout){ .name = layout.name, .kind = EVENT_TRACEPOINT };
	memcpy(layout.places, channel->places, sizeof(layout.places));
	end = place_roles(layout.roles & ~channel->roles, channel->payload_place, layout.places);
	channel->word_count = end > channel->word_count ? end : channel->word_count;
	layout.roles |= channel->roles;
	vector_push(&channel->events, layout);
	*hash_map_slot(&channel->events_by_id, id) = channel->events.count;
	/* Descriptors are no evidence that the heap was recorded. */
	channel->kinds |= KIND_BIT(layout.roles >> ROLE_DESCRIPTOR & 1 &&
						   !event_kind_is_bookkeeping(layout.kind)
					   ? EVENT_TRACEPOINT
					   : layout.kind);
}

/* Addresses tell more than names, then depth decides, then the exact unwinders win. */
static unsigned rank_context(const char *name)
{
	struct context_options options = { .depth = STACK_DEFAULT_DEPTH };
	unsigned form_rank;

	if (!context_name_parse(name, &options))
		return UINT32_MAX;
	form_rank = options.form == CONTEXT_FORM_NAMES ? 2 : options.form == CONTEXT_FORM_MODULES;
	return form_rank << 16 | (STACK_MAX_DEPTH - options.depth) << 2 |
	       (options.unwinder == CONTEXT_UNWINDER_FP) << 1 | (options.form == CONTEXT_FORM_ID);
}

static int compare_contexts(const void *left, const void *right)
{
	const struct stack_context *a = left, *b = right;

	return (a->rank > b->rank) - (a->rank < b->rank);
}

/* What follows the provider's name, or NULL if the context is not ours. */
static const char *name_of_context(const char *field)
{
	if (string_starts_with(field, CONTEXT_FIELD_PREFIX))
		return field + strlen(CONTEXT_FIELD_PREFIX);
	return string_starts_with(field, CONTEXT_PREFIX) ? field + strlen(CONTEXT_PREFIX) : NULL;
}

struct channel_layout *channel_layout_create(const member_list *contexts)
{
	struct channel_layout *channel = xcalloc(1, sizeof(*channel));

	for (const struct known_context *known = known_contexts; known->field; known++) {
		if (!channel_has(channel, known->role) &&
		    find_member(contexts, known->field, known->role,
				&channel->members[known->role]))
			channel->roles |= UINT64_C(1) << known->role;
	}
	channel->word_count = channel->payload_place =
		place_roles(channel->roles, 0, channel->places);
	vector_for_each(member, contexts) {
		const char *name = name_of_context(member->name);

		if (name && !strcmp(name, COUNTERS_CONTEXT))
			channel->counters_context = member->name;
		else if (name && member->type == MEMBER_VARIANT)
			vector_push(&channel->stacks,
				    (struct stack_context){ name, member - contexts->items,
							    rank_context(name) });
	}
	if (channel->stacks.count)
		qsort(channel->stacks.items, channel->stacks.count, sizeof(*channel->stacks.items),
		      compare_contexts);
	return channel;
}

void channel_layout_set_origin(struct channel_layout *channel, const char *host, const char *domain,
			       const char *procname, int64_t pid)
{
	channel->host = host ?: "";
	channel->is_kernel = domain && !strcmp(domain, "kernel");
	channel->procname = procname;
	channel->pid = pid;
}

void channel_layout_destroy(struct channel_layout *channel)
{
	vector_deinit(&channel->stacks);
	vector_deinit(&channel->events);
	hash_map_deinit(&channel->events_by_id);
	free(channel);
}
