/* SPDX-License-Identifier: MIT */
/* Prints single events, for people or as JSON lines. */
#ifndef TOOL_SHOW_FORMATS_VIEW_H
#define TOOL_SHOW_FORMATS_VIEW_H

#include "tool/model/trace_info.h"
#include "tool/show/formats/stack_texts.h"
#include "tool/show/formats/text.h"

struct view {
	FILE *out;
	const struct trace_info *trace;
	struct text_style style;
	size_t depth;		  /* the most frames to show */
	struct stack_texts texts; /* of either text or JSON; the view's owner deinits it */
};

void view_write_text(struct view *view, const struct event *event);
void view_write_json(struct view *view, const struct event *event);

#endif
