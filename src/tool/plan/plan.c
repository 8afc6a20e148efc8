#include "tool/plan/plan.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/format/context_name.h"
#include "common/recording/chunk_pool.h"
#include "tool/plan/event_rules.h"
#include "tool/util/size.h"

#define SMALLEST_SUBBUFFER ((uint64_t) getpagesize())
#define LARGEST_SUBBUFFER MEBIBYTE
#define SUBBUFFERS 8
#define FEWEST_CHUNKS 16
/* With a timer, a program needs no descriptor to wake the consumer, and may close any. */
#define READ_TIMER_MICROSECONDS 10000
/* How stale a running trace may be. Each switch pads a busy CPU's packet to a page. */
#define SWITCH_TIMER_MICROSECONDS 500000
#define DEFAULT_BUFFER (16 * MEBIBYTE)
/* The first process waits while the buffers are made, and few samples fill none of that size. */
#define DEFAULT_BUFFER_FOR_SAMPLES (2 * MEBIBYTE)
#define SPARSE_SAMPLES (64 * KIBIBYTE)
#define SMALLEST_DEFAULT_BUFFER (128 * KIBIBYTE)
#define DEFAULT_MEMORY (512 * MEBIBYTE)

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
	/* It would be two fifths of a free, and the thread's other events have it. */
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
	if (request->snapshot)
		select_module_events(&channel, false);
	return channel;
}

/* It waits for room even with --lossy: calls are then dropped, and counted, before they are packed.
 */
static struct channel packer_channel(const struct request *request, bool is_wanted)
{
	struct channel channel = { .name = CHANNEL_OF_PACKER,
				   .blocks = true,
				   .read_timer_microseconds = READ_TIMER_MICROSECONDS };

	if (is_wanted)
		channel_add_rule(&channel,
				 request->compact ? PACKED_PROVIDER ":*" : PACKED_PROVIDER ":gap",
				 NULL);
	return channel;
}

static void size_channel(struct channel *channel, uint64_t buffer_size, uint64_t smallest,
			 uint64_t max_size)
{
	uint64_t size = LARGEST_SUBBUFFER;

	/* A trace is cut to its limit by whole sub-buffers. */
	while (size > smallest && size > SMALLEST_SUBBUFFER &&
	       (size * SUBBUFFERS > buffer_size || (max_size && size * 32 > max_size)))
		size /= 2;
	channel->subbuffer_size = size;
	channel->subbuffer_count = 2;
	while (channel->subbuffer_count * size < buffer_size)
		channel->subbuffer_count *= 2;
}

static void size_channels(struct plan *plan, uint64_t buffer_size, const struct request *request)
{
	uint64_t for_modules = buffer_size / (request->snapshot ? 8 : 16);

	if (for_modules < SMALLEST_DEFAULT_BUFFER)
		for_modules = SMALLEST_DEFAULT_BUFFER;
	vector_for_each(channel, &plan->channels) {
		uint64_t size = buffer_size;

		if (strstr(channel->name, "modules"))
			size = for_modules;
		else if (!strcmp(channel->name, CHANNEL_OF_FREES))
			size /= request->compact ? 16 : 2;
		else if (request->compact && !request->buffer_size)
			size /= 4;
		if (strcmp(channel->name, CHANNEL_OF_PACKER) != 0)
			size_channel(channel, size, 0, request->max_size);
		else
			size_channel(channel, request->compact ? MAX(buffer_size / 8, MEBIBYTE) : 0,
				     2 * CHUNK_BYTES, request->max_size);
	}
	if (request->compact)
		plan->chunk_count =
			MIN(MAX(buffer_size / 2 / CHUNK_BYTES, FEWEST_CHUNKS), MAX_CHUNKS);
	plan->buffer_size = buffer_size;
}

static uint64_t wanted_buffer_size(const struct request *request)
{
	if (request->buffer_size)
		return request->buffer_size;
	return request->pid && request->sample_bytes >= SPARSE_SAMPLES && !request->snapshot
		       ? DEFAULT_BUFFER_FOR_SAMPLES
		       : DEFAULT_BUFFER;
}

void plan_init(struct plan *plan, const struct request *request, uint64_t shared_memory)
{
	uint64_t budget = shared_memory / 3 < DEFAULT_MEMORY ? shared_memory / 3 : DEFAULT_MEMORY;
	struct channel stacks = make_channel(CHANNEL_OF_STACKS, request);
	struct channel frees = make_channel(CHANNEL_OF_FREES, request);
	struct channel modules = make_channel("modules", request);

	*plan = (struct plan){ 0 };
	strings_add_unique(&stacks.contexts, CONTEXT_PREFIX "%s", request->context);
	select_events(request, &stacks, &frees, &plan->preloads);
	plan->has_heap = request->compact || channel_selects_heap(&stacks);
	plan->has_packer =
		request->compact || (request->url && !request->snapshot && !request->prints_script);
	select_module_events(&modules, plan->has_packer);
	add_channel(plan, stacks);
	add_channel(plan, frees);
	add_channel(plan, modules);
	add_channel(plan, packer_channel(request, plan->has_packer));
	add_channel(plan, first_modules_channel(request));
	add_channel(plan, kernel_channel(request));
	if (!request->snapshot && !request->prints_script) {
		vector_for_each(channel, &plan->channels)
			channel->switch_timer_microseconds = SWITCH_TIMER_MICROSECONDS;
	}

	size_channels(plan, wanted_buffer_size(request), request);
	while (!request->buffer_size && plan_shared_memory(plan) > budget &&
	       plan->buffer_size > SMALLEST_DEFAULT_BUFFER)
		size_channels(plan, plan->buffer_size / 2, request);
}

void plan_deinit(struct plan *plan)
{
	vector_for_each(channel, &plan->channels)
		channel_deinit(channel);
	vector_deinit(&plan->channels);
	strings_deinit(&plan->preloads);
}

uint64_t plan_shared_memory(const struct plan *plan)
{
	uint64_t for_each_cpu = 0;

	/* One more sub-buffer covers the reader's spare and the buffer's own tables. */
	vector_for_each(channel, &plan->channels) {
		if (!channel->in_kernel)
			for_each_cpu += channel->subbuffer_size * (channel->subbuffer_count + 1);
	}
	return for_each_cpu * sysconf(_SC_NPROCESSORS_CONF) +
	       (plan->chunk_count ? chunk_pool_size(plan->chunk_count) : 0);
}
