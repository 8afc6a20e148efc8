/* SPDX-License-Identifier: MIT */
/* The measures that the heap's analyser follows. */
#include "tool/analyse/heap/heap_parts.h"

#define HEAP_TRAITS (IS_OF_HEAP | GROUPS_BY_SIZE)

/* A resource counts as one byte, so these only spell the same sums in another way. */
#define COUNTING(name_, title_, noun_) \
	(&(const struct measure){ .name = (name_), .title = (title_), .noun = (noun_) })

static bool has_blocks(const struct profile *profile)
{
	return profile_counts_resources(profile) || trace_has(profile->trace, EVENT_ALLOC) ||
	       trace_has(profile->trace, EVENT_REALLOC);
}

/* For a program that has ended, the live bytes say little that the leaks do not. */
static bool has_live_blocks(const struct profile *profile)
{
	return has_blocks(profile) &&
	       (profile->selector.selection->wants_live || profile->trace->sample_interval ||
		trace_has_running_process(profile->trace));
}

static bool has_growth(const struct profile *profile)
{
	return has_blocks(profile) && profile_follows_growth(profile);
}

static bool has_freeing_stacks(const struct sums *sums, const struct site *site)
{
	return heap_state(sums->profile)->has_free_stacks && !site->sums[MEASURE_DOUBLE_CLOSES];
}

const struct related_stacks freeing_stacks = { "freed_by", "bytes", "freed", has_freeing_stacks };

static bool has_second_closes(const struct sums *sums, const struct site *site)
{
	(void) sums;
	return site->sums[MEASURE_DOUBLE_CLOSES];
}

static const struct related_stacks second_closes = { "freed_by", "bytes", "closed again",
						     has_second_closes };

const struct measure allocations_measure = {
	.name = "allocations",
	.title = "allocations",
	.traits = HEAP_TRAITS | ONLY_GROWS | GROUPS_BY_LIFETIME | IS_ALWAYS_IN_JSON,
	.analyser = &heap_analyser,
	.source = EVENT_ALLOC,
	.record_with = "--heap",
	.is_available = has_blocks,
	.related = &freeing_stacks,
	.noun = "allocation",
	.default_rank = 10,
	.of_resources = COUNTING("allocations", "opens", "open"),
};

const struct measure bytes_measure = {
	.name = "bytes",
	.title = "bytes allocated",
	.unit = UNIT_BYTES,
	.traits = HEAP_TRAITS | ONLY_GROWS | GROUPS_BY_LIFETIME | IS_ALWAYS_IN_JSON,
	.analyser = &heap_analyser,
	.source = EVENT_ALLOC,
	.record_with = "--heap",
	.is_available = has_blocks,
	.related = &freeing_stacks,
	.noun = "allocation",
	.counted = MEASURE_ALLOCATIONS,
	.of_resources = COUNTING("bytes", "opens", "open"),
};

const struct measure peak_measure = {
	.name = "peak",
	.title = "bytes live at the peak",
	.unit = UNIT_BYTES,
	.traits = HEAP_TRAITS | IS_PEAK | IS_ALWAYS_IN_JSON,
	.analyser = &heap_analyser,
	.source = EVENT_ALLOC,
	.record_with = "--heap",
	.is_available = has_blocks,
	.related = &freeing_stacks,
	.noun = "block",
	.counted = PEAK_BLOCKS,
	.count_key = "peak_blocks",
	.of_resources = COUNTING("peak", "resources open at the peak", "resource"),
};

const struct measure leaks_measure = {
	.name = "leaks",
	.title = "bytes leaked",
	.unit = UNIT_BYTES,
	.traits = HEAP_TRAITS | NEEDS_START | NEEDS_END | IS_RESTATED | IS_ALWAYS_IN_JSON,
	.analyser = &heap_analyser,
	.source = EVENT_ALLOC,
	.record_with = "--heap",
	.is_available = has_blocks,
	.related = &freeing_stacks,
	.noun = "block",
	.counted = LEAKED_BLOCKS,
	.count_key = "leaked_blocks",
	.excludes = is_never_a_leak,
	.of_resources = COUNTING("leaks", "resources never closed", "resource"),
};

const struct measure temporary_measure = {
	.name = "temporary",
	.title = "temporary allocations",
	.traits = HEAP_TRAITS | IS_ALWAYS_IN_JSON,
	.analyser = &heap_analyser,
	.source = EVENT_ALLOC,
	.record_with = "--heap",
	.is_available = has_blocks,
	.related = &freeing_stacks,
	.noun = "allocation",
	.of_resources = COUNTING("temporary", "temporary resources", "resource"),
};

const struct measure live_measure = {
	.name = "live",
	.title = "bytes live",
	.unit = UNIT_BYTES,
	.traits = HEAP_TRAITS | IS_STATE | NEEDS_START | IS_RESTATED,
	.analyser = &heap_analyser,
	.source = EVENT_ALLOC,
	.record_with = "--heap",
	.is_available = has_live_blocks,
	.related = &freeing_stacks,
	.noun = "block",
	.counted = LIVE_BLOCKS,
	.count_key = "live_blocks",
	.of_resources = COUNTING("live", "resources still open", "resource"),
};

const struct measure growth_measure = {
	.name = "growth",
	.title = "growth in bytes an hour",
	.unit = UNIT_BYTES,
	.traits = HEAP_TRAITS | IS_STATE | IS_RATE | IS_RESTATED,
	.analyser = &heap_analyser,
	.source = EVENT_ALLOC,
	.record_with = "--heap",
	.is_available = has_growth,
	.related = &freeing_stacks,
	.of_resources = COUNTING("growth", "growth in resources an hour", NULL),
};

const struct measure stray_closes_measure = {
	.name = "stray-closes",
	.title = "closes without an open",
	.traits = HEAP_TRAITS | NEEDS_WHOLE_HISTORY | IS_DEFECT,
	.analyser = &heap_analyser,
	.source = EVENT_ALLOC,
	.record_with = "--fds, or give report --resource",
	.is_available = profile_counts_resources,
	.related = &freeing_stacks,
	.noun = "close",
};

const struct measure double_closes_measure = {
	.name = "double-closes",
	.title = "second closes",
	.traits = HEAP_TRAITS | NEEDS_WHOLE_HISTORY | IS_DEFECT,
	.analyser = &heap_analyser,
	.source = EVENT_ALLOC,
	.record_with = "--fds, or give report --resource",
	.is_available = profile_counts_resources,
	.related = &second_closes,
	.noun = "close",
};
