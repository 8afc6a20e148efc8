/* SPDX-License-Identifier: MIT */
/* The caveats about file descriptors that were opened or closed where no hook saw it. */
#include "tool/analyse/heap/heap_parts.h"

static unsigned count_unchecked(const struct sums *sums)
{
	unsigned count = 0;

	vector_for_each(process, &sums->trace->processes.processes)
		count += !(*process)->has_checked_descriptors && !(*process)->ended_in_exec &&
			 selector_takes_process(&sums->profile->selector, *process);
	return count;
}

void caveats_of_descriptors(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	const bool is_about_end = measure == MEASURE_LEAKS || measure == MEASURE_LIVE;
	const unsigned unchecked = count_unchecked(sums);
	int64_t unseen = 0;

	vector_for_each(site, &sums->sites)
		unseen += site->stack == ROOT_NO_STACK ? site->sums[MEASURE_ALLOCATIONS] : 0;
	if (unchecked && measure_is(measure, IS_OF_HEAP))
		caveats_add(
			caveats, "unchecked-descriptors",
			is_about_end ? DOUBT_MAY_BE_HIGHER : DOUBT_NONE,
			"The descriptors of %u process%s were not checked against the kernel's list, which is done at a normal exit. Any that libc opened for itself, or that came from a system call made without libc, are missing.",
			unchecked, unchecked > 1 ? "es" : "");
	if (unseen && sums->trace->lacks_inherited_descriptors)
		caveats_add(
			caveats, "unlisted-descriptors", DOUBT_EITHER_WAY,
			"The descriptors that a process began with could not be listed, so they may count as leaks. Record it where /proc is mounted.");
	else if (unseen)
		caveats_add(
			caveats, "unseen-descriptors", DOUBT_NONE,
			"The descriptors with no stack were found open at the exit. libc opened them for itself, or a system call was made without libc.");
}
