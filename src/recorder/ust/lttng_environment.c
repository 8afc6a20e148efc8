/* SPDX-License-Identifier: MIT */
#include "recorder/ust/lttng_environment.h"

#include <string.h>
#include <unistd.h>

#include "common/base/hash.h"
#include "common/base/string.h"
#include "common/system/system.h"
#include "recorder/link/recording_link.h"
#include "recorder/ust/lttng_descriptors.h"

#define HOME_SETTING "LTTNG_HOME="

/* On a busy machine, the default of 3 s would let a program start untraced. */
static char timeout_setting[] = "LTTNG_UST_REGISTER_TIMEOUT=30000";
static char no_home_setting[] = HOME_SETTING "/dev/null";
static char blocking_setting[] = "LTTNG_UST_ALLOW_BLOCKING=1";

enum {
	ADDED_SETTINGS = 3
};

static char **own, **swapped;
static size_t swapped_count;
static uint64_t swapped_hash;

static bool is_read_by_lttng(const char *setting)
{
	return string_after(setting, "LTTNG_") || setting_value(setting, "HOME");
}

/* From LTTng 2.14 on, LTTNG_UST_APP_PATH would override our LTTNG_HOME. */
static bool names_daemon(const char *setting)
{
	return setting_value(setting, "LTTNG_UST_APP_PATH") || string_after(setting, HOME_SETTING);
}

static size_t room_for_copy(void)
{
	size_t size = (ADDED_SETTINGS + 1) * sizeof(char *) + sizeof(HOME_SETTING) + LINK_TEXT_SIZE;

	for (char **entry = own; entry && *entry; entry++)
		size += sizeof(char *) + (is_read_by_lttng(*entry) ? strlen(*entry) + 1 : 0);
	return size;
}

/* Strings are allocated downwards from the end of the mapping. Returns the new end. */
static char *add_copy(char *end, const char *start, const char *rest, size_t rest_size)
{
	char *copy = end - strlen(start) - rest_size - 1;

	memcpy(string_append(copy, start), rest, rest_size);
	return swapped[swapped_count++] = copy;
}

void lttng_environment_override(void)
{
	const char *path = recording_link_path();
	size_t size;
	char *end;

	own = environ;
	size = room_for_copy();
	if (!(swapped = pages_map(size)))
		return;
	end = (char *) swapped + size;
	/* getenv returns the first match, so our settings come first. */
	if (!recording_link.is_by_hand)
		swapped[swapped_count++] = blocking_setting;
	if (recording_link.is_under_record) {
		swapped[swapped_count++] = timeout_setting;
		/*
		 * Keep lttng-ust away from the daemon. It would register and fail again and again,
		 * which can crash the daemon of LTTng 2.15.
		 */
		if (lttng_descriptors_are_hopeless())
			swapped[swapped_count++] = no_home_setting;
		else
			end = add_copy(end, HOME_SETTING, path, string_base_name(path) - path);
	}
	for (char **entry = own; entry && *entry; entry++) {
		if (!is_read_by_lttng(*entry))
			swapped[swapped_count++] = *entry;
		else if (!recording_link.is_under_record || !names_daemon(*entry))
			end = add_copy(end, *entry, "", 0);
	}
	swapped_hash = hash_bytes(swapped, swapped_count * sizeof(*swapped), 0);
	environ = swapped;
}

void lttng_environment_restore(void)
{
	if (swapped && environ == swapped &&
	    hash_bytes(swapped, swapped_count * sizeof(*swapped), 0) == swapped_hash)
		environ = own;
}
