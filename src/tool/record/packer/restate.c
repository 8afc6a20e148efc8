/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/restate.h"

#include <string.h>
#include <sys/param.h>

/*
 * A reader gives a record at least the time of its packed event, but sorts it by its own time. So
 * with time 0, a restatement sorts before the records that threads were writing meanwhile.
 */
enum {
	RESTATED_TIME = 0
};

static void say(struct batch_writer *writer, const struct pool_event *event)
{
	batch_writer_add_event(writer, event, RESTATED_TIME);
}

static void say_kept(struct batch_writer *writer, const struct remembered_event *kept)
{
	if (kept)
		say(writer, &kept->event);
}

/* Two modules that were loaded at one place displace each other in the reader's map. */
static void show_module(struct remembered_process *process, struct remembered_module *module,
			struct batch_writer *writer)
{
	vector_for_each(other, &process->modules) {
		if (other->start < module->end && module->start < other->end)
			other->is_shown = false;
	}
	module->is_shown = true;
	say_kept(writer, module->kept);
}

static void show_present_modules(struct remembered_process *process, struct batch_writer *writer)
{
	vector_for_each(module, &process->modules) {
		if (module->end_epoch == UINT64_MAX && !module->is_shown)
			show_module(process, module, writer);
	}
}

static void restate_samples(struct remembered_process *process, struct batch_writer *writer)
{
	say_kept(writer, process->sampling);
	vector_for_each(sample, &process->samples) {
		const uint64_t now = writer->packed.time;

		vector_for_each(module, &process->modules) {
			if (!module->is_shown && sample_needs_module(process, sample, module))
				show_module(process, module, writer);
		}
		restate_stack(process, sample->stack, writer);
		say(writer, &(struct pool_event){
				    .type = RECORDED_SAMPLE_LIVE,
				    .stack = sample->stack,
				    .numbers = { sample->size, sample->block, sample->interval,
						 now - MIN(sample->time, now), sample->tid } });
	}
	say(writer, &(struct pool_event){ .type = RECORDED_RESTATE_END,
					  .numbers = { process->samples.count } });
	show_present_modules(process, writer);
}

static void restate_waits(const struct remembered_process *process, struct batch_writer *writer)
{
	vector_for_each(wait, &process->waits) {
		struct pool_event beginning = wait->beginning->event;

		beginning.numbers[1] =
			writer->packed.time - MIN(wait->time, writer->packed.time - 1);
		beginning.numbers[2] = wait->tid;
		restate_stack(process, beginning.stack, writer);
		say(writer, &beginning);
	}
}

void restate_process(struct remembered_process *process, struct batch_writer *writer)
{
	remembered_prune(process);
	batch_writer_begin_run(writer, &process->main_thread, RESTATED_TIME);
	say_kept(writer, process->process);
	vector_for_each(module, &process->modules)
		module->is_shown = false;
	show_present_modules(process, writer);
	vector_for_each(name, &process->names)
		say(writer, &(struct pool_event){ .type = RECORDED_THREAD_NAME,
						  .numbers = { name->tid },
						  .text = name->name,
						  .text_size = strlen(name->name) });
	say_kept(writer, process->time_settings);
	restate_waits(process, writer);
	if (process->sampling)
		restate_samples(process, writer);
	say_kept(writer, process->end);
}
