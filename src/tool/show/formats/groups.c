/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/groups.h"

#include <string.h>

struct grouper {
	const struct report *report;
	struct named_stacks named;
	group_list groups;
	struct hash_map by_identity; /* index + 1 */
};

void groups_deinit(group_list *groups)
{
	vector_for_each(group, groups)
		free(group->name);
	vector_deinit(groups);
}

static char *name_of_bin(enum grouping grouping, uint32_t bin)
{
	if (bin == ENDLESS_BIN)
		return xstrdup("never freed");
	return xformat("up to %s",
		       amount_for_reading(bin_limit(grouping, bin),
					  grouping == GROUP_SIZE ? UNIT_BYTES : UNIT_NANOSECONDS)
			       .text);
}

/* Numbers differ from run to run, so a comparison goes by names alone. */
static struct group group_of_process(const struct report *report, const struct trace_info *trace,
				     const struct process *process)
{
	if (report->base)
		return (struct group){ .name = xstrdup(process->name ?: "process") };
	return (struct group){ .name = text_of_process(process, trace->has_several_hosts),
			       .process = process };
}

static struct group group_of_thread(const struct report *report, const struct trace_info *trace,
				    const struct thread *thread)
{
	if (report->base)
		return (struct group){ .name = xstrdup(thread_name(thread) ?: "thread") };
	return (struct group){ .name = text_of_thread(thread, trace->has_several_hosts),
			       .thread = thread };
}

static struct group group_of_code(struct grouper *grouper, const struct site *site)
{
	const struct report *report = grouper->report;
	struct named_stacks *named = &grouper->named;
	uint32_t stack = report_call_site(named, named_stacks_add_site(named, site));
	const struct place *place = is_root(stack) ? NULL : named_stacks_top(named, stack);
	const char *module = place && place->module ? place->module->name : NULL;

	if (!place)
		return (struct group){ .name = xstrdup(text_of_root(stack, false)) };
	if (report->grouping == GROUP_MODULE)
		return (struct group){ .name = xstrdup(module ?: "[no module]") };
	if (report->grouping == GROUP_FILE && place->file)
		return (struct group){ .name = xstrdup(place->file) };
	/* Two builds may be named differently. */
	return (struct group){ .name = xstrdup(
				       report->grouping == GROUP_FILE
					       ? "[no file]"
					       : report_function_name(report, place->function)),
			       .module = report->base || (report->grouping == GROUP_FUNCTION &&
							  !place->function->symbol)
						 ? NULL
						 : module,
			       .place = place };
}

struct group group_of_number(const struct report *report, const struct trace_info *trace,
			     uint32_t number)
{
	const struct string_pool *strings = &trace->stacks->strings;

	switch (report->grouping) {
	case GROUP_THREAD:
		return group_of_thread(report, trace, trace->processes.threads.items[number - 1]);
	case GROUP_PROCESS:
		return group_of_process(report, trace,
					trace->processes.processes.items[number - 1]);
	case GROUP_EVENT:
		return (struct group){ .name = xstrdup(string_pool_text(strings, number)) };
	case GROUP_FIELD:
		return (struct group){ .name = xstrdup(string_pool_text(
					       strings, trace->group_names.items[number])) };
	default:
		return (struct group){ .name = name_of_bin(report->grouping, number),
				       .bin = number };
	}
}

static struct group group_of_site(struct grouper *grouper, const struct trace_info *trace,
				  const struct site *site)
{
	const struct report *report = grouper->report;

	if (report->grouping == GROUP_MODULE || report->grouping == GROUP_FUNCTION ||
	    report->grouping == GROUP_FILE)
		return group_of_code(grouper, site);
	return group_of_number(report, trace,
			       report->grouping == GROUP_EVENT ? site->event : site->group);
}

/* Takes the name over. */
static void add(struct grouper *grouper, struct group group, bool is_base, struct holding part,
		double variance)
{
	uint64_t identity[] = { hash_buffer(group.name, strlen(group.name), 0),
				(uintptr_t) group.module, (uintptr_t) group.thread,
				(uintptr_t) group.process };
	uint32_t *number =
		hash_map_slot(&grouper->by_identity, hash_buffer(identity, sizeof(identity), 0));
	struct row *row;

	if (*number && grouper->groups.items) {
		free(group.name);
	} else {
		group.row.stack = grouper->groups.count; /* equal amounts keep their order */
		vector_push(&grouper->groups, group);
		*number = grouper->groups.count;
	}
	row = &grouper->groups.items[*number - 1].row;
	*(is_base ? &row->base_amount : &row->amount) += part.bytes;
	*(is_base ? &row->base_count : &row->count) += part.blocks;
	row->variance += variance;
}

struct peak_adder {
	struct grouper *grouper;
	const struct sums *sums;
	VECTOR(bool) is_added; /* by process number */
};

/* As for the whole trace, a process's peak is that of its largest heap, which comes first. */
static void add_peak(void *data, const struct process *process, const struct ledger *ledger)
{
	struct peak_adder *adder = data;
	const struct report *report = adder->grouper->report;
	struct holding peak = { ledger->peak, 0 };
	double variance = 0;

	if (*annotation_at(&adder->is_added, process->number))
		return;
	adder->is_added.items[process->number] = true;
	vector_for_each(account, &ledger->accounts) {
		peak.blocks += ledger_at_peak(ledger, account).blocks;
		variance += ledger_variance_at_peak(ledger, account);
	}
	if (peak.bytes)
		add(adder->grouper, group_of_process(report, adder->sums->trace, process),
		    adder->sums == report->base, peak, variance);
}

static void add_sums(struct grouper *grouper, const struct sums *sums)
{
	const struct report *report = grouper->report;

	if (has_own_peaks(report)) {
		struct peak_adder adder = { grouper, sums, { 0 } };

		measures[report->measure]->analyser->visit_ledgers(sums, add_peak, &adder);
		vector_deinit(&adder.is_added);
		return;
	}
	vector_for_each(site, &sums->sites) {
		struct holding part = { site->sums[report->measure],
					site->sums[count_of(report->measure)] };

		if (part.bytes || part.blocks)
			add(grouper, group_of_site(grouper, sums->trace, site),
			    sums == report->base, part, sums_variance(sums, site, report->measure));
	}
}

static int compare_groups(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	if (a->bin != b->bin)
		return a->bin < b->bin ? -1 : 1;
	return compare_rows(&a->row, &b->row);
}

group_list report_groups(const struct report *report)
{
	struct grouper grouper = { .report = report };

	report_name_callers(report, BY_LINE, &grouper.named);
	/* In a comparison too, a frame keeps its file and its module. */
	grouper.named.grain = BY_LINE;
	add_sums(&grouper, report->sums);
	if (report->base)
		add_sums(&grouper, report->base);
	if (grouper.groups.count)
		qsort(grouper.groups.items, grouper.groups.count, sizeof(struct group),
		      compare_groups);
	named_stacks_deinit(&grouper.named);
	hash_map_deinit(&grouper.by_identity);
	return grouper.groups;
}
