/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/heap/sampler.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/hash.h"
#include "common/base/string.h"
#include "common/system/system.h"
#include "common/system/ticks.h"
#include "recorder/hooks/heap/sample_gap.h"
#include "recorder/output/output.h"
#include "recorder/output/write_gate.h"

#define SAMPLE_VARIABLE "LTTNG_CALLSTACK_SAMPLE"

THREAD_LOCAL struct thread_sampler thread_sampler;
uint32_t sampler_starts;

static uint32_t current_interval;
static uint64_t random_state;

/*
 * A child that kept its parent's gap and random state would take the same samples as its siblings.
 */
static void draw_anew(void)
{
	thread_sampler = (struct thread_sampler){ 0 };
	store_relaxed(&random_state, hash_pair(monotonic_nanoseconds(), (uintptr_t) &random_state));
}

/* Returns whether events can be written now. */
static bool prepare_to_write(void *caller)
{
	if (!write_gate_passes()) {
		restatement_mark_answered();
		return false;
	}
	restatement_write_if_due(caller);
	return true;
}

void sampler_start(uint64_t interval, bool is_late)
{
	if (!current_interval) {
		pthread_atfork(NULL, NULL, draw_anew);
		restatement_prepare();
	}
	sample_set_clear();
	store_relaxed(&current_interval,
		      interval < LARGEST_SAMPLE_INTERVAL ? interval : LARGEST_SAMPLE_INTERVAL);
	restatement_start(current_interval, is_late);
	store_release(&sampler_starts, sampler_starts + 1);
	draw_anew();
}

static uint64_t parse_interval(const char *text)
{
	static const char units[] = "KkMmGg";
	uint64_t number = string_take_decimal(&text);
	const char *unit;

	if (number > LARGEST_SAMPLE_INTERVAL)
		return 0;
	if (*text && !text[1] && (unit = strchr(units, *text)))
		number <<= 10 + 10 * ((unit - units) / 2);
	else if (*text)
		return 0;
	return number <= LARGEST_SAMPLE_INTERVAL ? number : 0;
}

uint64_t sampler_interval_of(char **environment)
{
	static const char complaint[] = "lttng-ust-callstack: " SAMPLE_VARIABLE
					" must be a size from 1 to 1G, such as 512K. Using 512K.\n";

	for (; environment && *environment; environment++) {
		const char *text = setting_value(*environment, SAMPLE_VARIABLE);

		if (!text || !*text)
			continue;
		if (parse_interval(text))
			return parse_interval(text);
		system_call(SYS_write, (long) STDERR_FILENO, complaint, sizeof(complaint) - 1);
		return 512 << 10;
	}
	return 0;
}

/* SplitMix64 */
static void draw_gap(void)
{
	uint64_t random = __atomic_add_fetch(&random_state, HASH_KEY_0, __ATOMIC_RELAXED);

	random = (random ^ random >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	random = (random ^ random >> 27) * UINT64_C(0x94d049bb133111eb);
	thread_sampler.start = load_acquire(&sampler_starts);
	thread_sampler.interval = load_relaxed(&current_interval);
	thread_sampler.bytes_left = sample_gap(thread_sampler.interval, random ^ random >> 31);
}

void sampler_release(uintptr_t block, void *caller, struct sampled_release *ret)
{
	bool is_temporary = block == thread_sampler.last_block &&
			    thread_sampler.bytes_left == thread_sampler.left_after_last;
	int saved_errno = errno;

	ret->block = 0;
	if (block)
		thread_sampler.last_block = 0;
	if (!sample_set_may_hold(block) || !sample_set_remove(block, &ret->sample))
		return;
	if (prepare_to_write(caller) && ret->sample.generation == restatement_generation()) {
		ret->block = block;
		OUTPUT_NUMBERS(RECORDED_SAMPLE_FREE, caller, block, is_temporary);
	}
	errno = saved_errno;
}

void sampler_take_back(const struct sampled_release *release, void *caller)
{
	int saved_errno = errno;

	if (release->block && sample_set_add(release->block, &release->sample) &&
	    write_gate_passes())
		restatement_write_one(release->block, &release->sample, caller);
	errno = saved_errno;
}

static void record_sample(uintptr_t block, uintptr_t size, uint32_t interval, void *caller)
{
	struct sample sample = { .size = size,
				 .interval = interval,
				 .generation = restatement_generation() };
	uint64_t round = restatement_round();

	if (!restatement_write_allocation(block, &sample, caller) || !block)
		return;
	sample.time = monotonic_nanoseconds();
	sample.tid = system_call(SYS_gettid);
	if (!sample_set_add(block, &sample))
		recording_link_report(OBSTACLE_ADDRESS_SPACE);
	else if (restatement_round() != round)
		restatement_write_one(block, &sample, caller);
}

void sampler_record(const struct heap_call *call, void *caller)
{
	uintptr_t size = call->size;
	int saved_errno = errno;
	bool can_write = prepare_to_write(caller);
	uint32_t interval;

	if (call->event == HEAP_CALLOC && __builtin_mul_overflow(size, call->extra, &size))
		size = UINTPTR_MAX;
	if (thread_sampler.start != load_relaxed(&sampler_starts))
		draw_gap();
	interval = thread_sampler.interval;
	if (size < thread_sampler.bytes_left) {
		thread_sampler.bytes_left -= size + 1;
	} else {
		draw_gap();
		/* A realloc that only frees has neither a block nor a size. */
		if (can_write && (call->block || size))
			record_sample(call->block, size, interval, caller);
		thread_sampler.last_block = call->block;
		thread_sampler.left_after_last = thread_sampler.bytes_left;
	}
	errno = saved_errno;
}
