/* SPDX-License-Identifier: MIT */
/* The report for programs. The man page of report lists the keys. */
#include "tool/analyse/rank/releases.h"
#include "tool/show/formats/groups.h"
#include "tool/show/formats/json.h"
#include "tool/show/formats/stretch_rows.h"

enum {
	SCHEMA_VERSION = 1
};

struct json_figures {
	struct figure_writer writer; /* first, so that write_figure can get back here */
	struct json *json;
};

static void write_figure(struct figure_writer *writer, const char *key, int64_t value)
{
	json_number(((struct json_figures *) writer)->json, key, value);
}

static void write_text(struct figure_writer *writer, const char *key, const char *text)
{
	json_text(((struct json_figures *) writer)->json, key, text);
}

static void open_figures(struct figure_writer *writer, const char *key, char bracket)
{
	json_open(((struct json_figures *) writer)->json, key, bracket);
}

static void close_figures(struct figure_writer *writer, char bracket)
{
	json_close(((struct json_figures *) writer)->json, bracket);
}

static void describe(struct json *json, const struct sums *sums, enum figure_place place)
{
	struct json_figures figures = { { write_figure, write_text, open_figures, close_figures },
					json };

	for_each_analyser(analyser, sums->profile) {
		if ((*analyser)->describe)
			(*analyser)->describe(sums, place, &figures.writer);
	}
}

static void write_totals(struct json *json, const struct sums *sums)
{
	json_open(json, "totals", '{');
	for (enum quantity i = 0; i < MEASURE_COUNT; i++) {
		char *key;

		/* A 0 would say that there was none. */
		if (!measure_is(i, IS_ALWAYS_IN_JSON) && !profile_can_measure(sums->profile, i))
			continue;
		key = xstrdup(measures[i]->name);
		for (char *dash = key; (dash = strchr(dash, '-'));)
			*dash = '_';
		json_number(json, key, sums->totals[i]);
		free(key);
		if (measures[i]->count_key)
			json_number(json, measures[i]->count_key, sums->totals[count_of(i)]);
	}
	describe(json, sums, IN_TOTALS);
	json_close(json, '}');
}

static void write_heap(struct json *json, const struct trace_info *trace,
		       const struct heap_sums *sums)
{
	const struct heap *heap = sums->heap;

	json_open(json, NULL, '{');
	json_process(json, heap->process);
	json_text(json, "heap",
		  heap->name ? string_pool_text(&trace->stacks->strings, heap->name) : "malloc");
	json_number(json, "allocations", heap->allocations);
	json_number(json, "bytes", heap->bytes);
	json_number(json, "peak", heap->ledger.peak);
	json_number(json, "peak_elapsed_ns",
		    heap->ledger.peak ? heap->ledger.peak_time - trace->first_time : 0);
	json_number(json, "leaks", sums->leaked.bytes);
	json_number(json, "leaked_blocks", sums->leaked.blocks);
	if (heap->process->was_left_running)
		json_number(json, "live", sums->live);
	json_boolean(json, "ended_in_exec", heap->process->ended_in_exec);
	json_close(json, '}');
}

static void write_heaps(struct json *json, const struct sums *sums)
{
	vector_for_each(heap, &heap_result(sums)->heaps) {
		if (heap->heap->allocations || heap->live)
			write_heap(json, sums->trace, heap);
	}
}

/* The descriptors may be NULL. */
static void write_profile(struct json *json, const struct sums *sums,
			  const struct sums *descriptors)
{
	const struct trace_info *trace = sums->trace;

	json_open(json, "trace", '{');
	json_text(json, "path", trace->path);
	json_number(json, "begin_ns", trace->first_time);
	json_number(json, "duration_ns", trace->last_time - trace->first_time);
	json_number(json, "events", trace->event_count);
	json_number(json, "lost_events", trace->health.lost_events);
	json_number(json, "lost_packets", trace->health.lost_packets);
	describe(json, sums, IN_TRACE);
	json_close(json, '}');
	write_totals(json, sums);
	json_open(json, "heaps", '[');
	write_heaps(json, sums);
	if (descriptors)
		write_heaps(json, descriptors);
	json_close(json, ']');
	describe(json, sums, IN_REPORT);
}

static void write_amounts(struct json *json, const struct report *report, const struct row *row)
{
	json_number(json, "value", row_change(row));
	if (report_is_estimate(report, report->measure))
		json_number(json, "error", error_of_variance(row->variance));
	json_number(json, "count", row->count - row->base_count);
	if (report->base) {
		json_number(json, "before", row->base_amount);
		json_number(json, "after", row->amount);
	}
}

static void write_stack(struct json *json, const struct report *report,
			const struct named_stacks *named, uint32_t stack)
{
	json_open(json, "frames", '[');
	for (size_t shown = 0; !is_root(stack) && shown < (report->depth ?: SIZE_MAX); shown++) {
		const struct place *place = named_stacks_top(named, stack);

		note_if_unnamed(report->style.shown_modules, place);
		/* A merged frame stands for several lines and addresses, so it gives none. */
		json_place(json,
			   report->base ? &(struct place){ .function = place->function } : place);
		stack = call_tree_caller(&named->tree, stack);
	}
	json_close(json, ']');
	json_text(json, "end", json_end_of(is_root(stack) ? stack : ROOT_CUT));
}

static void write_releases(struct json *json, const struct report *report,
			   const struct named_stacks *named, const struct row *row,
			   const release_rows *releases)
{
	const struct related_stacks *related = measures[report->measure]->related;

	json_open(json, related->key, '[');
	for (size_t i = releases_find(releases, row);
	     i < releases->count && release_is_of(&releases->items[i], row); i++) {
		json_open(json, NULL, '{');
		json_number(json, "count", releases->items[i].freed.blocks);
		json_number(json, related->amount_key, releases->items[i].freed.bytes);
		write_stack(json, report, named, releases->items[i].freeing_stack);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void write_rows(struct json *json, const struct report *report, struct named_stacks *named,
		       const struct sums *sums, const row_list *rows, size_t top)
{
	release_rows releases = rank_releases(named, sums, report->measure);

	json_open(json, "stacks", '[');
	for (size_t i = 0; i < rows->count && i < top; i++) {
		const struct row *row = &rows->items[i];

		json_new_line(json);
		json_open(json, NULL, '{');
		write_amounts(json, report, row);
		if (row->kind)
			json_text(json, "kind",
				  string_pool_text(&named->table->strings, row->kind));
		if (row->label != row->kind)
			json_text(json, measures[report->measure]->label_key ?: "heap",
				  string_pool_text(&named->table->strings, row->label));
		if (row->is_idle)
			json_boolean(json, "idle", true);
		write_stack(json, report, named, row->stack);
		if (releases.count)
			write_releases(json, report, named, row, &releases);
		json_close(json, '}');
	}
	json_close(json, ']');
	vector_deinit(&releases);
}

static void write_functions(struct json *json, const struct report *report,
			    const struct named_stacks *named, const row_list *rows)
{
	function_totals functions = rank_functions(named, rows);

	json_open(json, "functions", '[');
	for (size_t i = 0; i < functions.count && i < (report->top ?: SIZE_MAX); i++) {
		const struct function_total *function = &functions.items[i];

		note_if_unnamed(report->style.shown_modules, function->place);
		json_new_line(json);
		json_open(json, NULL, '{');
		json_text(json, "function",
			  report_function_name(report, function->place->function));
		json_number(json, "self", function->self);
		json_number(json, "total", function->total);
		json_number(json, "count", function->count);
		json_close(json, '}');
	}
	json_close(json, ']');
	vector_deinit(&functions);
}

static void write_groups(struct json *json, const struct report *report)
{
	group_list groups = report_groups(report);
	size_t top = is_histogram(report->grouping) ? SIZE_MAX : report->top ?: SIZE_MAX;
	char *name = xformat("%s%s", report->grouping == GROUP_FIELD ? "field:" : "",
			     report_grouping_name(report));

	json_text(json, "group_by", name);
	free(name);
	json_open(json, "groups", '[');
	for (size_t i = 0; i < groups.count && i < top; i++) {
		const struct group *group = &groups.items[i];

		json_new_line(json);
		json_open(json, NULL, '{');
		json_text(json, "name", group->name);
		write_amounts(json, report, &group->row);
		if (group->place)
			note_if_unnamed(report->style.shown_modules, group->place);
		if (group->module)
			json_text(json, "module", group->module);
		if (group->thread)
			json_thread(json, group->thread);
		if (group->process)
			json_process(json, group->process);
		if (group->bin && group->bin != ENDLESS_BIN) {
			json_number(json, "min", bin_limit(report->grouping, group->bin - 1) + 1);
			json_number(json, "max", bin_limit(report->grouping, group->bin));
		}
		json_close(json, '}');
	}
	json_close(json, ']');
	groups_deinit(&groups);
}

static void write_spread(struct json *json, const char *key, const struct spread *spread)
{
	json_open(json, key, '{');
	json_number(json, "median", spread->median);
	json_number(json, "p99", spread->percentile_99);
	json_number(json, "max", spread->maximum);
	json_close(json, '}');
}

static void write_figures(struct json *json, const struct report *report,
			  const struct stretch_row *row)
{
	static const char *const keys[STRETCH_COLUMNS] = { "value", "duration_ns", "allocations",
							   "cpu_ns", "wait_ns" };

	json_number(json, "count", row->after.count - row->before.count);
	for (enum stretch_column i = 0; i < STRETCH_COLUMNS; i++) {
		struct spread spread = stretch_row_change(row, i);

		if (i == COLUMN_VALUE || profile_can_measure(report->sums->profile,
							     measure_of_column(i, report->measure)))
			write_spread(json, keys[i], &spread);
	}
}

static void write_stretch_row(struct json *json, const struct report *report,
			      const struct stretch_row *row)
{
	write_figures(json, report, row);
	if (!report->base)
		return;
	json_open(json, "before", '{');
	write_figures(json, report, &(struct stretch_row){ .after = row->before });
	json_close(json, '}');
	json_open(json, "after", '{');
	write_figures(json, report, &(struct stretch_row){ .after = row->after });
	json_close(json, '}');
}

static void write_split(struct json *json, struct report *alone, struct named_stacks *named,
			const struct worst_stretch *worst)
{
	row_list rows;

	json_open(json, "split", '{');
	json_number(json, "running_ns", worst->split.running);
	json_number(json, "asleep_ns", worst->split.asleep);
	json_number(json, "preempted_ns", worst->split.preempted);
	json_number(json, "undetermined_ns", worst->split.undetermined);
	alone->measure = MEASURE_WAIT;
	rows = rank_stacks(named, &worst->sums, NULL, MEASURE_WAIT, true);
	write_rows(json, alone, named, &worst->sums, &rows, rows.count);
	json_close(json, '}');
	vector_deinit(&rows);
}

static void write_worst(struct json *json, const struct report *whole, struct named_stacks *named,
			const struct worst_stretch *worst)
{
	const struct stretch *stretch = worst->measured->stretch;
	row_list rows = rank_stacks(named, &worst->sums, NULL, worst->measure, true);
	struct report alone = *whole, *report = &alone;

	alone.base = NULL;
	json_new_line(json);
	json_open(json, NULL, '{');
	if (grouping_sorts_stretches(report->grouping))
		json_text(json, "name",
			  string_pool_text(&report->each->names, worst->measured->kind));
	json_number(json, "value", worst->measured->columns[COLUMN_VALUE]);
	if (report_is_estimate(report, report->measure))
		json_number(json, "error",
			    error_of_variance(variance_of_total(&worst->sums, report->measure)));
	json_number(json, "time_ns", stretch->start);
	json_number(json, "elapsed_ns", stretch->start - report->trace->first_time);
	json_number(json, "duration_ns", stretch->end - stretch->start);
	json_boolean(json, "ended", stretch->has_ended);
	json_thread(json, stretch->thread);
	json_literal(json, "fields", worst->json_fields ?: "{}");
	json_text(json, "measure", measures[worst->measure]->name);
	if (worst->has_split)
		write_split(json, &alone, named, worst);
	alone.measure = worst->measure;
	write_rows(json, report, named, &worst->sums, &rows, rows.count);
	json_close(json, '}');
	vector_deinit(&rows);
}

static void write_stretches(struct json *json, const struct report *report)
{
	struct named_stacks named;

	json_open(json, "each", '{');
	write_stretch_row(json, report, &report->each->whole);
	if (grouping_sorts_stretches(report->grouping)) {
		json_open(json, "groups", '[');
		vector_for_each(row, &report->each->rows) {
			json_new_line(json);
			json_open(json, NULL, '{');
			json_text(json, "name", row->name);
			write_stretch_row(json, report, row);
			json_close(json, '}');
		}
		json_close(json, ']');
	}
	report_name_stacks(report, BY_LINE, &named);
	named.grain = BY_LINE;
	json_open(json, "worst", '[');
	vector_for_each(worst, &report->each->worst)
		write_worst(json, report, &named, worst);
	json_close(json, ']');
	json_close(json, '}');
	named_stacks_deinit(&named);
}

static void write_open_resources(struct json *json, const struct report *report,
				 struct named_stacks *named, const struct sums *sums,
				 bool are_inherited)
{
	const struct string_pool *strings = &sums->trace->stacks->strings;
	size_t room = report->top ?: SIZE_MAX;

	json_open(json, are_inherited ? "inherited" : "open", '[');
	vector_for_each(resource, &heap_state(sums->profile)->resources) {
		if (!room || !(are_inherited ? resource->is_inherited && resource->is_open &&
						       !resource->process->ended_in_exec
					     : resource_is_left_open(sums, resource)))
			continue;
		room--;
		json_new_line(json);
		json_open(json, NULL, '{');
		json_text(json, "key", string_pool_text(strings, resource->key));
		if (resource->path)
			json_text(json, "path", string_pool_text(strings, resource->path));
		json_number(json, "value", resource->size);
		json_number(json, "elapsed_ns", resource->opened_at - sums->trace->first_time);
		json_process(json, resource->process);
		write_stack(json, report, named, named_stacks_add(named, resource->stack));
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void write_step(struct json *json, const struct report *report, struct named_stacks *named,
		       const char *key, uint32_t stack)
{
	json_open(json, key, '{');
	write_stack(json, report, named, named_stacks_add(named, stack));
	json_close(json, '}');
}

static void write_bad_frees(struct json *json, const struct report *report,
			    struct named_stacks *named)
{
	const struct bad_frees *frees = &heap_state(report->sums->profile)->bad_frees;

	json_open(json, "bad_frees", '[');
	vector_for_each(call, &frees->latest) {
		if (!bad_free_is_proven(frees, call, report->trace))
			continue;
		json_open(json, NULL, '{');
		json_text(json, "kind", call->is_second ? "double" : "never_allocated");
		json_process(json, call->thread->process);
		json_number(json, "tid", call->thread->tid);
		write_stack(json, report, named, named_stacks_add(named, call->stack));
		if (call->is_second) {
			write_step(json, report, named, "allocated_by", call->block.allocated_by);
			write_step(json, report, named, "first_freed_by", call->block.freed_by);
		}
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void write_report(struct report *report, FILE *out)
{
	enum unit unit = report_measure(report, report->measure)->unit;
	struct json json = { .out = out };
	struct named_stacks named;
	row_list rows;

	report_name_stacks(report, BY_LINE, &named);
	rows = rank_stacks(&named, report->sums, report->base, report->measure, true);
	json_open(&json, NULL, '{');
	json_number(&json, "version", SCHEMA_VERSION);
	json_text(&json, "measure", measures[report->measure]->name);
	json_text(&json, "unit",
		  !measure_is(report->measure, IS_RATE) ? unit_name(unit)
		  : unit == UNIT_BYTES			? "bytes_per_hour"
							: "count_per_hour");
	json_number(&json, "value", report_total(report, report->measure));
	if (report_is_estimate(report, report->measure))
		json_number(&json, "error", report_error(report, report->measure));
	write_profile(&json, report->sums, report->descriptors);
	if (report->base) {
		json_open(&json, "base", '{');
		write_profile(&json, report->base, NULL);
		json_close(&json, '}');
	}
	if (report->grouping)
		write_groups(&json, report);
	if (report->each)
		write_stretches(&json, report);
	if (report->descriptors || profile_counts_resources(report->sums->profile))
		write_open_resources(&json, report, &named, report->descriptors ?: report->sums,
				     false);
	if (report->trace->has_descriptors &&
	    (report->descriptors || profile_counts_resources(report->sums->profile)))
		write_open_resources(&json, report, &named, report->descriptors ?: report->sums,
				     true);
	write_rows(&json, report, &named, report->sums, &rows, report->top ?: rows.count);
	write_functions(&json, report, &named, &rows);
	if (report->trace->health.has_crash)
		write_bad_frees(&json, report, &named);
	json_caveats(&json, report_caveats(report));
	json_close(&json, '}');
	putc('\n', out);
	vector_deinit(&rows);
	named_stacks_deinit(&named);
}

const struct report_format json_format = {
	.name = "json",
	.file_pattern = "*.json",
	.can_compare = true,
	.has_tables = true,
	.notes_shown_modules = true,
	.write = write_report,
};
