/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/remembered.h"

#include <string.h>
#include <sys/param.h>

#include "tool/record/packer/liveness.h"

enum {
	/* About what the allocator, a vector and a hash map add to each thing that is kept. */
	BOOKKEEPING_BYTES = 64,
	/* Each new module is compared with the others. Linux allows 65,530 mappings by default. */
	MOST_MODULES = 1 << 14,
};

static bool charge(struct remembered_process *process, size_t size)
{
	size += BOOKKEEPING_BYTES;
	if (size > process->budget->left) {
		process->budget->was_exceeded = true;
		return false;
	}
	process->budget->left -= size;
	process->bytes += size;
	return true;
}

static void refund(struct remembered_process *process, size_t size)
{
	process->budget->left += size + BOOKKEEPING_BYTES;
	process->bytes -= size + BOOKKEEPING_BYTES;
}

struct remembered_process *remembered_create(const struct packed_thread *thread,
					     struct memory_budget *budget)
{
	struct remembered_process *process = xcalloc(1, sizeof(*process));

	process->main_thread = *thread;
	process->main_thread.tid = thread->pid;
	process->budget = budget;
	if (charge(process, sizeof(*process)))
		return process;
	free(process);
	return NULL;
}

void remembered_destroy(struct remembered_process *process)
{
	process->budget->left += process->bytes;
	free(process->process);
	free(process->end);
	free(process->time_settings);
	free(process->sampling);
	vector_for_each(module, &process->modules)
		free(module->kept);
	vector_for_each(stack, &process->stacks)
		free(*stack);
	vector_for_each(wait, &process->waits)
		free(wait->beginning);
	vector_deinit(&process->waits);
	hash_map_deinit(&process->waits_by_tid);
	vector_deinit(&process->modules);
	vector_deinit(&process->names);
	vector_deinit(&process->stacks);
	vector_deinit(&process->samples);
	hash_map_deinit(&process->names_by_tid);
	hash_map_deinit(&process->stacks_by_number);
	hash_map_deinit(&process->samples_by_block);
	free(process);
}

bool remembered_add_stack(struct remembered_process *process, const struct pool_stack *stack)
{
	const size_t size = stack->count * sizeof(*stack->frames);
	struct remembered_stack *kept;

	if (remembered_find_stack(process, stack->number))
		return true;
	if (!charge(process, sizeof(*kept) + size))
		return false;
	kept = xcalloc(1, sizeof(*kept) + size);
	kept->stack = *stack;
	kept->stack.frames = memcpy(kept->frames, stack->frames, size);
	vector_push(&process->stacks, kept);
	*hash_map_slot(&process->stacks_by_number, stack->number) = process->stacks.count;
	return true;
}

static size_t kept_size(const struct pool_event *event)
{
	return sizeof(struct remembered_event) + event->array_size + event->text_size;
}

struct remembered_event *remembered_event_create(const struct pool_event *event)
{
	struct remembered_event *kept = xcalloc(1, kept_size(event));

	kept->event = *event;
	kept->event.array = memcpy(kept->storage, event->array, event->array_size);
	kept->event.text =
		memcpy((char *) kept->storage + event->array_size, event->text, event->text_size);
	return kept;
}

/* With a NULL event, this only frees the old one. */
static void replace_kept(struct remembered_process *process, struct remembered_event **place,
			 const struct pool_event *event)
{
	if (*place)
		refund(process, kept_size(&(*place)->event));
	free(*place);
	*place = event && charge(process, kept_size(event)) ? remembered_event_create(event) : NULL;
}

bool sample_needs_module(const struct remembered_process *process,
			 const struct remembered_sample *sample,
			 const struct remembered_module *module)
{
	const struct remembered_stack *kept;

	if (sample->epoch < module->first_epoch || sample->epoch >= module->end_epoch)
		return false;
	kept = remembered_find_stack(process, sample->stack);
	for (unsigned i = 0; kept && i < kept->stack.count; i++) {
		/* A return address may be just past the end. */
		if (kept->frames[i] >= module->start && kept->frames[i] <= module->end)
			return true;
	}
	return false;
}

static bool is_needed(const struct remembered_process *process,
		      const struct remembered_module *module)
{
	vector_for_each(sample, &process->samples) {
		if (sample_needs_module(process, sample, module))
			return true;
	}
	return false;
}

/* Looks only at the modules that were replaced in the epoch or later. */
static void prune_modules(struct remembered_process *process, uint64_t epoch)
{
	size_t count = 0;

	vector_for_each(module, &process->modules) {
		if (module->end_epoch == UINT64_MAX || module->end_epoch < epoch ||
		    is_needed(process, module))
			process->modules.items[count++] = *module;
		else
			replace_kept(process, &module->kept, NULL);
	}
	process->modules.count = count;
}

static bool are_alike(const struct pool_event *a, const struct pool_event *b)
{
	return !memcmp(a->numbers, b->numbers, sizeof(a->numbers)) &&
	       a->text_size == b->text_size && !memcmp(a->text, b->text, a->text_size) &&
	       a->array_size == b->array_size && !memcmp(a->array, b->array, a->array_size);
}

static void add_module(struct remembered_process *process, const struct pool_event *event)
{
	struct remembered_module added = { .start = event->numbers[0],
					   .end = event->numbers[0] + event->numbers[1],
					   .first_epoch = process->epoch + 1,
					   .end_epoch = UINT64_MAX };

	vector_for_each(module, &process->modules) {
		if (module->end_epoch != UINT64_MAX)
			continue;
		if (are_alike(&module->kept->event, event))
			return;
		if (module->start < added.end && added.start < module->end)
			module->end_epoch = added.first_epoch;
	}
	prune_modules(process, ++process->epoch);
	if (process->modules.count < MOST_MODULES)
		replace_kept(process, &added.kept, event);
	if (added.kept)
		vector_push(&process->modules, added);
	else
		process->budget->was_exceeded = true;
}

static void set_name(struct remembered_process *process, struct remembered_name name)
{
	uint32_t place = hash_map_get(&process->names_by_tid, name.tid);

	if (place) {
		process->names.items[place - 1] = name;
	} else if (charge(process, sizeof(name))) {
		vector_push(&process->names, name);
		*hash_map_slot(&process->names_by_tid, name.tid) = process->names.count;
	}
}

/* Without a beginning, the thread's wait is over. */
static void set_wait(struct remembered_process *process, int32_t tid,
		     const struct pool_event *beginning, uint64_t time)
{
	uint32_t place = hash_map_get(&process->waits_by_tid, tid);

	if (!place && beginning && charge(process, sizeof(struct remembered_wait))) {
		vector_push(&process->waits, (struct remembered_wait){ .tid = tid });
		place = *hash_map_slot(&process->waits_by_tid, tid) = process->waits.count;
	}
	if (!place)
		return;
	replace_kept(process, &process->waits.items[place - 1].beginning, beginning);
	process->waits.items[place - 1].time = time;
}

static void prune_waits(struct remembered_process *process)
{
	const size_t count = process->waits.count;

	hash_map_deinit(&process->waits_by_tid);
	process->waits.count = 0;
	for (size_t i = 0; i < count; i++) {
		const struct remembered_wait wait = process->waits.items[i];

		if (!wait.beginning) {
			refund(process, sizeof(wait));
			continue;
		}
		process->waits.items[process->waits.count++] = wait;
		*hash_map_slot(&process->waits_by_tid, wait.tid) = process->waits.count;
	}
}

void remembered_prune(struct remembered_process *process)
{
	struct packed_thread thread = process->main_thread;
	const size_t count = process->names.count;

	prune_modules(process, 0);
	prune_waits(process);
	hash_map_deinit(&process->names_by_tid);
	process->names.count = 0;
	for (size_t i = 0; i < count; i++) {
		thread.tid = process->names.items[i].tid;
		refund(process, sizeof(struct remembered_name));
		if (!thread_has_died(&thread))
			set_name(process, process->names.items[i]);
	}
}

static void remove_sample(struct remembered_process *process, uint64_t block)
{
	uint32_t place = hash_map_get(&process->samples_by_block, block);
	struct remembered_sample *samples = process->samples.items;

	if (!place)
		return;
	samples[place - 1] = samples[--process->samples.count];
	*hash_map_slot(&process->samples_by_block, samples[place - 1].block) = place;
	*hash_map_slot(&process->samples_by_block, block) = 0;
	refund(process, sizeof(*samples));
	/* The map keeps every key that it has ever had. */
	if (process->samples_by_block.count > 2 * process->samples.count + 1024) {
		hash_map_deinit(&process->samples_by_block);
		for (size_t i = 0; i < process->samples.count; i++)
			*hash_map_slot(&process->samples_by_block, samples[i].block) = i + 1;
	}
}

/* The fields of an alloc are the first three of a live. */
static void add_sample(struct remembered_process *process, const struct pool_event *event,
		       int32_t tid, uint64_t time)
{
	struct remembered_sample sample = { .size = event->numbers[0],
					    .block = event->numbers[1],
					    .interval = event->numbers[2],
					    .time = time,
					    .epoch = process->epoch,
					    .stack = event->stack,
					    .tid = tid };

	remove_sample(process, sample.block);
	if (!sample.block || !charge(process, sizeof(sample)))
		return;
	vector_push(&process->samples, sample);
	*hash_map_slot(&process->samples_by_block, sample.block) = process->samples.count;
}

bool is_remembered(enum recorded_type type)
{
	switch (type) {
	case RECORDED_PROCESS:
	case RECORDED_PROCESS_END:
	case RECORDED_MODULE:
	case RECORDED_THREAD_NAME:
	case RECORDED_TIME_SETTINGS:
	case RECORDED_RESTATE_BEGIN:
	case RECORDED_SAMPLE_ALLOC:
	case RECORDED_SAMPLE_LIVE:
	case RECORDED_SAMPLE_FREE:
	case RECORDED_WAIT_BEGIN:
	case RECORDED_WAIT:
	case RECORDED_WAIT_ACCOUNT:
		return true;
	default:
		return false;
	}
}

void remembered_apply(struct remembered_process *process, const struct pool_event *event,
		      int32_t tid, uint64_t time)
{
	struct remembered_name name = { (int32_t) event->numbers[0] ?: tid, "" };

	switch (event->type) {
	case RECORDED_PROCESS:
		replace_kept(process, &process->process, event);
		replace_kept(process, &process->end, NULL);
		process->is_gone = false;
		break;
	case RECORDED_PROCESS_END:
		replace_kept(process, &process->end, event);
		/* An exec may yet fail. */
		process->is_gone |= !event->numbers[0];
		break;
	case RECORDED_MODULE:
		add_module(process, event);
		break;
	case RECORDED_THREAD_NAME:
		memcpy(name.name, event->text, MIN(event->text_size, PACKED_NAME_SIZE));
		set_name(process, name);
		break;
	case RECORDED_TIME_SETTINGS:
		replace_kept(process, &process->time_settings, event);
		break;
	case RECORDED_RESTATE_BEGIN:
		replace_kept(process, &process->sampling, event);
		break;
	case RECORDED_SAMPLE_ALLOC:
		add_sample(process, event, tid, time);
		break;
	case RECORDED_SAMPLE_LIVE:
		add_sample(process, event, (int32_t) event->numbers[4],
			   time - MIN(event->numbers[3], time));
		break;
	case RECORDED_SAMPLE_FREE:
		remove_sample(process, event->numbers[0]);
		break;
	case RECORDED_WAIT_BEGIN:
		set_wait(process, tid, event, time);
		break;
	case RECORDED_WAIT:
		set_wait(process, tid, NULL, 0);
		break;
	case RECORDED_WAIT_ACCOUNT:
		set_wait(process, (int32_t) event->numbers[0] ?: tid, NULL, 0);
		break;
	default:
		break;
	}
}
