#include "common/recording/recording_state.h"

#include <stddef.h>

#include "common/base/compiler.h"

/* The end of a path says the most. No libc function is called: a sanitizer may not be ready. */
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

unsigned recording_add_note(struct recording_state *state, enum obstacle obstacle, int pid,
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

void recording_remove_note(struct recording_state *state, unsigned number)
{
	if (number < RECORDING_NOTES)
		store_release(&state->notes[number].is_taken, false);
}
