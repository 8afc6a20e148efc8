/* SPDX-License-Identifier: MIT */
/* record's side of the files that tell processes what to record, and in which they leave word of
 * what could not be recorded. */
#ifndef TOOL_RECORD_COVERAGE_PROCESS_NOTES_H
#define TOOL_RECORD_COVERAGE_PROCESS_NOTES_H

#include "tool/model/trace_health.h"
#include "tool/record/coverage/pool_server.h"
#include "tool/record/plan/plan.h"

struct process_notes {
	struct pool_server server;
	char *mapping_name;    /* of each pool, in /proc/PID/maps */
	uint64_t buffer_bytes; /* that each process maps */
	char *advice_on_room;  /* or NULL, if /dev/shm is large */
	bool has_samples;
	uint32_t tracking_requests; /* that have been answered */
};

/* The sums of what all users' processes have said. */
struct process_totals {
	bool has_processes, has_ordinary_events;
	bool has_stalled, has_stalled_threads; /* of the pools, and of ordinary events */
	uint64_t lost_records;
	uint64_t own_events; /* tracepoints of their own that they have begun to write */
};

/* home is the private daemon's. process_notes_deinit also takes one that is all zeroes. */
bool process_notes_init(struct process_notes *notes, const char *home,
			const struct request *request, const struct plan *plan);
void process_notes_deinit(struct process_notes *notes);

struct process_totals process_notes_totals(const struct process_notes *notes);

/* For the start of a part of the trace. */
void process_notes_ask_for_restatement(struct process_notes *notes);

/* Leaves the note for the command itself, and adds to its settings, or takes the tracer out. */
void process_notes_expect(struct process_notes *notes, const char *command, string_list *settings);

/* From now on the processes record nothing, and run other programs without the tracer. */
void process_notes_end(struct process_notes *notes);

/* Call it once the packer has ended. Processes that run on then hold no memory for the pools. */
void process_notes_empty_pools(struct process_notes *notes);

/* Passes on the pid of each forked child that waits to be added to a session, and lets it go on. */
void process_notes_answer_tracking(struct process_notes *notes,
				   bool (*track)(void *data, pid_t pid), void *data);

/* Adds a gap for each kind of note that is left, but for OBSTACLE_SUDDEN_END. */
void process_notes_explain(const struct process_notes *notes, struct trace_health *health);

/* The same for that one alone. Its notes do not count if all events that were begun have arrived.
 */
void process_notes_explain_sudden_ends(const struct process_notes *notes,
				       struct trace_health *health);

#endif
