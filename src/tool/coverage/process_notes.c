#include "tool/coverage/process_notes.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/recording/exec_check.h"
#include "tool/coverage/obstacles.h"
#include "tool/util/message.h"

enum {
	MAX_NAMED_PROGRAMS = 20
};

/* Root's programs may change user. Others can enter the home, but cannot list it. */
int make_shared_file(const char *path, size_t size)
{
	int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (file < 0 || (!getuid() && fchmod(file, 0666)) ||
	    (errno = posix_fallocate(file, 0, size)))
		message_fatal("cannot make %s: %s", path, strerror(errno));
	return file;
}

void process_notes_init(struct process_notes *notes, const char *home, const struct plan *plan)
{
	uint64_t secret[2];
	void *mapped;
	int file;

	if (getentropy(secret, sizeof(secret)))
		message_fatal("cannot get random bytes: %s", strerror(errno));
	notes->path = xformat("%s/%016" PRIx64 "%016" PRIx64, home, secret[0], secret[1]);
	file = make_shared_file(notes->path, sizeof(*notes->state));
	mapped = mmap(NULL, sizeof(*notes->state), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	if (mapped == MAP_FAILED)
		message_fatal("cannot map %s: %s", notes->path, strerror(errno));
	close(file);
	notes->state = mapped;
	notes->state->version = RECORDING_STATE_VERSION;
	notes->state->wants_heap = plan->has_heap;
	notes->state->is_compact = plan->chunk_count > 0;
	notes->state->buffer_bytes = plan_shared_memory(plan);
}

void process_notes_deinit(struct process_notes *notes)
{
	if (notes->state) {
		process_notes_end(notes);
		munmap(notes->state, sizeof(*notes->state));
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

void process_notes_explain(const struct process_notes *notes, struct trace_health *health)
{
	unsigned unnamed = notes->state->notes_without_room;
	note_groups groups = { 0 };

	for (size_t i = 0; i < RECORDING_NOTES; i++) {
		if (notes->state->notes[i].is_taken)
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
