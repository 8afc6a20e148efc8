/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/process/handover.h"

#include <fcntl.h>
#include <string.h>

#include "common/base/string.h"
#include "common/system/system.h"
#include "recorder/hooks/seccomp/seccomp.h"
#include "recorder/output/write_gate.h"
#include "recorder/rebind/known_modules.h"

enum {
	ADDED_SETTINGS = 3,
	LONGEST_NUMBER = 10,
};

/* If a variable is set several times, the loader uses the last value. */
static const char *value_in(char *const *environment, const char *name)
{
	const char *value = NULL;

	for (; environment && *environment; environment++)
		value = setting_value(*environment, name) ?: value;
	return value;
}

static bool can_open(const char *path, int mode)
{
	return !system_call(SYS_faccessat, AT_FDCWD, path, mode);
}

/* Our socket or libraries can be out of reach after a chroot, or a change of mounts or of user. */
static bool is_out_of_reach(void)
{
	return !can_open(recording_link_path(), F_OK) ||
	       !can_open(known_modules.own.loaded.path, R_OK) ||
	       (recording_link.state->preloads_lttng && known_modules.ust.loaded.path &&
		!can_open(known_modules.ust.loaded.path, R_OK));
}

/*
 * Whether the exec only queries the loader, as ldd does. No code of the program runs then, and our
 * libraries must not appear in the output.
 */
static bool only_asks_loader(const struct exec_check *check, char *const *arguments,
			     char *const *environment)
{
	static const char *const questions[] = { "--list", "--verify", "--version", "--help" };

	for (size_t i = 0; check->is_loader && i < ARRAY_SIZE(questions); i++) {
		if (!arguments[0] || !arguments[1] || string_after(arguments[1], questions[i]))
			return true;
	}
	return check->obstacle != OBSTACLE_STATIC &&
	       value_in(environment, "LD_TRACE_LOADED_OBJECTS");
}

static enum obstacle foresee(const struct exec_check *check, char *const *environment)
{
	const char *recording = value_in(environment, RECORDING_VARIABLE);

	if (recording && strcmp(recording, recording_link_path()) != 0)
		return OBSTACLE_OTHER_RECORDING;
	if (seccomp_bars_start())
		return OBSTACLE_SECCOMP;
	if (obstacle_bars_preload(check->obstacle))
		return check->obstacle;
	if (is_out_of_reach())
		return OBSTACLE_OUT_OF_REACH;
	if (!exec_has_address_space(recording_link.state->buffer_bytes))
		return OBSTACLE_ADDRESS_SPACE;
	return check->obstacle;
}

void handover_begin(struct handover *handover, const struct exec_check *check, const char *program,
		    int pid, char *const *arguments, char *const *environment)
{
	struct shared_state *state = recording_link.state;

	*handover = (struct handover){ .note = NO_NOTE };
	if (!state || load_relaxed(&state->is_over))
		return;
	if (program && only_asks_loader(check, arguments, environment)) {
		handover->excused = program;
		recording_count_exec(state, program, 1);
		return;
	}
	handover->obstacle = foresee(check, environment);
	handover->keeps_preload = !obstacle_bars_preload(handover->obstacle);
	if (program)
		handover->note = recording_add_note(
			state, handover->obstacle, pid,
			check->obstacle && *check->interpreter ? check->interpreter : program);
}

void handover_cancel(const struct handover *handover)
{
	if (recording_link.state)
		recording_remove_note(recording_link.state, handover->note);
	if (handover->excused)
		recording_count_exec(recording_link.state, handover->excused, -1);
}

static bool has_our_libraries(const char *preload)
{
	return preload && strstr(preload, recording_link.libraries);
}

static bool is_anothers(const struct handover *handover)
{
	return handover->obstacle == OBSTACLE_OTHER_RECORDING;
}

bool handover_is_idle(const struct handover *handover, char *const *environment)
{
	return is_anothers(handover) ||
	       (handover->keeps_preload && value_in(environment, RECORDING_VARIABLE) &&
		has_our_libraries(value_in(environment, PRELOAD_VARIABLE)));
}

static size_t count_of(char *const *environment)
{
	size_t count = 0;

	while (environment && environment[count])
		count++;
	return count;
}

size_t handover_room(char *const *environment)
{
	return (count_of(environment) + ADDED_SETTINGS + 1) * sizeof(char *) +
	       sizeof(PRELOAD_VARIABLE "=:") + strlen(recording_link.libraries) +
	       strlen(value_in(environment, PRELOAD_VARIABLE) ?: "") +
	       sizeof(HANDOVER_VARIABLE "=") + 3 * (LONGEST_NUMBER + 1);
}

static char *append_number(char *out, unsigned number, char after)
{
	out = string_append_decimal(out, number);
	*out = after;
	return out + 1;
}

/* Returns the position after the NUL. */
static char *write_preload(char *out, const struct handover *handover, const char *preload,
			   unsigned *ret_own_length)
{
	const char *start = out;

	out = string_append(out, PRELOAD_VARIABLE "=");
	if (!handover->keeps_preload) {
		out = preload_list_copy(out, preload ?: "", false);
	} else {
		out = string_append(out, preload ?: "");
		if (preload && !has_our_libraries(preload)) {
			*ret_own_length = out - start;
			*out++ = ':';
		}
		if (!has_our_libraries(preload))
			out = string_append(out, recording_link.libraries);
	}
	*out = '\0';
	return out + 1;
}

char **handover_environment(const struct handover *handover, char *const *environment, void *room)
{
	const char *preload = value_in(environment, PRELOAD_VARIABLE);
	size_t count = count_of(environment);
	char **entries = room, **next = entries;
	char *text = (char *) (entries + count + ADDED_SETTINGS + 1), *preload_entry = text;
	unsigned flags = preload ? 0 : HANDOVER_ADDED_PRELOAD, own_length = 0;
	bool has_preload;

	if (is_anothers(handover))
		return (char **) environment;
	text = write_preload(text, handover, preload, &own_length);
	has_preload = preload_entry[sizeof(PRELOAD_VARIABLE)];
	for (size_t i = 0; i < count; i++) {
		const char *value = setting_value(environment[i], PRELOAD_VARIABLE);

		if (!value && !setting_value(environment[i], HANDOVER_VARIABLE))
			*next++ = environment[i];
		else if (value && value == preload && has_preload)
			*next++ = preload_entry;
	}
	if (handover->keeps_preload) {
		if (!preload)
			*next++ = preload_entry;
		if (!value_in(environment, RECORDING_VARIABLE)) {
			*next++ = recording_link.setting;
			flags |= HANDOVER_ADDED_RECORDING;
		}
		*next++ = text;
		text = string_append(text, HANDOVER_VARIABLE "=");
		/*
		 * A static program's note must stay, so the programs that it runs do not get its
		 * number.
		 */
		text = append_number(
			text, handover->obstacle == OBSTACLE_STATIC ? NO_NOTE : handover->note,
			':');
		append_number(append_number(text, flags, ':'), own_length, '\0');
	}
	*next = NULL;
	return entries;
}
