/* SPDX-License-Identifier: MIT */
#include "recorder/ust/lttng_name.h"

#include <string.h>
#include <sys/prctl.h>
#include <time.h>

#include "common/base/hash.h"
#include "common/system/system.h"
#include "recorder/link/recording_link.h"

enum {
	/*
	 * How long a name stays taken. The daemon reads its clock when the process registers, and
	 * the process waits up to 30 s for that.
	 */
	SECONDS_TAKEN = 32,
	SUFFIX_SIZE = sizeof("~1"),
};

static char own_name[THREAD_NAME_SIZE];
static bool is_renamed;

/* Marks the name as taken. Returns true if no process with our pid has used it recently. */
static bool claim(struct shared_state *state, const char *name)
{
	const uint64_t hash = hash_bytes(name, strlen(name), recording_link.pid);
	const uint64_t ours = (hash >> 32) << 32 | (uint32_t) time(NULL);
	const uint64_t before = __atomic_exchange_n(
		&state->registrations[hash % RECORDING_REGISTRATIONS], ours, __ATOMIC_RELAXED);

	return ours - before > SECONDS_TAKEN;
}

void lttng_name_override(void)
{
	static const char letters[] =
		"123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
	struct shared_state *state = recording_link_state();
	char name[THREAD_NAME_SIZE] = "", *suffix;

	if (!state || system_call(SYS_prctl, (long) PR_GET_NAME, own_name, 0L, 0L, 0L) ||
	    claim(state, own_name))
		return;
	suffix = mempcpy(name, own_name, strnlen(own_name, sizeof(name) - SUFFIX_SIZE));
	suffix[0] = '~';
	for (const char *letter = letters; (suffix[1] = *letter); letter++) {
		if (claim(state, name)) {
			is_renamed = !system_call(SYS_prctl, (long) PR_SET_NAME, name, 0L, 0L, 0L);
			break;
		}
	}
	if (!is_renamed)
		recording_link_report(OBSTACLE_SHARED_DIRECTORY);
}

void lttng_name_restore(void)
{
	if (is_renamed)
		system_call(SYS_prctl, (long) PR_SET_NAME, own_name, 0L, 0L, 0L);
	is_renamed = false;
}
