#include "tool/coverage/process_notes.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/format/context_name.h"
#include "common/format/stack_text.h"
#include "common/recording/exec_check.h"
#include "common/recording/recording_file.h"
#include "tool/coverage/obstacles.h"
#include "tool/util/message.h"

enum {
	MAX_NAMED_PROGRAMS = 20
};

/* Root's programs may change user. Others can enter the home, but cannot list it. */
static int make_shared_file(const char *path, size_t size)
{
	int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (file < 0 || (!getuid() && fchmod(file, 0666)) ||
	    (errno = posix_fallocate(file, 0, size)))
		message_fatal("cannot make %s: %s", path, strerror(errno));
	return file;
}

/* As the provider has them: the context's name first, and then the variables. */
static void set_stack_options(struct recording_state *state, const struct request *request)
{
	struct context_options options = { .depth = STACK_DEFAULT_DEPTH };

	context_depth_parse(getenv("LTTNG_CALLSTACK_DEPTH") ?: "", &options.depth);
	context_unwinder_parse(getenv("LTTNG_CALLSTACK_UNWINDER") ?: "", &options.unwinder);
	context_name_parse(request->context, &options);
	state->depth = options.depth;
	state->unwinder = options.unwinder;
}

static void set_wishes(struct recording_state *state, const struct request *request,
		       const struct plan *plan)
{
	state->version = RECORDING_STATE_VERSION;
	state->wants_heap = plan->has_heap;
	state->wants_mappings = plan->has_mappings;
	state->wants_scan = !!(request->sources & SOURCE_SCAN);
	state->wants_free_stacks = request->free_stacks;
	state->wants_tracepoints = plan->has_tracepoints;
	state->preloads_lttng = plan->preloads.count > 1;
	state->needs_exact_times = request->kernel_events.count > 0;
	state->is_lossy = request->lossy || (request->snapshot && !request->is_packed);
	state->buffer_bytes = state->preloads_lttng ? plan_shared_memory(plan)
						    : recording_file_size(plan->chunk_count);
	state->sample_bytes = request->sample_bytes;
	state->min_wait = request->sources & SOURCE_WAITS ? request->min_wait : 0;
	state->cpu_frequency = request->sources & SOURCE_CPU ? request->frequency : 0;
	set_stack_options(state, request);
}

void process_notes_init(struct process_notes *notes, const char *home,
			const struct request *request, const struct plan *plan)
{
	uint64_t secret[2];
	void *mapped;
	int file;

	if (getentropy(secret, sizeof(secret)))
		message_fatal("cannot get random bytes: %s", strerror(errno));
	notes->path = xformat("%s/%016" PRIx64 "%016" PRIx64, home, secret[0], secret[1]);
	notes->size = recording_file_size(plan->chunk_count);
	file = make_shared_file(notes->path, notes->size);
	mapped = mmap(NULL, notes->size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	if (mapped == MAP_FAILED)
		message_fatal("cannot map %s: %s", notes->path, strerror(errno));
	close(file);
	notes->state = mapped;
	set_wishes(notes->state, request, plan);
}

void process_notes_deinit(struct process_notes *notes)
{
	if (notes->state) {
		process_notes_end(notes);
		munmap(notes->state, notes->size);
	}
	free(notes->path);
	*notes = (struct process_notes){ 0 };
}

void process_notes_expect(struct process_notes *notes, const char *command, string_list *settings)
{
	struct exec_check check;
	unsigned note;

	exec_check_command(&check, command);
	if (!check.obstacle && !exec_has_address_space(notes->state->buffer_bytes))
		check.obstacle = OBSTACLE_ADDRESS_SPACE;
	note = recording_add_note(notes->state, check.obstacle, 0,
				  check.obstacle && *check.interpreter ? check.interpreter
								       : command);
	if (obstacle_bars_preload(check.obstacle))
		strings_deinit(settings);
	else if (check.obstacle != OBSTACLE_STATIC)
		strings_add_unique(settings, HANDOVER_VARIABLE "=%u:0:0", note);
}

void process_notes_end(struct process_notes *notes)
{
	store_release(&notes->state->is_over, true);
}

void process_notes_answer_tracking(struct process_notes *notes,
				   bool (*track)(void *data, pid_t pid), void *data)
{
	const uint32_t requests = load_acquire(&notes->state->tracking_requests);

	for (unsigned i = 0; i < RECORDING_NOTES && requests != notes->tracking_requests; i++) {
		const struct process_note *note = &notes->state->notes[i];

		if (load_acquire(&note->is_taken) && note->obstacle == OBSTACLE_AWAITS_TRACKING &&
		    track(data, note->pid))
			recording_remove_note(notes->state, i);
	}
	notes->tracking_requests = requests;
}

uint64_t process_notes_own_events(const struct process_notes *notes)
{
	uint64_t total = 0;

	for (size_t i = 0; i < RECORDING_EVENT_COUNTERS; i++)
		total += load_relaxed(&notes->state->own_events[i].count);
	return total;
}

struct note_group {
	struct process_note first;
	unsigned count;
};

typedef VECTOR(struct note_group) note_groups;

/* Returns whether it is named in a group. */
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

static void explain_group(const struct note_group *group, struct trace_health *health)
{
	const struct process_note *note = &group->first;
	const struct obstacle_text *text = obstacle_text(note->obstacle);
	char *which = group->count > 1 ? xformat(" (%u processes)", group->count)
		      : note->pid      ? xformat(" (pid %d)", (int) note->pid)
				       : xstrdup("");
	char *cause = xformat("%s%s %s", note->program, which, text->cause);

	(text->is_whole_process ? trace_health_add_missing_process
				: trace_health_add_gap)(health, cause, text->cure);
	free(cause);
	free(which);
}

/* A process that has ended has no program, even before its parent has collected it. */
static bool is_running(pid_t pid)
{
	char *path = xformat("/proc/%d/exe", (int) pid);
	bool is = readlink(path, &(char){ 0 }, 1) >= 0 || errno != ENOENT;

	free(path);
	return is;
}

/* What a process has foreseen of its end has not come true while it runs. */
static bool is_hole(const struct process_note *note, bool of_sudden_ends)
{
	return note->is_taken && note->obstacle != OBSTACLE_AWAITS_TRACKING &&
	       (note->obstacle == OBSTACLE_SUDDEN_END) == of_sudden_ends &&
	       (note->obstacle < OBSTACLE_KILLED_WRITER || !is_running(note->pid));
}

static void explain(const struct process_notes *notes, bool of_sudden_ends,
		    struct trace_health *health)
{
	unsigned unnamed = of_sudden_ends ? 0 : notes->state->notes_without_room;
	note_groups groups = { 0 };

	for (size_t i = 0; i < RECORDING_NOTES; i++) {
		if (is_hole(&notes->state->notes[i], of_sudden_ends))
			unnamed += !add_to_group(&groups, notes->state->notes[i]);
	}
	vector_for_each(group, &groups)
		explain_group(group, health);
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
