/* SPDX-License-Identifier: MIT */
/* One line for each stack, as flame graph tools read it: "main;parse;grow 4096". */
#include <inttypes.h>

#include "tool/analyse/heap/estimates.h"
#include "tool/show/formats/escape.h"
#include "tool/show/formats/report.h"

static void write_row(const struct report *report, FILE *out, const struct named_stacks *named,
		      const struct row *row)
{
	VECTOR(const char *) names = { 0 };
	uint32_t stack = row->stack;
	const char *end;

	for (; !is_root(stack); stack = call_tree_caller(&named->tree, stack))
		vector_push(&names,
			    report_function_name(report, named_stacks_top(named, stack)->function));
	end = text_of_root(stack, names.count);
	if (end)
		vector_push(&names, end);
	/* The format has no comments. */
	if (is_sampled(report->sums, report->measure) ||
	    (report->base && is_sampled(report->base, report->measure)))
		vector_push(&names, "[estimates]");
	for (size_t i = names.count; i-- > 0;) {
		write_plain(out, names.items[i], ";");
		putc(i ? ';' : ' ', out);
	}
	if (report->base)
		fprintf(out, "%" PRId64 " ", row->base_amount);
	fprintf(out, "%" PRId64 "\n", row->amount);
	vector_deinit(&names);
}

static void write_report(struct report *report, FILE *out)
{
	struct named_stacks named;
	row_list rows;

	if (report->allocators.count)
		report_name_callers(report, report_function_grain(report), &named);
	else
		report_name_stacks(report, report_function_grain(report), &named);
	named.folds_library = !named.keeps_startup;
	rows = rank_stacks(&named, report->sums, report->base, report->measure, false);
	for (size_t i = 0; i < rows.count && i < (report->top ?: SIZE_MAX); i++) {
		if (rows.items[i].amount || rows.items[i].base_amount)
			write_row(report, out, &named, &rows.items[i]);
	}
	vector_deinit(&rows);
	named_stacks_deinit(&named);
}

const struct report_format folded_format = {
	.name = "folded",
	.file_pattern = "*.folded",
	.can_compare = true,
	.write = write_report,
};
