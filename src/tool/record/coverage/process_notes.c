/* SPDX-License-Identifier: MIT */
#include "tool/record/coverage/process_notes.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/format/context_name.h"
#include "common/format/stack_text.h"
#include "protocol/control/exec_check.h"
#include "protocol/control/shared_file.h"
#include "tool/base/system/path.h"
#include "tool/base/system/proc_files.h"
#include "tool/record/coverage/obstacles.h"

enum {
	MAX_NAMED_PROGRAMS = 20
};

/* As in the provider, the context's name overrides the environment variables. */
static void set_stack_options(struct shared_state *state, const struct request *request)
{
	struct context_options options = { .depth = STACK_DEFAULT_DEPTH };

	context_depth_parse(getenv("LTTNG_CALLSTACK_DEPTH") ?: "", &options.depth);
	context_unwinder_parse(getenv("LTTNG_CALLSTACK_UNWINDER") ?: "", &options.unwinder);
	context_name_parse(request->context, &options);
	state->depth = options.depth;
	state->unwinder = options.unwinder;
}

static void set_wishes(struct shared_state *state, const struct request *request,
		       const struct plan *plan)
{
	state->version = RECORDING_STATE_VERSION;
	event_sources_switch_on(plan->sources, request, state);
	state->wants_tracepoints = plan->has_tracepoints;
	state->preloads_lttng = plan->preloads.count > 1;
	state->needs_exact_times = request->kernel_events.count > 0;
	state->is_lossy = request->lossy || (request->snapshot && !request->is_packed);
	state->shares_lttngs_buffers = !plan->has_buffers_per_process;
	state->buffer_bytes = state->preloads_lttng ? plan_shared_memory(plan)
						    : shared_file_size(plan->slab_count);
	set_stack_options(state, request);
}

static struct shared_state *first_state(const struct process_notes *notes)
{
	return &notes->server.pools.items[0].file->state;
}

bool process_notes_init(struct process_notes *notes, const char *home,
			const struct request *request, const struct plan *plan)
{
	if (!pool_server_init(&notes->server, home, plan->slab_count, !request->pids.count))
		return false;
	set_wishes(first_state(notes), request, plan);
	notes->mapping_name = pool_server_mapping_name(&notes->server);
	notes->buffer_bytes = first_state(notes)->buffer_bytes;
	notes->has_samples = request->sources & (SOURCE_CPU | SOURCE_FAULTS);
	if (AMPLE_PROCESSES * plan_channel_memory(plan) > path_free_space(home)) {
		char *advice = plan_advise_on_room(plan);

		notes->advice_on_room = xformat("%s If there is room, raise ulimit -n.", advice);
		free(advice);
	}
	return true;
}

void process_notes_deinit(struct process_notes *notes)
{
	process_notes_end(notes);
	pool_server_deinit(&notes->server);
	free(notes->mapping_name);
	free(notes->advice_on_room);
	*notes = (struct process_notes){ 0 };
}

void process_notes_expect(struct process_notes *notes, const char *command, string_list *settings)
{
	struct exec_check check;
	unsigned note;

	exec_check_command(&check, command);
	if (!check.obstacle && !exec_has_address_space(notes->buffer_bytes))
		check.obstacle = OBSTACLE_ADDRESS_SPACE;
	note = recording_add_note(first_state(notes), check.obstacle, 0,
				  check.obstacle && *check.interpreter ? check.interpreter
								       : command);
	if (obstacle_bars_preload(check.obstacle))
		strings_deinit(settings);
	else if (check.obstacle != OBSTACLE_STATIC)
		strings_add_unique(settings, HANDOVER_VARIABLE "=%u:0:0", note);
}

void process_notes_end(struct process_notes *notes)
{
	pool_server_stop(&notes->server);
	vector_for_each(pool, &notes->server.pools)
		store_release(&pool->file->state.is_over, true);
}

void process_notes_empty_pools(struct process_notes *notes)
{
	vector_for_each(pool, &notes->server.pools)
		fallocate(pool->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
			  sizeof(*pool->file), (off_t) notes->server.pool_size);
}

void process_notes_ask_for_restatement(struct process_notes *notes)
{
	vector_for_each(pool, &notes->server.pools)
		__atomic_fetch_add(&pool->file->state.restatement, 1, __ATOMIC_RELEASE);
}

/* A process can write any pid, so one that has no pool is not passed on. */
static void answer_tracking(const struct process_notes *notes, struct shared_state *state,
			    bool (*track)(void *data, pid_t pid), void *data)
{
	for (unsigned i = 0; i < RECORDING_NOTES; i++) {
		const struct process_note *note = &state->notes[i];
		pid_t pid;

		if (!load_acquire(&note->is_taken) || note->obstacle != OBSTACLE_AWAITS_TRACKING)
			continue;
		pid = load_relaxed(&note->pid);
		if (proc_has_mapped(pid, notes->mapping_name) && track(data, pid))
			recording_remove_note(state, i);
	}
}

void process_notes_answer_tracking(struct process_notes *notes,
				   bool (*track)(void *data, pid_t pid), void *data)
{
	uint32_t requests = 0;

	vector_for_each(pool, &notes->server.pools)
		requests += load_acquire(&pool->file->state.tracking_requests);
	vector_for_each(pool, &notes->server.pools) {
		if (requests != notes->tracking_requests)
			answer_tracking(notes, &pool->file->state, track, data);
	}
	notes->tracking_requests = requests;
}

struct process_totals process_notes_totals(const struct process_notes *notes)
{
	struct process_totals totals = { 0 };

	vector_for_each(pool, &notes->server.pools) {
		const struct shared_file *file = pool->file;

		totals.has_processes |= !!load_relaxed(&file->state.has_processes);
		totals.has_ordinary_events |= !!load_relaxed(&file->state.has_ordinary_events);
		totals.has_stalled |= !!load_relaxed(&file->pool.has_stalled);
		totals.has_stalled_threads |= load_relaxed(&file->state.stalled_threads) > 0;
		/* One user's count must not be able to cancel another's. */
		totals.lost_records +=
			MIN(load_relaxed(&file->pool.lost_records), UINT64_MAX / 2 / MAX_POOLS);
		for (size_t i = 0; i < RECORDING_EVENT_COUNTERS; i++)
			totals.own_events += load_relaxed(&file->state.own_events[i].count);
	}
	return totals;
}

struct note_group {
	struct process_note first;
	unsigned count;
};

typedef VECTOR(struct note_group) note_groups;

/* Returns false if there are too many groups to add another. */
static bool add_to_group(note_groups *groups, struct process_note note)
{
	note.program[sizeof(note.program) - 1] = '\0';
	vector_for_each(group, groups) {
		if (group->first.obstacle == note.obstacle &&
		    !strcmp(group->first.program, note.program))
			return ++group->count;
	}
	if (groups->count == MAX_NAMED_PROGRAMS)
		return false;
	vector_push(groups, (struct note_group){ note, 1 });
	return true;
}

static void explain_group(const struct process_notes *notes, const struct note_group *group,
			  struct trace_health *health)
{
	const struct process_note *note = &group->first;
	const struct obstacle_text *text = obstacle_text(note->obstacle);
	char *which = group->count > 1 ? xformat(" (%u processes)", group->count)
		      : note->pid      ? xformat(" (pid %d)", (int) note->pid)
				       : xstrdup("");
	char *cause = xformat("%s%s %s", note->program, which, text->cause);
	const bool may_lack_room =
		notes->advice_on_room && (note->obstacle == OBSTACLE_NO_SESSION ||
					  note->obstacle == OBSTACLE_TRACEPOINTS_UNHEARD);

	(text->is_whole_process ? trace_health_add_missing_process : trace_health_add_gap)(
		health, cause, may_lack_room ? notes->advice_on_room : text->cure);
	free(cause);
	free(which);
}

/* A note that a process leaves in case it dies suddenly counts only once the process has ended. */
static bool is_hole(const struct process_note *note, bool of_sudden_ends)
{
	return note->is_taken && note->obstacle != OBSTACLE_AWAITS_TRACKING &&
	       (note->obstacle == OBSTACLE_SUDDEN_END) == of_sudden_ends &&
	       (note->obstacle < OBSTACLE_KILLED_WRITER || proc_has_ended(note->pid));
}

static void explain(const struct process_notes *notes, bool of_sudden_ends,
		    struct trace_health *health)
{
	unsigned unnamed = 0;
	note_groups groups = { 0 };

	vector_for_each(pool, &notes->server.pools) {
		const struct shared_state *state = &pool->file->state;

		unnamed += of_sudden_ends
				   ? 0
				   : MIN(state->notes_without_room, UINT32_MAX / 2 / MAX_POOLS);
		for (size_t i = 0; i < RECORDING_NOTES; i++) {
			if (is_hole(&state->notes[i], of_sudden_ends))
				unnamed += !add_to_group(&groups, state->notes[i]);
		}
	}
	vector_for_each(group, &groups)
		explain_group(notes, group, health);
	if (unnamed) {
		char *cause = xformat("%u more processes may not be recorded in full", unnamed);

		trace_health_add_gap(health, cause, "Remove the other causes first.");
		free(cause);
	}
	vector_deinit(&groups);
}

void process_notes_explain(const struct process_notes *notes, struct trace_health *health)
{
	explain(notes, false, health);
}

void process_notes_explain_sudden_ends(const struct process_notes *notes,
				       struct trace_health *health)
{
	explain(notes, true, health);
}
