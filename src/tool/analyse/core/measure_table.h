/* SPDX-License-Identifier: MIT */
/*
 * Every measure that a report can rank call stacks by. To add a measure, define its struct measure
 * in a new file and add a line here: CONTRIBUTING has an example.
 *
 * A line gives the measure's constant and the name of its struct. A COUNTED measure also gets a
 * second sum for each site, such as the number of blocks beside their bytes. Help, the summary and
 * the exports list the measures in this order.
 */
#ifndef TOOL_ANALYSE_CORE_MEASURE_TABLE_H
#define TOOL_ANALYSE_CORE_MEASURE_TABLE_H

/* clang-format off */
#define FOR_EACH_MEASURE(PLAIN, COUNTED) \
	PLAIN(MEASURE_EVENTS, events_measure) \
	PLAIN(MEASURE_ALLOCATIONS, allocations_measure) \
	PLAIN(MEASURE_BYTES, bytes_measure) \
	COUNTED(MEASURE_PEAK, peak_measure, PEAK_BLOCKS) \
	COUNTED(MEASURE_LEAKS, leaks_measure, LEAKED_BLOCKS) \
	COUNTED(MEASURE_LOST, lost_measure, LOST_BLOCKS) \
	PLAIN(MEASURE_TEMPORARY, temporary_measure) \
	PLAIN(MEASURE_MAPPED, mapped_measure) \
	PLAIN(MEASURE_STILL_MAPPED, still_mapped_measure) \
	COUNTED(MEASURE_LOCK_WAIT, lock_wait_measure, LOCK_WAITS) \
	COUNTED(MEASURE_TIME, function_time_measure, FUNCTION_CALLS) \
	COUNTED(MEASURE_LIVE, live_measure, LIVE_BLOCKS) \
	PLAIN(MEASURE_GROWTH, growth_measure) \
	COUNTED(MEASURE_CPU, cpu_measure, CPU_SAMPLES) \
	COUNTED(MEASURE_WAIT, wait_measure, WAITS) \
	PLAIN(MEASURE_VIOLATIONS, violations_measure) \
	PLAIN(MEASURE_FAULTS, faults_measure) \
	PLAIN(MEASURE_STRAY_CLOSES, stray_closes_measure) \
	PLAIN(MEASURE_DOUBLE_CLOSES, double_closes_measure) \
	PLAIN(MEASURE_POSSIBLY_LOST, possibly_lost_measure) \
	PLAIN(MEASURE_DURATION, duration_measure) \
	PLAIN(MEASURE_RESIDENT, resident_measure) \
	COUNTED(MEASURE_PINNED, pinned_measure, PINNING_BLOCKS)
/* clang-format on */

#endif
