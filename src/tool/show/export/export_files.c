/* SPDX-License-Identifier: MIT */
#include "tool/show/export/export_files.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

#include "tool/base/system/path.h"
#include "tool/read/decode/trace_groups.h"
#include "tool/read/files/pack_file.h"
#include "tool/read/files/trace_files.h"
#include "tool/read/files/trace_status.h"
#include "tool/show/plugin/field_classes.h"
#include "tool/symbol/stored/stored_names.h"

#define FLAME_CHART_NAMES_FILE "names.txt"

/* CTF 1.8 needs an identifier. The excluded entries describe one process, and an export has all. */
static bool is_copied(const char *name)
{
	return !fnmatch("[a-zA-Z_]*([a-zA-Z0-9_])", name, FNM_EXTMATCH) &&
	       fnmatch("@(vpid*|procname|tracer_buffering_*)", name, FNM_EXTMATCH);
}

static void copy_entries(const struct trace_class *class, bt_trace *trace)
{
	vector_for_each(entry, &class->environment) {
		if (is_copied(entry->name) && entry->text)
			MADE(!bt_trace_set_environment_entry_string(trace, entry->name,
								    entry->text));
		else if (is_copied(entry->name))
			MADE(!bt_trace_set_environment_entry_integer(trace, entry->name,
								     entry->number));
	}
}

void export_copy_environment(const struct trace_info *recording, bt_trace *trace)
{
	struct trace_health ignored = { 0 };
	trace_directories directories;
	trace_groups groups;

	free(trace_directories_find(recording->path, recording->other_paths, &directories,
				    &ignored));
	trace_groups_init(&groups, &directories, &ignored);
	vector_for_each(group, &groups) {
		if (strcmp(group->class->domain ?: "", "kernel") != 0) {
			copy_entries(group->class, trace);
			break;
		}
	}
	/* Trace Compass offers its analyses for user space only if it finds these two. */
	MADE(!bt_trace_set_environment_entry_string(trace, "domain", "ust"));
	MADE(!bt_trace_set_environment_entry_string(trace, "tracer_name", "lttng-ust"));
	if (recording->health.end_time)
		MADE(!bt_trace_set_environment_entry_integer(trace, EXPORT_END_ENTRY,
							     recording->health.end_time));
	trace_groups_deinit(&groups);
	trace_directories_deinit(&directories);
	trace_health_deinit(&ignored);
}

/* Lost events and packets are counted in the stream itself. Every other loss becomes a gap. */
static void write_gaps(const char *top, const struct trace_health *health)
{
	struct trace_health others = *health;
	diagnosis_list diagnoses;

	vector_for_each(gap, &health->gaps)
		(gap->is_missing_process ? trace_status_add_missing_process
					 : trace_status_add_gap)(top, gap->cause, gap->cure);
	others.lost_events = others.lost_packets = others.gaps.count = 0;
	diagnoses = diagnose_health(&others);
	vector_for_each(diagnosis, &diagnoses) {
		char *cause = xformat("when it was exported, %s", diagnosis->cause);

		trace_status_add_gap(top, cause, "Mend that, and export it again.");
		free(cause);
	}
	diagnoses_deinit(&diagnoses);
	if (health->lacks_beginning || health->is_snapshot)
		trace_status_add_gap(
			top,
			"it was exported from a snapshot, or from a trace that lacks its beginning",
			"Give report that trace itself.");
}

static void write_status(const struct report *report, bool is_whole)
{
	const struct trace_health *health = &report->trace->health;
	const char *top = report->destination.path;

	write_gaps(top, health);
	if (!is_whole) {
		char *cause = xformat("it holds only what was selected with %s",
				      report->selecting_options);

		trace_status_add_gap(top, cause,
				     "Give report the whole recording and those options.");
		free(cause);
	}
	vector_for_each(remark, &health->remarks)
		trace_status_add_remark(top, remark);
	if (trace_is_made_by_record(health) && !health->is_finished)
		trace_status_set_outlived(top);
}

static void close_file(struct report *report, struct destination *file)
{
	destination_close(file);
	if (file->failure)
		destination_fail(&report->destination, file->failure);
	free(file->failure);
	free((char *) file->path);
}

void export_write_files(struct report *report, const struct flame_chart *chart, bool is_whole)
{
	const char *top = report->destination.path;
	struct destination file = { .path = xformat("%s/" PACK_NAMES_FILE, top) };
	char *names = stored_names_spell(report->trace->stacks);

	/* As in a pack, these let report name the frames where the binaries are not. */
	fputs(names, destination_stream(&file));
	close_file(report, &file);
	free(names);
	if (chart->symbols.count) {
		file = (struct destination){ .path = xformat("%s/" FLAME_CHART_NAMES_FILE, top) };
		flame_chart_write_names(chart, destination_stream(&file));
		close_file(report, &file);
	}
	write_status(report, is_whole);
}
