/* SPDX-License-Identifier: MIT */
#include "recorder/preload/hooks.h"

#include "recorder/hooks/descriptors/close.h"
#include "recorder/hooks/descriptors/descriptors.h"
#include "recorder/hooks/heap/allocators.h"
#include "recorder/hooks/process/memory_locking.h"
#include "recorder/hooks/process/process_hooks.h"
#include "recorder/hooks/time/cpu/cpu_sampler.h"
#include "recorder/hooks/time/cpu/phase_probes.h"
#include "recorder/hooks/time/realtime/unsafe_calls.h"
#include "recorder/hooks/time/waits/lock_holders.h"
#include "recorder/link/recording_link.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/scan/watch.h"

enum hook_group {
	HOOKS_OF_PROCESS = 1 << 0,
	HOOKS_OF_HEAP = 1 << 1,
	HOOKS_OF_MAPPINGS = 1 << 2,
	HOOKS_OF_WAITS = 1 << 3,
	HOOKS_OF_THREADS = 1 << 4,
	HOOKS_OF_SAMPLES = 1 << 5,
	HOOKS_OF_RECORD = 1 << 6,
	HOOKS_OF_DESCRIPTORS = 1 << 7,
	HOOKS_OF_BLOCKING_OPENERS = 1 << 8,
	HOOKS_OF_SAMPLE_SIGNAL = 1 << 9,
	HOOKS_OF_UNSAFE_CALLS = 1 << 10,
};

static unsigned installed;

static unsigned wanted_groups(void)
{
	const struct shared_state *state = recording_link_state();
	unsigned groups = HOOKS_OF_PROCESS | HOOKS_OF_THREADS;

	if (recording_link.is_by_hand || (state && state->wants_heap))
		groups |= HOOKS_OF_HEAP;
	if (recording_link.is_by_hand || (state && state->wants_mappings))
		groups |= HOOKS_OF_MAPPINGS;
	if (state)
		groups |= HOOKS_OF_RECORD | (state->cpu_frequency ? HOOKS_OF_SAMPLES : 0);
	if (state && (state->cpu_frequency || state->wants_faults))
		groups |= HOOKS_OF_SAMPLE_SIGNAL;
	if (state && state->wants_realtime)
		groups |= HOOKS_OF_UNSAFE_CALLS;
	if (state && state->wants_descriptors)
		groups |= HOOKS_OF_DESCRIPTORS | HOOKS_OF_BLOCKING_OPENERS;
	return groups | (state && state->min_wait ? HOOKS_OF_WAITS | HOOKS_OF_BLOCKING_OPENERS : 0);
}

static void follow_in_program(struct dynamic_module *module, void *unused)
{
	(void) unused;
	if (!is_tracer_module(module))
		rebind_references(module);
}

static void follow_in_tracer(struct dynamic_module *module, void *unused)
{
	(void) unused;
	if (is_tracer_module(module) && module->loaded.start != known_modules.own.loaded.start)
		rebind_references(module);
}

void hooks_install_for_scan(void)
{
	watch_begin();
	/* The scan must know the stacks of lttng-ust's threads too. */
	rebind_definitions(&known_modules.libc, thread_hooks);
	dynamic_modules_visit(follow_in_tracer, NULL);
	rebind_definitions(&known_modules.libc, exit_hooks_for_scan);
	dynamic_module_protect(&known_modules.libc);
	dynamic_modules_visit(mapping_hooks_install, NULL);
	dynamic_modules_visit(break_hooks_install, NULL);
	dynamic_modules_visit(follow_in_program, NULL);
	installed |= HOOKS_OF_MAPPINGS | HOOKS_OF_THREADS;
}

bool hooks_are_missing(void)
{
	return wanted_groups() & ~installed;
}

/* The tracer and the program free each other's blocks, so the tracer's calls are hooked too. */
static void hook_heap(void)
{
	allocators_hook();
	dynamic_modules_visit(follow_in_tracer, NULL);
	rebind_loader_variables(&known_modules.loader);
	dynamic_module_protect(&known_modules.loader);
}

static void hook_process(struct dynamic_module *libc)
{
	const struct hook *const lists[] = { fork_hooks,  exit_hooks,	     exec_hooks,
					     close_hooks, system_call_hooks, credential_hooks,
					     shell_hooks };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		rebind_definitions(libc, lists[i]);
}

void hooks_install(void)
{
	const unsigned missing = wanted_groups() & ~installed;
	struct dynamic_module *libc = &known_modules.libc;

	installed |= missing;
	if (missing & HOOKS_OF_HEAP)
		hook_heap();
	if (missing & HOOKS_OF_MAPPINGS)
		dynamic_modules_visit(mapping_hooks_install, NULL);
	if (missing & HOOKS_OF_PROCESS)
		hook_process(libc);
	if (missing & HOOKS_OF_THREADS)
		rebind_definitions(libc, thread_hooks);
	if (missing & HOOKS_OF_SAMPLE_SIGNAL)
		cpu_sampler_hook_signals(libc);
	if (missing & HOOKS_OF_SAMPLES)
		phase_probes_hook(libc);
	/*
	 * The hooks of waits come after these, so that they are outermost and see the real caller.
	 */
	if (missing & HOOKS_OF_RECORD) {
		rebind_definitions(libc, child_end_hooks);
		rebind_definitions(libc, limit_hooks);
		rebind_definitions(libc, locking_hooks);
	}
	if (missing & HOOKS_OF_DESCRIPTORS)
		rebind_definitions(libc, descriptor_hooks);
	if (missing & HOOKS_OF_BLOCKING_OPENERS)
		rebind_definitions(libc, blocking_opener_hooks);
	if (missing & HOOKS_OF_WAITS) {
		lock_hooks_install(libc);
		blocking_calls_hook(libc);
	}
	if (missing & HOOKS_OF_UNSAFE_CALLS)
		unsafe_calls_hook(libc);
	dynamic_module_protect(libc);
	dynamic_modules_visit(follow_in_program, NULL);
}
