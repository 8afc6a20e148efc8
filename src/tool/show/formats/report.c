/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/report.h"

#include <inttypes.h>

const struct report_format *const report_formats[] = {
	&text_format, &folded_format, &pprof_format, &perfetto_format,
	&json_format, &html_format,   &ctf_format,   NULL,
};

static void check_stretches(struct report *report)
{
	const struct selector *selector = &report->sums->profile->selector;

	/* That a function is in no stretch is an answer, as that it is on no stack is. */
	if (!selector->stretches.count && selector->saw_opening)
		caveats_add(
			&report->caveats, "no-match", DOUBT_EITHER_WAY,
			"No stretch begins in the threads and the time that were selected. Widen --pid, --tid, --begin, --end or --field.");
	if (report->each->misses_peaks)
		caveats_add(
			&report->caveats, "many-stretches", DOUBT_EITHER_WAY,
			"More than %d stretches overlap in one thread, which is too many to follow the peak of each. Check that each opening event gets its closing one, or use --by bytes.",
			MOST_OVERLAPPING_PEAKS);
}

static void check_descriptors(struct report *report)
{
	const int64_t *totals = report->descriptors->totals;

	if (report->measure == MEASURE_LEAKS && totals[MEASURE_LEAKS])
		caveats_add(&report->caveats, "leaked-descriptors", DOUBT_NONE,
			    "These figures are of memory. %" PRId64
			    " file descriptor%s never closed: see --heap fd.",
			    totals[MEASURE_LEAKS], totals[MEASURE_LEAKS] == 1 ? " was" : "s were");
}

const caveat_list *report_caveats(struct report *report)
{
	caveat_list *caveats = &report->caveats;

	caveats_deinit(caveats);
	*caveats = (caveat_list){ 0 };
	if (report->base) {
		caveats_of_sums(caveats, report->base, report->measure);
		vector_for_each(caveat, caveats) {
			char *message =
				xformat("In %s: %s", report->base->trace->path, caveat->message);

			free(caveat->message);
			caveat->message = message;
			if (caveat->doubt == DOUBT_WITHIN_MARGIN) {
				/* What the base may lack is what the difference may have too much.
				 */
				caveat->excess = caveat->margin_above;
				caveat->margin_above = 0;
			} else if (caveat->doubt) {
				caveat->doubt = DOUBT_EITHER_WAY;
			}
		}
	}
	caveats_of_sums(caveats, report->sums, report->measure);
	if (report->each)
		check_stretches(report);
	if (report->descriptors)
		check_descriptors(report);
	if (report->base && report->grouping == GROUP_FIELD && report->trace->has_address_groups)
		caveats_add(
			caveats, "address-groups", report->each ? DOUBT_EITHER_WAY : DOUBT_NONE,
			"Some rows are named by an address, which differs from run to run, so they cannot be compared. Name them with --label, and record from the program's start.");
	if (report->grouping == GROUP_THREAD && report->trace->lacks_tid)
		caveats_add_fault(caveats, FAULT_NO_TID, DOUBT_NONE);
	caveats_of_names(caveats, report->trace->stacks, report->style.shown_modules);
	return caveats;
}

const char *report_grouping_name(const struct report *report)
{
	return report->grouping == GROUP_FIELD
		       ? report->sums->profile->selector.selection->group_field
		       : grouping_names[report->grouping];
}

int64_t report_total(const struct report *report, enum quantity quantity)
{
	return report->sums->totals[quantity] - (report->base ? report->base->totals[quantity] : 0);
}

bool report_is_estimate(const struct report *report, enum quantity measure)
{
	return is_estimate(report->sums, measure) ||
	       (report->base && is_estimate(report->base, measure));
}

int64_t report_error(const struct report *report, enum quantity measure)
{
	return error_of_variance(variance_of_total(report->sums, measure) +
				 (report->base ? variance_of_total(report->base, measure) : 0));
}

void report_name_stacks(const struct report *report, enum grain grain, struct named_stacks *ret)
{
	/* Lines move between builds, so two traces are compared by their functions. */
	if (report->base)
		grain = report_function_grain(report);
	named_stacks_init(ret, report->trace->stacks, grain,
			  report->sums->profile->selector.selection->includes_internals);
}

void report_name_callers(const struct report *report, enum grain grain, struct named_stacks *ret)
{
	report_name_stacks(report, grain, ret);
	ret->folds_library = !ret->keeps_startup;
	if (!ret->keeps_startup || report->allocators.count)
		ret->allocators = &report->allocators;
}

uint32_t report_call_site(const struct named_stacks *named, uint32_t stack)
{
	for (uint32_t at = stack; !is_root(at); at = call_tree_caller(&named->tree, at)) {
		if (!place_is_in_runtime(named_stacks_top(named, at)))
			return at;
	}
	return stack;
}

enum grain report_function_grain(const struct report *report)
{
	return report->style.has_full_names ? BY_SIGNATURE : BY_NAME;
}

const char *report_function_name(const struct report *report, const struct function *function)
{
	return report->style.has_full_names ? function->signature : function->name;
}

char *report_heap_name(const struct report *report, const struct heap *heap)
{
	const struct trace_info *trace = report->trace;
	char *process = text_of_process(heap->process, trace->has_several_hosts);
	char *name = xformat("%s%s%s", process, heap->name ? " " : "",
			     string_pool_text(&trace->stacks->strings, heap->name));

	free(process);
	return name;
}
