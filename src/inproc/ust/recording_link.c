#include "inproc/ust/recording_link.h"

#include <fcntl.h>
#include <sys/auxv.h>

#include "common/base/compiler.h"
#include "common/base/string.h"
#include "inproc/support/system.h"

struct recording_link recording_link;

static bool was_reported[OBSTACLE_COUNT];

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

static void *map_shared(long file, size_t size)
{
#ifdef SYS_mmap2
	const long number = SYS_mmap2;
#else
	const long number = SYS_mmap;
#endif
	long result = system_call(number, NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0L);

	return result < 0 && result > -SMALLEST_PAGE ? NULL : (void *) result;
}

static struct recording_state *map_state(void)
{
	long file = system_call(SYS_openat, AT_FDCWD, recording_link_path(), O_RDWR | O_CLOEXEC);
	struct recording_state *state = NULL;

	if (file < 0)
		return NULL;
	if (system_call(SYS_lseek, file, 0L, SEEK_END) >= (long) sizeof(*state))
		state = map_shared(file, sizeof(*state));
	system_call(SYS_close, file);
	return state && state->version == RECORDING_STATE_VERSION && !load_relaxed(&state->is_over)
		       ? state
		       : NULL;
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

void recording_link_open(char **environment)
{
	const char *setting = *find(environment, RECORDING_VARIABLE);
	const char *preload = *find(environment, PRELOAD_VARIABLE);
	const char *handover = *find(environment, HANDOVER_VARIABLE);

	recording_link.pid = system_call(SYS_getpid);
	if (!setting || length_of(setting) >= LINK_TEXT_SIZE || getauxval(AT_SECURE))
		return;
	recording_link.is_under_record = true;
	string_append(recording_link.setting, setting);
	if (preload && length_of(preload) < LINK_TEXT_SIZE)
		preload_list_copy(recording_link.libraries, preload + sizeof(PRELOAD_VARIABLE),
				  true);
	copy_program_name();
	recording_link.state = map_state();
	if (recording_link.state)
		recording_count_exec(recording_link.state, recording_link.program, 1);
	if (handover)
		take_handover(environment, handover + sizeof(HANDOVER_VARIABLE));
}

void recording_link_open_late(bool is_under_record)
{
	recording_link.pid = system_call(SYS_getpid);
	recording_link.is_late = true;
	recording_link.is_under_record = is_under_record;
	copy_program_name();
}

static bool replace_state(struct recording_state *state)
{
	const size_t size = sizeof(*state);

	if (!recording_link.state) {
		store_release(&recording_link.state, state);
	} else if (system_call(SYS_mremap, state, size, size,
			       (long) (MREMAP_MAYMOVE | MREMAP_FIXED),
			       recording_link.state) != (long) recording_link.state) {
		pages_unmap(state, size);
		return false;
	}
	return true;
}

bool recording_link_switch(const char *path, const char *libraries)
{
	struct recording_state *state;

	*string_append(string_append(recording_link.setting, RECORDING_VARIABLE "="), path) = '\0';
	*preload_list_copy(recording_link.libraries, libraries, true) = '\0';
	for (size_t i = 0; i < OBSTACLE_COUNT; i++)
		store_relaxed(&was_reported[i], false);
	state = map_state();
	return state && replace_state(state);
}

void recording_link_drop(void)
{
	struct recording_state *over = recording_link.state ? pages_map(sizeof(*over)) : NULL;

	if (over) {
		over->is_over = true;
		replace_state(over);
	}
}

static bool is_going_on(void)
{
	return recording_link.state && !load_relaxed(&recording_link.state->is_over);
}

bool recording_link_is_live(void)
{
	return is_going_on() && !system_call(SYS_faccessat, AT_FDCWD, recording_link_path(), F_OK);
}

bool recording_link_hands_over(void)
{
	return recording_link.is_under_record && (!recording_link.is_late || is_going_on());
}

void recording_link_report(enum obstacle obstacle)
{
	if (recording_link.state &&
	    !__atomic_exchange_n(&was_reported[obstacle], true, __ATOMIC_RELAXED))
		recording_add_note(recording_link.state, obstacle, recording_link.pid,
				   recording_link.program);
}
