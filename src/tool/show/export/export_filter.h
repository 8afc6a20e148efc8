/* SPDX-License-Identifier: MIT */
/*
 * Decides which events a CTF export keeps. A whole recording keeps them all. A selection keeps the
 * selected events, the events that describe their processes, and the release of each selected
 * block, without which every such block would look leaked.
 */
#ifndef TOOL_SHOW_EXPORT_EXPORT_FILTER_H
#define TOOL_SHOW_EXPORT_EXPORT_FILTER_H

#include "tool/analyse/select/selector.h"

enum export_verdict {
	EXPORT_DROPS,
	EXPORT_KEEPS,
	/* For a realloc or an mremap: only the release of the old block or range is written. */
	EXPORT_KEEPS_RELEASE,
};

struct export_filter {
	struct selector selector;
	bool is_whole;		/* no option narrows the export */
	struct hash_map blocks; /* 1 for each exported block that is live */
};

void export_filter_init(struct export_filter *filter, const struct selection *selection,
			const struct trace_info *trace);
void export_filter_deinit(struct export_filter *filter);

/* Give it every event, in order. */
enum export_verdict export_filter_judge(struct export_filter *filter, const struct event *event);

#endif
