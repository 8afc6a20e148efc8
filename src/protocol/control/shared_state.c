/* SPDX-License-Identifier: MIT */
#include "protocol/control/shared_state.h"

#include <stddef.h>

#include "common/base/compiler.h"
#include "common/base/string.h"

enum {
	LONGEST_PROCESS_NAME = 15
};

/*
 * Keeps the end of a text that is too long, because the end of a path identifies it best. This
 * calls no libc function, since a sanitizer's wrappers may not be ready.
 */
static void copy_end(char *out, size_t room, const char *text)
{
	const volatile char *end = text;

	while (*end)
		end++;
	if ((size_t) (end - text) >= room)
		text = (const char *) end - room + 1;
	for (const volatile char *in = text; in <= end; in++)
		*out++ = *in;
}

unsigned recording_add_note(struct shared_state *state, enum obstacle obstacle, int pid,
			    const char *program)
{
	for (unsigned tries = 0; tries < RECORDING_NOTES; tries++) {
		unsigned number = __atomic_fetch_add(&state->next_note, 1, __ATOMIC_RELAXED) %
				  RECORDING_NOTES;
		struct process_note *note = &state->notes[number];

		if (__atomic_exchange_n(&note->is_taken, true, __ATOMIC_ACQUIRE))
			continue;
		note->obstacle = obstacle;
		note->pid = pid;
		copy_end(note->program, sizeof(note->program), program);
		return number;
	}
	__atomic_fetch_add(&state->notes_without_room, 1, __ATOMIC_RELAXED);
	return NO_NOTE;
}

void recording_add_remark(struct shared_state *state, unsigned remark, int pid, const char *program)
{
	struct process_remark *place = &state->remarks[remark % REMARK_COUNT];

	if (__atomic_fetch_add(&place->count, 1, __ATOMIC_RELAXED))
		return;
	place->pid = pid;
	copy_end(place->program, sizeof(place->program), program);
}

unsigned recording_count_index(const char *path)
{
	const char *name = string_base_name(path);
	unsigned hash = 0;

	for (int i = 0; i < LONGEST_PROCESS_NAME && name[i]; i++)
		hash = hash * 31 + (unsigned char) name[i];
	return hash % RECORDING_COUNTS;
}

void recording_count_exec(struct shared_state *state, const char *path, int change)
{
	__atomic_fetch_add(&state->known_execs[recording_count_index(path)], change,
			   __ATOMIC_RELAXED);
}

void recording_remove_note(struct shared_state *state, unsigned number)
{
	if (number < RECORDING_NOTES)
		store_release(&state->notes[number].is_taken, false);
}
