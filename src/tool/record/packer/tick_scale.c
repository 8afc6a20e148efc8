/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/tick_scale.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "common/system/ticks.h"
#include "protocol/control/event_pool.h"

enum {
	/* The clock is steered by at most 0.05%, and the measuring is good to 0.1%. */
	TICK_MARGIN_DIVISOR = 128,
	MEASURING_NANOSECONDS = 1000 * 1000,
};

static uint64_t first_ticks, first_nanoseconds;

/* This runs before lttng-ust's constructor, whose wait for the daemon is then the measured time. */
static void begin_measuring(void)
{
	/* The first reading of the clock takes a page fault. */
	monotonic_nanoseconds();
	first_ticks = processor_ticks();
	first_nanoseconds = monotonic_nanoseconds();
}

__attribute__((section(".preinit_array"), used)) static void (*begin_first)(void) = begin_measuring;

/* The kernel uses the TSC as its clock only if it runs evenly, and alike on all CPUs. */
static bool is_clock_made_of_ticks(void)
{
	int file = open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
			O_RDONLY | O_CLOEXEC);
	char name[8] = "";

	if (file < 0)
		return false;
	if (read(file, name, sizeof(name) - 1) < 0)
		*name = '\0';
	close(file);
	return first_ticks && !strcmp(name, "tsc\n");
}

/*
 * The ticks are read before the clock at the start and after it at the end, so the scale errs low.
 */
uint32_t tick_scale_measure(void)
{
	uint64_t nanoseconds, scale;

	if (!is_clock_made_of_ticks())
		return 0;
	while ((nanoseconds = monotonic_nanoseconds() - first_nanoseconds) < MEASURING_NANOSECONDS)
		continue;
	scale = (nanoseconds << TICK_SCALE_SHIFT) / (processor_ticks() - first_ticks);
	return scale - scale / TICK_MARGIN_DIVISOR;
}
