/* SPDX-License-Identifier: MIT */
/*
 * record's side of struct shared_state. record writes there what the processes must record, and
 * they leave notes there about what could not be recorded. At the end, each note becomes a gap.
 */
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

/* Summed over the pools of all users. */
struct process_totals {
	bool has_processes, has_ordinary_events;
	bool has_stalled, has_stalled_threads; /* for packed events, and for ordinary ones */
	uint64_t lost_records;
	uint64_t own_events; /* tracepoints of their own that they have begun to write */
};

/* home is the private daemon's. Prints an error on failure. A zeroed struct may be deinited. */
bool process_notes_init(struct process_notes *notes, const char *home,
			const struct request *request, const struct plan *plan);
void process_notes_deinit(struct process_notes *notes);

struct process_totals process_notes_totals(const struct process_notes *notes);

/* Asks the processes to list their live samples again, for a new chunk or a snapshot. */
void process_notes_ask_for_restatement(struct process_notes *notes);

/*
 * Leaves the note for the command's own exec, and adds its number to the settings. If the command
 * cannot load our libraries, this empties the settings instead.
 */
void process_notes_expect(struct process_notes *notes, const char *command, string_list *settings);

/* From now on the processes record nothing, and run other programs without the tracer. */
void process_notes_end(struct process_notes *notes);

/* Call it once the packer has ended. Processes that run on then hold no memory for the pools. */
void process_notes_empty_pools(struct process_notes *notes);

/* Calls track for each forked child that waits to be added to a session, and lets it go on. */
void process_notes_answer_tracking(struct process_notes *notes,
				   bool (*track)(void *data, pid_t pid), void *data);

/* Adds a gap for each kind of note that is left, but for OBSTACLE_SUDDEN_END. */
void process_notes_explain(const struct process_notes *notes, struct trace_health *health);

/* Adds the gaps for OBSTACLE_SUDDEN_END. Skip them if every event that was begun has arrived. */
void process_notes_explain_sudden_ends(const struct process_notes *notes,
				       struct trace_health *health);

#endif
