#include "inproc/link/recording_link.h"

#include <fcntl.h>
#include <sys/auxv.h>

#include "common/base/compiler.h"
#include "common/base/string.h"
#include "inproc/support/system.h"

static const uint32_t never = false, always = true;

struct recording_link recording_link = { .is_over = &always };

static bool was_reported[OBSTACLE_COUNT];
static uint32_t note_owner = 1;
/* The last file's place, if no thread was in the middle of a record there. */
static bool is_place_free;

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
	unsigned number = 0;

	for (; **text >= '0' && **text <= '9'; ++*text)
		number = number * 10 + (**text - '0');
	*text += **text == ':';
	return number;
}

static struct recording_file *map_file(size_t *ret_chunk_count)
{
	struct recording_file *file = recording_file_map(recording_link_path(), ret_chunk_count);

	if (!file ||
	    (file->state.version == RECORDING_STATE_VERSION && !load_relaxed(&file->state.is_over)))
		return file;
	pages_unmap(file, recording_file_size(*ret_chunk_count));
	return NULL;
}

static void take_handover(char **environment, const char *handover)
{
	unsigned note = read_number(&handover), flags = read_number(&handover);
	unsigned own_length = read_number(&handover);
	char *preload = *find(environment, PRELOAD_VARIABLE);

	if (recording_link.state)
		recording_remove_note(recording_link.state, note);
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
	const char *handover = *find(environment, HANDOVER_VARIABLE);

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
	recording_link.file = map_file(&recording_link.chunk_count);
	if (recording_link.file) {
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

static void forget_notes(void)
{
	for (size_t i = 0; i < OBSTACLE_COUNT; i++)
		store_relaxed(&was_reported[i], false);
	note_owner++;
}

void recording_link_begin_child(void)
{
	recording_link.pid = system_call(SYS_getpid);
	forget_notes();
}

/* In one step, so that other threads always find memory there. */
static bool move_over_last_file(struct recording_file *file)
{
	const size_t size = recording_file_size(recording_link.chunk_count);

	return system_call(SYS_mremap, file, size, size, (long) (MREMAP_MAYMOVE | MREMAP_FIXED),
			   recording_link.file) == (long) recording_link.file;
}

bool recording_link_switch(const char *path, const char *libraries)
{
	struct recording_file *file;
	size_t count;

	*string_append(string_append(recording_link.setting, RECORDING_VARIABLE "="), path) = '\0';
	*preload_list_copy(recording_link.libraries, libraries, true) = '\0';
	forget_notes();
	if (!(file = map_file(&count)))
		return false;
	if (!is_place_free || count != recording_link.chunk_count || !move_over_last_file(file))
		store_release(&recording_link.file, file);
	is_place_free = false;
	recording_link.chunk_count = count;
	recording_link.is_attached = true;
	if (!recording_link.is_by_hand)
		store_release(&recording_link.is_over, &recording_link.state->is_over);
	return true;
}

static bool is_any_thread_writing(void)
{
	const struct recording_file *file = recording_link.file;

	for (size_t i = 0; i < recording_link.chunk_count && i < file->pool.chunks_used; i++) {
		if (chunk_use(load_acquire(&file->chunks[i].header.state)) == CHUNK_BUSY &&
		    file->chunks[i].header.pid == recording_link.pid)
			return true;
	}
	return false;
}

void recording_link_drop(void)
{
	const size_t size = recording_file_size(recording_link.chunk_count);
	struct recording_file *over =
		recording_link.file && !is_place_free ? pages_map(size) : NULL;
	bool is_idle;

	if (!over)
		return;
	over->state.is_over = true;
	if (!recording_link.is_by_hand)
		store_relaxed(&recording_link.is_over, &always);
	is_idle = !is_any_thread_writing();
	if (move_over_last_file(over))
		is_place_free = is_idle;
	else
		pages_unmap(over, size);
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

void recording_link_foresee(struct advance_note *note, enum obstacle obstacle)
{
	struct recording_state *state = recording_link_state();

	if (state && load_relaxed(&note->owner) != note_owner &&
	    __atomic_exchange_n(&note->owner, note_owner, __ATOMIC_RELAXED) != note_owner)
		note->number = recording_add_note(state, obstacle, recording_link.pid,
						  recording_link.program);
}

void recording_link_retract(struct advance_note *note)
{
	if (__atomic_exchange_n(&note->owner, 0, __ATOMIC_RELAXED) == note_owner)
		recording_remove_note(recording_link.state, note->number);
}
