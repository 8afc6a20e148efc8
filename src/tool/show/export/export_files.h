/* SPDX-License-Identifier: MIT */
/* What a CTF export holds besides its events: the environment, the status files and the names. */
#ifndef TOOL_SHOW_EXPORT_EXPORT_FILES_H
#define TOOL_SHOW_EXPORT_EXPORT_FILES_H

#include "tool/show/export/flame_chart.h"

/* Gives the exported trace the environment of the recording's first user-space trace. */
void export_copy_environment(const struct trace_info *recording, bt_trace *trace);

/*
 * Writes the files beside the trace's directory, from which report learns what the recording
 * lacked, and whether the export is only a selection. Sets the destination's failure on an error.
 */
void export_write_files(struct report *report, const struct flame_chart *chart, bool is_whole);

#endif
