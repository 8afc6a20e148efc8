/* record's side of the file that tells processes what to record, and in which they leave word of
 * what could not be recorded. */
#ifndef TOOL_COVERAGE_PROCESS_NOTES_H
#define TOOL_COVERAGE_PROCESS_NOTES_H

#include "common/recording/recording_state.h"
#include "tool/model/trace_health.h"
#include "tool/plan/plan.h"

struct process_notes {
	char *path;
	struct recording_state *state;
	size_t size;
	uint32_t tracking_requests; /* that have been answered */
};

/* Makes the file in the daemon's home. process_notes_deinit also takes one that is all zeroes. */
void process_notes_init(struct process_notes *notes, const char *home,
			const struct request *request, const struct plan *plan);
void process_notes_deinit(struct process_notes *notes);

/* Leaves the note for the command itself, and adds to its settings, or takes the tracer out. */
void process_notes_expect(struct process_notes *notes, const char *command, string_list *settings);

/* From now on the processes record nothing, and run other programs without the tracer. */
void process_notes_end(struct process_notes *notes);

/* Passes on the pid of each forked child that waits to be added to a session, and lets it go on. */
void process_notes_answer_tracking(struct process_notes *notes,
				   bool (*track)(void *data, pid_t pid), void *data);

/* Adds a gap for each kind of note that is left, but for OBSTACLE_SUDDEN_END. */
void process_notes_explain(const struct process_notes *notes, struct trace_health *health);

/* The same for that one alone. Its notes do not count if all events that were begun have arrived.
 */
void process_notes_explain_sudden_ends(const struct process_notes *notes,
				       struct trace_health *health);

/* How many tracepoints of their own the processes have begun to write. */
uint64_t process_notes_own_events(const struct process_notes *notes);

#endif
