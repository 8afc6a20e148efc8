/* record's side of the file in which processes leave word of what could not be recorded. */
#ifndef TOOL_COVERAGE_PROCESS_NOTES_H
#define TOOL_COVERAGE_PROCESS_NOTES_H

#include "common/recording/recording_state.h"
#include "tool/model/trace_health.h"
#include "tool/plan/plan.h"

struct process_notes {
	char *path;
	struct recording_state *state;
};

/* A file that every recorded process can open by its path. Ends the tool on failure. */
int make_shared_file(const char *path, size_t size);

/* Makes the file in the daemon's home. process_notes_deinit also takes one that is all zeroes. */
void process_notes_init(struct process_notes *notes, const char *home, const struct plan *plan);
void process_notes_deinit(struct process_notes *notes);

/* Leaves the note for the command itself, and adds to its settings, or takes the tracer out. */
void process_notes_expect(struct process_notes *notes, const char *command, string_list *settings);

/* From now on the processes record nothing, and run other programs without the tracer. */
void process_notes_end(struct process_notes *notes);

/* Adds a gap for each kind of note that is left. */
void process_notes_explain(const struct process_notes *notes, struct trace_health *health);

#endif
