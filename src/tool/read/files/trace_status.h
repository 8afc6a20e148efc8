/* SPDX-License-Identifier: MIT */
/*
 * The status files: dot files at the top of a trace, in which record notes what LTTng's own files
 * cannot. They show whether the recording is under way, which files it left, and which losses are
 * known. doc/trace-format.md describes them.
 */
#ifndef TOOL_READ_FILES_TRACE_STATUS_H
#define TOOL_READ_FILES_TRACE_STATUS_H

#include "tool/model/trace_health.h"

/* These functions take a trace's top directory, which is the argument of record's -o. */
void trace_status_begin(const char *top);
void trace_status_add_gap(const char *top, const char *cause, const char *cure);
/* A gap for a process that is wholly missing, which leaves the others' events complete. */
void trace_status_add_missing_process(const char *top, const char *cause, const char *cure);
void trace_status_add_remark(const char *top, const struct trace_remark *remark);
/* Notes that the recording was meant to end before its processes did. */
void trace_status_set_outlived(const char *top);
/* Lists the trace's files, and then removes the status file that trace_status_begin made. */
void trace_status_finish(const char *top);
/* Only clears that mark, so that the trace is read as a plain LTTng trace. */
void trace_status_withdraw(const char *top);

/*
 * Adds to the health what the status files say, if there are any. Returns whether record finished a
 * trace there, and waited for its processes to end.
 */
bool trace_status_read(const char *top, struct trace_health *health);

/* Whether record began a trace there. */
bool trace_status_exist(const char *top);

/* Whether a file of this name is a status file. */
bool is_status_file(const char *name);

#endif
