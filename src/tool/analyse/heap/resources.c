/* SPDX-License-Identifier: MIT */
/* Knows each resource and file descriptor by its key. The heap that counts them is separate. */
#include "tool/analyse/heap/heap_parts.h"

static uint32_t text_of_field(struct profile *profile, const struct event *event, const char *name)
{
	return name && event_find_field(event, name, &heap_state(profile)->field)
		       ? field_value_spell(&heap_state(profile)->field,
					   &profile->trace->stacks->strings)
		       : 0;
}

static void note_open(struct profile *profile, struct resource *resource, const struct event *event,
		      uint32_t site)
{
	const char *key_field = profile->selector.selection->resource_key;

	*resource = (struct resource){ .process = event->thread->process,
				       .opened_at = event->time,
				       .size = (int64_t) event->block.size,
				       .stack = event->stack,
				       .site = event->block.is_inherited ? 0 : site,
				       .is_open = true,
				       .is_inherited = event->block.is_inherited };
	if ((site || event->block.is_inherited) && !profile->choose_site) {
		resource->key = text_of_field(profile, event, key_field ?: "fd");
		resource->path = text_of_field(profile, event, key_field ? NULL : "path");
	}
}

/* It goes to the stack that opened the resource, with the stack that closed it again. */
static void count_second_close(struct profile *profile, const struct resource *resource,
			       const struct event *event, uint32_t site)
{
	if (!resource->is_inherited)
		site = resource->site ? profile_site(profile, resource->stack, event) : 0;
	profile_count(profile, site, MEASURE_DOUBLE_CLOSES, 1);
	if (site && event->stack) {
		profile_released(profile, site, event->stack)->blocks++;
		heap_state(profile)->has_free_stacks = true;
	}
}

void heap_add_resource_event(struct profile *profile, const struct event *event, uint32_t site)
{
	struct heap_state *state = heap_state(profile);
	const struct process *process = event->thread->process;
	uint32_t *number;
	struct resource *resource;

	if (!profile_counts_resources(profile))
		return;
	number = hash_map_slot(&state->resources_by_key,
			       key_in_process(process, event->block.address));
	if (!*number && event->kind == EVENT_ALLOC) {
		vector_push(&state->resources, (struct resource){ 0 });
		*number = state->resources.count;
	}
	resource = *number ? &state->resources.items[*number - 1] : NULL;
	/* As with dup2, a descriptor's number that is given again has been closed. */
	if (resource && resource->is_open && event->kind == EVENT_ALLOC)
		heap_add_event(profile,
			       &(struct event){ .kind = EVENT_FREE,
						.time = event->time,
						.thread = event->thread,
						.block.address = event->block.address,
						.label = event->label },
			       0);
	if (resource && event->kind == EVENT_ALLOC)
		note_open(profile, resource, event, site);
	else if (resource && resource->is_open)
		resource->is_open = false;
	else if (resource && event->block.is_bad_close)
		count_second_close(profile, resource, event, site);
	/* A child has what its parent had opened, though the system knows that of descriptors. */
	else if (event->block.is_bad_close &&
		 !(process->is_fork && profile->selector.selection->resource_open))
		profile_count(profile, site, MEASURE_STRAY_CLOSES, 1);
	heap_add_event(profile, event, event->block.is_inherited ? 0 : site);
}
