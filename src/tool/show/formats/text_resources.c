/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/text_resources.h"

#include <inttypes.h>

#include "tool/show/formats/escape.h"
#include "tool/show/formats/text_tables.h"

enum {
	RESOURCES_SHOWN = 8
};

static void write_resource(const struct report *report, FILE *out, struct named_stacks *named,
			   const struct resource *resource)
{
	const struct string_pool *strings = &report->trace->stacks->strings;
	uint32_t stack = report_call_site(named, named_stacks_add(named, resource->stack));
	char *process = text_of_process(resource->process, report->trace->has_several_hosts);
	char *text = xformat("  %s%s%s in %s, from ", string_pool_text(strings, resource->key),
			     resource->path ? " " : "", string_pool_text(strings, resource->path),
			     process);

	write_plain(out, text, "");
	if (is_root(stack))
		fputs(text_of_root(stack, false), out);
	else
		text_write_place(out, &report->style, named_stacks_top(named, stack));
	putc('\n', out);
	free(process);
	free(text);
}

void text_write_open_resources(const struct report *report, FILE *out, const struct sums *sums)
{
	size_t count = 0, top = report->top ?: RESOURCES_SHOWN;
	struct named_stacks named;

	vector_for_each(resource, &heap_state(sums->profile)->resources)
		count += resource_is_left_open(sums, resource);
	if (!count)
		return;
	text_write_heading(report, out,
			   xformat("%s open at the end (%zu of %zu)",
				   sums->profile->selector.selection->resource_open ? "Resources"
										    : "Descriptors",
				   MIN(top, count), count));
	report_name_callers(report, BY_LINE, &named);
	vector_for_each(resource, &heap_state(sums->profile)->resources) {
		if (top && resource_is_left_open(sums, resource)) {
			write_resource(report, out, &named, resource);
			top--;
		}
	}
	named_stacks_deinit(&named);
}
