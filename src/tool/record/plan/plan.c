/* SPDX-License-Identifier: MIT */
#include "tool/record/plan/plan.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/format/context_name.h"
#include "protocol/control/packer_protocol.h"
#include "protocol/control/shared_file.h"
#include "protocol/events/packed_sources.h"
#include "tool/base/system/processors.h"
#include "tool/base/util/size.h"
#include "tool/record/plan/event_rules.h"

#define SMALLEST_SUBBUFFER ((uint64_t) getpagesize())
#define LARGEST_SUBBUFFER MEBIBYTE
#define SUBBUFFERS 8
#define FEWEST_SLABS 16
#define LARGEST_PACKED_SUBBUFFER (256 * KIBIBYTE)
#define SMALLEST_PACKED_SUBBUFFER (32 * KIBIBYTE)
/* For the headers of a packet and of its one event. */
#define PACKET_OVERHEAD (4 * KIBIBYTE)
/* With a timer, a program makes no system call to wake the consumer. */
#define READ_TIMER_MICROSECONDS 10000
#define SHORTEST_READ_TIMER_MICROSECONDS 1000
/* A full ring buffer blocks its writer for 100 ms, so it is read before this rate can fill it. */
#define BUSY_BYTES_PER_MICROSECOND 400
/* How stale a running trace may be. Each switch pads a busy CPU's packet to a page. */
#define SWITCH_TIMER_MICROSECONDS 500000
#define DEFAULT_BUFFER (16 * MEBIBYTE)
/* The first process waits while the buffers are made, and sparse samples need little room. */
#define DEFAULT_BUFFER_FOR_SAMPLES (2 * MEBIBYTE)
#define SPARSE_SAMPLES (64 * KIBIBYTE)
#define SMALLEST_DEFAULT_BUFFER (128 * KIBIBYTE)
#define DEFAULT_MEMORY (512 * MEBIBYTE)
/* Each process waits while its own buffers are made, for about a millisecond a megabyte. */
#define DEFAULT_MEMORY_PER_PROCESS (16 * MEBIBYTE)
/* Ordinary heap events come so fast that they need larger buffers to ride out a slow disk. */
#define HEAP_FACTOR 4
/* With less room than for this many processes, each ring is as small as its events allow. */
#define FEWEST_PROCESSES 4
#define SCARCE_SUBBUFFER (16 * KIBIBYTE)
#define RING_TABLES (5 * KIBIBYTE)
#define LEAST_MEMORY_PER_PROCESS_AND_CPU MEBIBYTE

struct rule *channel_add_rule(struct channel *channel, const char *event, const char *filter)
{
	vector_for_each(rule, &channel->rules) {
		if (!strcmp(rule->event, event))
			return rule;
	}
	vector_push(&channel->rules,
		    (struct rule){ xstrdup(event), filter ? xstrdup(filter) : NULL, { 0 } });
	return &channel->rules.items[channel->rules.count - 1];
}

static void channel_deinit(struct channel *channel)
{
	vector_for_each(rule, &channel->rules) {
		free(rule->event);
		free(rule->filter);
		strings_deinit(&rule->exclusions);
	}
	vector_deinit(&channel->rules);
	strings_deinit(&channel->contexts);
}

static struct channel make_channel(const char *name, const struct request *request)
{
	struct channel channel = { .name = name,
				   .overwrites = request->snapshot,
				   .read_timer_microseconds = READ_TIMER_MICROSECONDS,
				   .blocks = !request->snapshot && !request->lossy };

	strings_split_unique(&channel.contexts, "vpid vtid pid_ns", " ");
	/* procname would be two fifths of a free's size, and the thread's other events have it. */
	if (strcmp(name, CHANNEL_OF_FREES) != 0)
		strings_split_unique(&channel.contexts, "procname", " ");
	return channel;
}

static void add_channel(struct plan *plan, struct channel channel)
{
	if (channel.rules.count)
		vector_push(&plan->channels, channel);
	else
		channel_deinit(&channel);
}

static struct channel kernel_channel(const struct request *request)
{
	struct channel channel = make_channel("kernel", request);

	channel.in_kernel = true;
	channel.blocks = false;
	channel.read_timer_microseconds = 0;
	strings_add_unique(&channel.contexts, "callstack-user");
	vector_for_each(event, &request->kernel_events)
		channel_add_rule(&channel, *event, NULL);
	return channel;
}

/* A snapshot must still name the first process's modules after many others have come and gone. */
static struct channel first_modules_channel(const struct request *request)
{
	struct channel channel = make_channel("first_modules", request);

	channel.overwrites = false;
	if (request->snapshot && !request->is_packed)
		select_module_events(request, &channel, false);
	return channel;
}

/* This channel blocks even with --lossy, which drops and counts events before they are packed. */
static struct channel packer_channel(const struct request *request, const struct plan *plan)
{
	struct channel channel = { .name = CHANNEL_OF_PACKER,
				   .overwrites = request->snapshot,
				   .blocks = !request->snapshot };

	if (plan->has_packer)
		channel_add_rule(&channel,
				 request->is_packed ? PACKED_PROVIDER ":*" : PACKED_PROVIDER ":gap",
				 NULL);
	if (request->is_packed)
		select_packed_markers(request, plan->sources, &channel);
	return channel;
}

static void size_channel(struct channel *channel, uint64_t buffer_size, uint64_t max_size)
{
	const bool is_packed = !strcmp(channel->name, CHANNEL_OF_PACKER);
	const uint64_t smallest = is_packed ? SMALLEST_PACKED_SUBBUFFER : 0;
	uint64_t size = is_packed ? LARGEST_PACKED_SUBBUFFER : LARGEST_SUBBUFFER;

	/* A trace is cut to its limit by whole sub-buffers. */
	while (size > smallest && size > SMALLEST_SUBBUFFER &&
	       (size * SUBBUFFERS > buffer_size || (max_size && size * 32 > max_size)))
		size /= 2;
	channel->subbuffer_size = size;
	channel->subbuffer_count = is_packed ? 4 : 2;
	while (channel->subbuffer_count * size < buffer_size)
		channel->subbuffer_count *= 2;
	if (channel->read_timer_microseconds && !strstr(channel->name, "modules"))
		channel->read_timer_microseconds = MIN(MAX(buffer_size / BUSY_BYTES_PER_MICROSECOND,
							   SHORTEST_READ_TIMER_MICROSECONDS),
						       READ_TIMER_MICROSECONDS);
}

static uint64_t share_of(const struct channel *channel, uint64_t buffer_size,
			 const struct request *request)
{
	if (strstr(channel->name, "modules"))
		return request->is_packed ? SMALLEST_DEFAULT_BUFFER
					  : MAX(buffer_size / (request->snapshot ? 8 : 16),
						SMALLEST_DEFAULT_BUFFER);
	if (!strcmp(channel->name, CHANNEL_OF_FREES))
		return buffer_size / 2;
	if (!strcmp(channel->name, CHANNEL_OF_PACKER) && !request->is_packed)
		return 0;
	/* A packed call takes a tenth of what it takes in the pool. */
	if (!strcmp(channel->name, CHANNEL_OF_PACKER))
		return request->snapshot && request->buffer_size ? buffer_size : buffer_size / 8;
	return request->is_packed && !request->buffer_size ? buffer_size / 4 : buffer_size;
}

static void size_channels(struct plan *plan, uint64_t buffer_size, const struct request *request)
{
	vector_for_each(channel, &plan->channels)
		size_channel(channel, share_of(channel, buffer_size, request), request->max_size);
}

/* With --max-size, a snapshot takes as many sub-buffers of each ring as it takes of any other. */
static void size_packed_events(struct plan *plan, const struct request *request)
{
	uint64_t one_of_each = 0, count;

	vector_for_each(channel, &plan->channels)
		one_of_each +=
			channel->in_kernel ? 0 : channel->subbuffer_size * possible_cpu_count();
	vector_for_each(channel, &plan->channels) {
		if (strcmp(channel->name, CHANNEL_OF_PACKER) != 0)
			continue;
		/* A snapshot needs well-filled sub-buffers, so each must hold several events. */
		plan->largest_packed_event = MAX(
			channel->subbuffer_size / (request->snapshot ? 4 : 1) - PACKET_OVERHEAD,
			request->snapshot ? SMALLEST_PACKED_SUBBUFFER / 2 : SMALLEST_LARGEST_EVENT);
		count = request->max_size && one_of_each
				? MIN(request->max_size / one_of_each, channel->subbuffer_count)
				: channel->subbuffer_count;
		if (request->snapshot)
			plan->snapshot_reach = (MAX(count, 2) - 1) * (channel->subbuffer_size -
								      plan->largest_packed_event);
	}
}

static void shrink_to_least(struct plan *plan)
{
	vector_for_each(channel, &plan->channels) {
		const bool is_packed = !strcmp(channel->name, CHANNEL_OF_PACKER);
		uint64_t size = is_packed && channel->overwrites ? SMALLEST_PACKED_SUBBUFFER
								 : SCARCE_SUBBUFFER;

		if (channel->in_kernel)
			continue;
		if (strstr(channel->name, "modules"))
			size /= 2;
		channel->subbuffer_size = MAX(size, SMALLEST_SUBBUFFER);
		/* A snapshot has only what its rings hold. */
		if (!channel->overwrites || !is_packed)
			channel->subbuffer_count = 2;
	}
}

static uint64_t wanted_buffer_size(const struct request *request)
{
	if (request->buffer_size)
		return request->buffer_size;
	return request->pids.count && request->sample_bytes >= SPARSE_SAMPLES && !request->snapshot
		       ? DEFAULT_BUFFER_FOR_SAMPLES
		       : DEFAULT_BUFFER;
}

static void size_buffers(struct plan *plan, const struct request *request, uint64_t shared_memory)
{
	const uint64_t per_process = MAX(DEFAULT_MEMORY_PER_PROCESS,
					 LEAST_MEMORY_PER_PROCESS_AND_CPU * possible_cpu_count());
	const uint64_t budget =
		plan->has_buffers_per_process
			? MIN(shared_memory / 8,
			      request->is_packed ? per_process : HEAP_FACTOR * per_process)
			: MIN(shared_memory / 3, DEFAULT_MEMORY);
	uint64_t size = wanted_buffer_size(request);
	uint64_t pool_size = request->buffer_size ? size : MIN(size, shared_memory / 4);

	size_channels(plan, size, request);
	while (!request->buffer_size && plan_channel_memory(plan) > budget &&
	       size > SMALLEST_DEFAULT_BUFFER)
		size_channels(plan, size /= 2, request);
	if (!request->buffer_size && plan_channel_memory(plan) > budget &&
	    plan_channel_memory(plan) > shared_memory / FEWEST_PROCESSES)
		shrink_to_least(plan);
	size_packed_events(plan, request);
	plan->buffer_size = request->is_packed ? pool_size : size;
	if (request->is_packed)
		plan->slab_count = MIN(MAX(pool_size / SLAB_SIZE, FEWEST_SLABS), MAX_SLABS);
}

void plan_init(struct plan *plan, const struct request *request, uint64_t shared_memory)
{
	struct channel stacks = make_channel(CHANNEL_OF_STACKS, request);
	struct channel frees = make_channel(CHANNEL_OF_FREES, request);
	struct channel modules = make_channel("modules", request);
	unsigned sources = request->sources | sources_named_by_patterns(request);

	*plan = (struct plan){
		.sources = sources,
		.has_tracepoints = request->patterns.count || ANY_SOURCE(sources, wrapper),
		.has_packer = request->is_packed ||
			      (request->url && !request->snapshot && !request->prints_script),
		.has_buffers_per_process =
			!request->snapshot && !request->prints_script && !request->lossy,
	};
	strings_add_unique(&stacks.contexts, CONTEXT_PREFIX "%s", request->context);
	/* LTTng blocks every thread or none, and a real-time thread must not wait for room. */
	stacks.blocks &= !(sources & SOURCE_REALTIME);
	modules.blocks = frees.blocks = stacks.blocks;
	select_events(request, &stacks, &frees, &plan->preloads);
	if (stacks.rules.count)
		select_module_events(request, &modules, plan->has_packer);
	add_channel(plan, stacks);
	add_channel(plan, frees);
	add_channel(plan, modules);
	add_channel(plan, packer_channel(request, plan));
	add_channel(plan, first_modules_channel(request));
	add_channel(plan, kernel_channel(request));
	if (!request->snapshot && !request->prints_script) {
		vector_for_each(channel, &plan->channels)
			channel->switch_timer_microseconds = SWITCH_TIMER_MICROSECONDS;
	}
	size_buffers(plan, request, shared_memory);
}

void plan_deinit(struct plan *plan)
{
	vector_for_each(channel, &plan->channels)
		channel_deinit(channel);
	vector_deinit(&plan->channels);
	strings_deinit(&plan->preloads);
}

uint64_t plan_channel_memory(const struct plan *plan)
{
	uint64_t for_each_cpu = 0;

	/* A ring's tables take just over 4 KiB. Each has a spare sub-buffer, whatever its mode. */
	vector_for_each(channel, &plan->channels) {
		if (!channel->in_kernel)
			for_each_cpu += roundup(RING_TABLES, getpagesize()) +
					channel->subbuffer_size * (channel->subbuffer_count + 1);
	}
	return for_each_cpu * possible_cpu_count();
}

uint64_t plan_shared_memory(const struct plan *plan)
{
	return plan_channel_memory(plan) + shared_file_size(plan->slab_count);
}

char *plan_advise_on_room(const struct plan *plan)
{
	const uint64_t each = plan_channel_memory(plan);
	const struct size_text ample =
		size_for_typing((AMPLE_PROCESSES * each / MEBIBYTE + 1) * MEBIBYTE);

	return xformat(
		"The buffers of each process take %s in /dev/shm, for %ld possible CPUs. To enlarge it: "
		"mount -o remount,size=%s /dev/shm (for a container, docker run --shm-size=%s).",
		size_for_reading(each).text, possible_cpu_count(), ample.text, ample.text);
}
