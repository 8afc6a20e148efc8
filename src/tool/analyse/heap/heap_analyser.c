/* SPDX-License-Identifier: MIT */
#include <inttypes.h>

#include "tool/analyse/heap/heap_parts.h"

static void add_event(struct profile *profile, const struct event *event, uint32_t site)
{
	if (likely(event_kind_is_of_heap(event->kind)))
		(unlikely(event->is_resource) ? heap_add_resource_event
					      : heap_add_event)(profile, event, site);
	else if (event->kind == EVENT_ALLOCATOR_TOTAL)
		heap_add_allocator_total(profile, event);
	else
		heap_add_thread_event(profile, event, site != 0);
}

static void free_state(void *data)
{
	struct heap_state *state = data;

	vector_for_each(heap, &state->heaps) {
		heap_deinit(*heap);
		free(*heap);
	}
	vector_deinit(&state->heaps);
	vector_deinit(&state->threads);
	vector_deinit(&state->series);
	vector_deinit(&state->births);
	vector_deinit(&state->origins);
	vector_deinit(&state->joinable_threads);
	vector_deinit(&state->thread_table_bytes);
	vector_deinit(&state->resources);
	vector_deinit(&state->allocator_totals);
	hash_map_deinit(&state->heaps_by_key);
	hash_map_deinit(&state->weights_carried);
	hash_map_deinit(&state->series_by_key);
	hash_map_deinit(&state->births_by_block);
	hash_map_deinit(&state->origins_by_block);
	hash_map_deinit(&state->origins_by_key);
	hash_map_deinit(&state->joinable_by_handle);
	hash_map_deinit(&state->resources_by_key);
	inheritance_deinit(&state->inheritance);
	field_value_deinit(&state->field);
	bad_frees_deinit(&state->bad_frees);
}

static int compare_heaps(const void *left, const void *right)
{
	const struct heap *a = ((const struct heap_sums *) left)->heap;
	const struct heap *b = ((const struct heap_sums *) right)->heap;

	if (a->ledger.peak != b->ledger.peak)
		return a->ledger.peak < b->ledger.peak ? 1 : -1;
	if (a->process != b->process)
		return a->process->number < b->process->number ? -1 : 1;
	return (a->name > b->name) - (a->name < b->name);
}

static void sum(struct sums *sums)
{
	struct heap_result *result = heap_result(sums);

	if (!sums->sites.count || !heap_state(sums->profile)->heaps.count)
		return;
	vector_for_each(heap, &heap_state(sums->profile)->heaps) {
		vector_push(&result->heaps, (struct heap_sums){ .heap = *heap });
		/* A pool that is reset hands its addresses out again without freeing them. */
		result->missing_frees += (*heap)->name ? 0 : (*heap)->owed;
	}
	sum_leaks(sums);
	qsort(result->heaps.items, result->heaps.count, sizeof(struct heap_sums), compare_heaps);
	sums_count_peak(sums, &result->heaps.items[0].heap->ledger, MEASURE_PEAK);
	sum_live_blocks(sums);
}

static void free_result(void *result)
{
	vector_deinit(&((struct heap_result *) result)->heaps);
}

static void check(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	const struct trace_info *trace = sums->trace;
	const struct trace_health *health = &trace->health;
	enum doubt of_frees = measure_is(measure, IS_OF_HEAP) && !measure_is(measure, ONLY_GROWS)
				      ? DOUBT_EITHER_WAY
				      : DOUBT_NONE;

	caveats_of_services(caveats, sums, measure);
	if (profile_counts_resources(sums->profile)) {
		if (!sums->profile->selector.selection->resource_open)
			caveats_of_descriptors(caveats, sums, measure);
		return;
	}
	if (sums->totals[MEASURE_ALLOCATIONS] && !trace_has(trace, EVENT_FREE))
		caveats_add(
			caveats, "no-frees", of_frees,
			"Frees were not recorded, so the peak and the leaks mean nothing. Next time run: lttng enable-event -u 'lttng_ust_libc:*'");
	else if (heap_result(sums)->missing_frees && !health->lost_events &&
		 !health->lost_packets && !health->damaged_files)
		caveats_add(
			caveats, "missing-frees", DOUBT_NONE,
			"%" PRIu64
			" addresses were allocated again with no free between, so some leaks may be false. Leave free and realloc unfiltered, and enable each event in one channel only.",
			heap_result(sums)->missing_frees);
	if (measure_is(measure, IS_OF_HEAP))
		caveats_of_pools(caveats, sums);
	if (measure_is(measure, IS_OF_HEAP | COUNTS_HEAP_CALLS))
		caveats_of_attached_heaps(caveats, sums, measure);
	caveats_of_wrapper(caveats, sums, measure);
}

static void describe(const struct sums *sums, enum figure_place place,
		     struct figure_writer *figures)
{
	struct heap_result *result = heap_result(sums);

	if (place == IN_TRACE && sums->trace->sample_interval) {
		figures->number(figures, "sample_bytes", sums->trace->sample_interval);
		figures->number(figures, "samples", (int64_t) sums->trace->sample_count);
	} else if (place == IN_TOTALS) {
		figures->number(figures, "failed_allocations",
				heap_state(sums->profile)->failed_allocations);
		figures->number(figures, "foreign_frees", heap_state(sums->profile)->foreign_frees);
		figures->number(figures, "unjoined_threads", result->unjoined_threads);
		figures->number(figures, "kept_bytes", result->kept.bytes);
		figures->number(figures, "suppressed_bytes", result->suppressed.bytes);
	}
}

static void visit_ledgers(const struct sums *sums, ledger_visitor *visit, void *data)
{
	vector_for_each(item, &heap_result(sums)->heaps)
		visit(data, item->heap->process, &item->heap->ledger);
}

const struct analyser heap_analyser = {
	.kinds = KIND_BIT(EVENT_ALLOC) | KIND_BIT(EVENT_REALLOC) | KIND_BIT(EVENT_FREE) |
		 KIND_BIT(EVENT_THREAD_CREATE) | KIND_BIT(EVENT_THREAD_RELEASE) |
		 KIND_BIT(EVENT_ALLOCATOR_TOTAL),
	.state_size = sizeof(struct heap_state),
	.result_size = sizeof(struct heap_result),
	.add_event = add_event,
	.free_state = free_state,
	.sum = sum,
	.free_result = free_result,
	.check = check,
	.summarise = summarise_heap,
	.describe = describe,
	.visit_ledgers = visit_ledgers,
};
