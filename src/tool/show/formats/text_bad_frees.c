/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/text_bad_frees.h"

#include <inttypes.h>

#include "tool/show/formats/text_stacks.h"
#include "tool/show/formats/text_tables.h"

static void write_step(const struct report *report, FILE *out, struct named_stacks *named,
		       const char *what, uint32_t stack)
{
	fprintf(out, "  %s\n", what);
	if (stack == ROOT_NO_STACK)
		fputs("      a call without a stack: record with --free-stacks\n", out);
	else
		text_write_callers(report, out, named, named_stacks_add(named, stack));
}

static void write_bad_free(const struct report *report, FILE *out, const struct bad_free *call)
{
	char *thread = text_of_thread(call->thread, report->trace->has_several_hosts);
	struct named_stacks named;

	report_name_callers(report, BY_LINE, &named);
	text_write_heading(report, out,
			   xformat("The last call of %s was %s 0x%" PRIx64 "%s", thread,
				   call->is_second ? "a double free of" : "a free of",
				   call->address,
				   call->is_second ? "" : ", which was never allocated"));
	if (call->is_second) {
		write_step(report, out, &named, "allocated by", call->block.allocated_by);
		write_step(report, out, &named, "freed by", call->block.freed_by);
	}
	write_step(report, out, &named, call->is_second ? "freed again by" : "freed by",
		   call->stack);
	named_stacks_deinit(&named);
	free(thread);
}

void text_write_bad_frees(const struct report *report, FILE *out)
{
	const struct bad_frees *frees = &heap_state(report->sums->profile)->bad_frees;

	vector_for_each(call, &frees->latest) {
		if (bad_free_is_proven(frees, call, report->trace))
			write_bad_free(report, out, call);
	}
}
