/* SPDX-License-Identifier: MIT */
/*
 * The files in which record says what LTTng's own files cannot: that the recording is under way,
 * which files it left, and which losses it knows of. doc/trace-format.md describes them.
 */
#ifndef TOOL_READ_FILES_TRACE_STATUS_H
#define TOOL_READ_FILES_TRACE_STATUS_H

#include "tool/model/trace_health.h"

/* These take the top of a trace, which is record's -o. */
void trace_status_begin(const char *top);
void trace_status_add_gap(const char *top, const char *cause, const char *cure);
/* A gap that takes nothing from the processes that were recorded. */
void trace_status_add_missing_process(const char *top, const char *cause, const char *cure);
void trace_status_add_remark(const char *top, const struct trace_remark *remark);
/* The recording was meant to end before its processes did. */
void trace_status_set_outlived(const char *top);
/* Lists the trace's files, and then clears the mark that trace_status_begin set. */
void trace_status_finish(const char *top);

/*
 * Adds to the health what the marks say, if any. Returns whether record finished a trace there, and
 * waited for its processes to end.
 */
bool trace_status_read(const char *top, struct trace_health *health);

/* Whether record began a trace there. */
bool trace_status_exist(const char *top);

/* Whether a file of this name is one of them. */
bool is_status_file(const char *name);

#endif
