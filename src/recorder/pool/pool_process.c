/* SPDX-License-Identifier: MIT */
/* Implements the process functions of output.h for the recorder. They wait for no other process. */
#include <sys/param.h>

#include "common/system/run_identity.h"
#include "recorder/link/tracer_costs.h"
#include "recorder/output/output.h"
#include "recorder/pool/slab_writer.h"
#include "recorder/pool/stack_numbers.h"
#include "stack/modules/loader_counts.h"
#include "stack/unwind/libunwind.h"

const bool output_fires_tracepoints = false;

EXPORT const char lttng_ust_callstack_private_recorder = true;

static uint64_t image, instance;
static bool began_late;

void output_start(void (*when_ready)(void))
{
	image = draw_identity();
	unwind_init();
	if (USES(SHORTCUT_LOADER_COUNTS))
		loader_counts_init();
	if (when_ready)
		when_ready();
}

void output_resume_process(void)
{
	if (recording_link_state())
		slab_write_event(
			&(struct recorded_event){ .type = RECORDED_PROCESS,
						  .numbers = { image, system_call(SYS_getppid),
							       TRACE_FORMAT_VERSION, instance,
							       getpagesize(), began_late } },
			0);
}

static void begin_instance(const struct context_options *options)
{
	instance = draw_identity();
	slab_writer_begin();
	stack_numbers_begin(options);
	output_resume_process();
}

bool output_begin_process(void)
{
	struct shared_state *state = recording_link_state();
	struct context_options options = { .form = CONTEXT_FORM_ID };

	if (!state || !recording_link.slab_count)
		return false;
	options.unwinder = MIN(load_relaxed(&state->unwinder), CONTEXT_UNWINDER_LIBUNWIND);
	options.depth = (load_relaxed(&state->depth) - 1) % STACK_MAX_DEPTH + 1;
	if (!NATIVE_WALKER || options.unwinder == CONTEXT_UNWINDER_LIBUNWIND)
		libunwind_load();
	began_late = recording_link.is_attached;
	store_relaxed(&state->has_processes, true);
	begin_instance(&options);
	stack_numbers_tell_modules();
	return true;
}

/* Most children only exec, so a child's modules are not emitted until its first stack. */
void output_begin_child(void)
{
	threads_after_fork_in_child();
	if (recording_link_state())
		begin_instance(&stack_numbering.options);
}

void output_settle_child(void)
{
}

void output_end_process(enum process_ending ending)
{
	OUTPUT_NUMBERS(RECORDED_PROCESS_END, NULL, ending == ENDING_EXEC);
}

void output_finish(void)
{
}

void output_prepare_thread(void)
{
	if (tracer_prefaults)
		stack_numbers_prepare_thread();
}

bool output_may_interrupt(const ucontext_t *context)
{
	(void) context;
	return true;
}

void output_forget_code(void)
{
	rules_forget();
}

void output_visit_memory(void (*visit)(uintptr_t start, size_t size))
{
	threads_visit_memory(visit);
}
