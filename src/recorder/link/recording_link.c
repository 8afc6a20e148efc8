/* SPDX-License-Identifier: MIT */
#include "recorder/link/recording_link.h"

#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>

#include "common/base/compiler.h"
#include "common/base/string.h"
#include "common/system/system.h"
#include "protocol/control/pool_request.h"
#include "recorder/link/own_memory.h"

static const uint32_t never = false, always = true;

struct recording_link recording_link = { .is_over = &always };

static bool was_reported[OBSTACLE_COUNT], was_remarked[REMARK_CHILD_DIED];
static uint32_t note_owner = 1;
static struct advance_note *foreseen[OBSTACLE_COUNT];

const char *setting_value(const char *entry, const char *name)
{
	const char *rest = string_after(entry, name);

	return rest && *rest == '=' ? rest + 1 : NULL;
}

static bool ends_entry(char letter)
{
	return !letter || letter == ':' || letter == ' ';
}

char *preload_list_copy(char *out, const char *list, bool of_tracer)
{
	const char *first = out;

	while (*list) {
		const char *name = list, *end = list;

		for (; !ends_entry(*end); end++)
			name = *end == '/' ? end + 1 : name;
		if (end > list && !string_after(name, "liblttng-ust") != of_tracer) {
			if (out > first)
				*out++ = ':';
			while (list < end)
				*out++ = *list++;
		}
		list = end + !!*end;
	}
	return out;
}

static char **find(char **environment, const char *name)
{
	while (*environment && !setting_value(*environment, name))
		environment++;
	return environment;
}

static void remove_setting(char **environment, const char *name)
{
	for (char **entry = find(environment, name); *entry; entry++)
		entry[0] = entry[1];
}

static size_t length_of(const char *text)
{
	size_t length = 0;

	while (text[length])
		length++;
	return length;
}

static unsigned read_number(const char **text)
{
	const unsigned number = string_take_decimal(text);

	*text += **text == ':';
	return number;
}

uid_t recording_link_user(void)
{
	uid_t real, effective, saved;

	if (getresuid(&real, &effective, &saved))
		return getuid();
	return real && effective ? saved : 0;
}

struct shared_file *recording_link_map_pool(unsigned note, bool is_known_to_be_on,
					    size_t *ret_slab_count)
{
	/*
	 * At start-up getuid will do, since the ids are equal, and a sanitizer may wrap getresuid.
	 */
	const int pool = pool_request_send(recording_link_path(),
					   is_known_to_be_on ? recording_link_user() : getuid(),
					   note, is_known_to_be_on);
	const long size = pool < 0 ? 0 : system_call(SYS_lseek, (long) pool, 0L, (long) SEEK_END);
	struct shared_file *file = NULL;

	*ret_slab_count = shared_file_slab_count(size);
	if (size >= (long) sizeof(*file) && *ret_slab_count <= MAX_SLABS)
		file = own_memory_map_file(pool, size);
	if (pool >= 0)
		system_call(SYS_close, (long) pool);
	if (!file ||
	    (file->state.version == RECORDING_STATE_VERSION && !load_relaxed(&file->state.is_over)))
		return file;
	pages_unmap(file, size);
	return NULL;
}

bool recording_link_owns_file(const char *name)
{
	const char *path = recording_link_path();
	const char *end = string_base_name(path) - 1, *directory = end;

	while (directory > path && directory[-1] != '/')
		directory--;
	return directory < end && memmem(name, strlen(name), directory, end - directory);
}

/*
 * If the note is in another user's pool, the server removes it. The same number in this pool may
 * then be another process's note, so the pid is checked.
 */
static void remove_own_note(unsigned note)
{
	const int pid = note < RECORDING_NOTES ? recording_link.state->notes[note].pid : 0;

	if (!pid || pid == recording_link.pid)
		recording_remove_note(recording_link.state, note);
}

static void take_handover(char **environment, const char *handover)
{
	unsigned note = read_number(&handover), flags = read_number(&handover);
	unsigned own_length = read_number(&handover);
	char *preload = *find(environment, PRELOAD_VARIABLE);

	if (recording_link.state)
		remove_own_note(note);
	remove_setting(environment, HANDOVER_VARIABLE);
	if (flags & HANDOVER_ADDED_RECORDING)
		remove_setting(environment, RECORDING_VARIABLE);
	if (flags & HANDOVER_ADDED_PRELOAD)
		remove_setting(environment, PRELOAD_VARIABLE);
	else if (preload && own_length && own_length < length_of(preload))
		preload[own_length] = '\0';
}

static void copy_program_name(void)
{
	const char *path = (const char *) getauxval(AT_EXECFN) ?: "";
	size_t length = length_of(path), room = sizeof(recording_link.program) - 1;

	string_append(recording_link.program, length > room ? path + length - room : path);
}

void recording_link_open(char **environment, bool may_be_by_hand)
{
	const char *setting = *find(environment, RECORDING_VARIABLE);
	const char *preload = *find(environment, PRELOAD_VARIABLE);
	const char *handover = *find(environment, HANDOVER_VARIABLE), *numbers;
	size_t slab_count;

	recording_link.pid = system_call(SYS_getpid);
	copy_program_name();
	if (!setting || length_of(setting) >= LINK_TEXT_SIZE || getauxval(AT_SECURE)) {
		recording_link.is_by_hand = may_be_by_hand;
		recording_link.is_over = may_be_by_hand ? &never : &always;
		return;
	}
	recording_link.is_under_record = true;
	string_append(recording_link.setting, setting);
	if (preload && length_of(preload) < LINK_TEXT_SIZE)
		preload_list_copy(recording_link.libraries, preload + sizeof(PRELOAD_VARIABLE),
				  true);
	numbers = handover ? handover + sizeof(HANDOVER_VARIABLE) : NULL;
	recording_link.file = recording_link_map_pool(numbers ? read_number(&numbers) : NO_NOTE,
						      false, &slab_count);
	if (recording_link.file) {
		recording_link.slab_count = slab_count;
		recording_link.is_over = &recording_link.state->is_over;
		recording_count_exec(recording_link.state, recording_link.program, 1);
	}
	if (handover)
		take_handover(environment, handover + sizeof(HANDOVER_VARIABLE));
}

void recording_link_open_late(void)
{
	recording_link.pid = system_call(SYS_getpid);
	recording_link.is_late = true;
	copy_program_name();
}

void recording_link_forget_notes(void)
{
	for (size_t i = 0; i < OBSTACLE_COUNT; i++)
		store_relaxed(&was_reported[i], false);
	for (size_t i = 0; i < ARRAY_SIZE(was_remarked); i++)
		store_relaxed(&was_remarked[i], false);
	note_owner++;
}

void recording_link_begin_child(void)
{
	recording_link.pid = system_call(SYS_getpid);
	recording_link_forget_notes();
	own_memory_would_be_locked = false;
}

void recording_link_move_notes(struct shared_state *from, struct shared_state *to)
{
	for (size_t i = 0; i < OBSTACLE_COUNT; i++) {
		struct advance_note *note = load_relaxed(&foreseen[i]);

		if (note && load_relaxed(&note->owner) == note_owner) {
			recording_remove_note(from, note->number);
			note->number = recording_add_note(to, i, recording_link.pid,
							  recording_link.program);
		}
	}
}

bool recording_link_is_live(void)
{
	return recording_link_state() &&
	       !system_call(SYS_faccessat, AT_FDCWD, recording_link_path(), F_OK);
}

bool recording_link_hands_over(void)
{
	return recording_link.is_under_record || recording_link_state();
}

void recording_link_report(enum obstacle obstacle)
{
	if (recording_link.state &&
	    !__atomic_exchange_n(&was_reported[obstacle], true, __ATOMIC_RELAXED))
		recording_add_note(recording_link.state, obstacle, recording_link.pid,
				   recording_link.program);
}

void recording_link_remark(enum remark remark)
{
	if (recording_link.state &&
	    !__atomic_exchange_n(&was_remarked[remark], true, __ATOMIC_RELAXED))
		recording_add_remark(recording_link.state, remark, recording_link.pid,
				     recording_link.program);
}

void recording_link_foresee(struct advance_note *note, enum obstacle obstacle)
{
	struct shared_state *state = recording_link_state();

	if (state && load_relaxed(&note->owner) != note_owner &&
	    __atomic_exchange_n(&note->owner, note_owner, __ATOMIC_RELAXED) != note_owner) {
		note->number = recording_add_note(state, obstacle, recording_link.pid,
						  recording_link.program);
		/* These notes last as long as the process, so they must follow a change of pool. */
		if (obstacle >= OBSTACLE_KILLED_WRITER)
			store_relaxed(&foreseen[obstacle], note);
	}
}

void recording_link_retract(struct advance_note *note)
{
	if (__atomic_exchange_n(&note->owner, 0, __ATOMIC_RELAXED) == note_owner)
		recording_remove_note(recording_link.state, note->number);
}
