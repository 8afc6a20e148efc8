/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/unpacker.h"

#include <string.h>
#include <sys/param.h>

#include "tool/read/files/trace_files.h"
#include "tool/read/trace/format2_batch.h"

enum {
	/* Only a forged trace has so many at one time. Its records are passed on out of turn. */
	MOST_RECORDS_HELD = 1 << 26,
	/* A smaller packed event is decoded sooner than another thread is woken. */
	BYTES_WORTH_A_THREAD = 1 << 10,
};

/* The channel of one packer. */
struct packed_channel {
	const struct channel_layout *layout;
	struct packed_origin origin;
	struct packed_sequence sequence;
};

struct searched_channel {
	const struct channel_layout *layout;
	struct start_search search;
};

static bool search_channel(void *data, struct channel_layout *channel)
{
	struct unpacker *unpacker = data;

	if (!declares_packed_records(channel))
		return false;
	vector_push(&unpacker->searched, (struct searched_channel){ .layout = channel });
	return true;
}

static bool search_event(void *data, const struct source_event *event)
{
	struct unpacker *unpacker = data;

	vector_for_each(searched, &unpacker->searched) {
		if (searched->layout == event->channel && source_has(event, ROLE_SEQUENCE))
			start_search_add(&searched->search, event);
	}
	return true;
}

struct source_listener unpacker_search(struct unpacker *unpacker)
{
	return (struct source_listener){ .channel = search_channel,
					 .event = search_event,
					 .data = unpacker };
}

static bool is_flame_chart(const struct channel_layout *channel)
{
	vector_for_each(layout, &channel->events) {
		if (!strcmp(layout->name, EXPORT_FLAME_CHART_EVENT))
			return true;
	}
	return false;
}

static bool add_channel(void *data, struct channel_layout *layout)
{
	struct unpacker *unpacker = data;
	const size_t index = unpacker->channels.count;
	struct packed_channel *channel;

	if (is_flame_chart(layout))
		return false;
	if (!declares_packed_records(layout)) {
		unpacker->ends_awaited += layout->kinds == KIND_BIT(EVENT_PACKED);
		return layout->kinds == KIND_BIT(EVENT_PACKED) ||
		       unpacker->listener->channel(unpacker->listener->data, layout);
	}
	channel = xcalloc(1, sizeof(*channel));
	channel->layout = layout;
	channel->origin.listener = unpacker->listener;
	channel->origin.salt = index + 1;
	if (index < unpacker->searched.count)
		channel->sequence.next = unpacker->searched.items[index].search.start;
	vector_push(&unpacker->channels, channel);
	packed_layouts_init(&channel->origin.layouts, layout, unpacker->listener);
	/* A session by hand may have other events in the same channel. */
	return (layout->kinds != KIND_BIT(EVENT_PACKED) &&
		unpacker->listener->channel(unpacker->listener->data, layout)) ||
	       channel->origin.layouts.columns_needed;
}

static struct held_batch *hold(struct unpacker *unpacker, struct packed_channel *channel,
			       const struct source_event *event)
{
	struct held_batch *held = run_merge_take_spare(&unpacker->merge);

	held->origin = &channel->origin;
	held->time = event->time;
	return held;
}

static void pass_on_before(struct run_merge *merge, const struct held_batch *next)
{
	run_merge_pass_on_before(merge,
				 merge->records_held < MOST_RECORDS_HELD ? next->time : INT64_MAX);
}

static void decode_batch(struct ahead_job *ahead_job)
{
	struct batch_job *job = (struct batch_job *) ahead_job;

	job->is_valid = unpacked_batch_decode(&job->held->batch, &job->decompressor,
					      cursor_over(job->packed.bytes, job->packed.size),
					      job->channel->origin.layouts.columns_needed);
}

/* Gives the merge the oldest batches, until only so many are left to decode. */
static void end_jobs(struct unpacker *unpacker, unsigned left)
{
	while (unpacker->jobs_begun - unpacker->jobs_ended > left) {
		struct batch_job *job = &unpacker->jobs[unpacker->jobs_ended++ % BATCHES_AHEAD];
		struct held_batch *held = job->held;

		pass_on_before(&unpacker->merge, held);
		read_ahead_await(&unpacker->ahead, &job->job);
		if (job->is_valid && unpacked_batch_define_stacks(
					     &held->batch, packed_origin_receiver(held->origin)))
			unpacker->health->lost_events += held->batch.lost_records;
		else
			job->channel->sequence.missing++;
		run_merge_add(&unpacker->merge, held, unpacker->runs_so_far);
		unpacker->runs_so_far += held->batch.runs.count;
	}
}

/* It is limited so that adding a record's time cannot overflow. */
static int64_t clock_offset(int64_t time, uint64_t clock)
{
	const int64_t limit = INT64_MAX - 2 * (int64_t) UNPACKED_TIME_MASK;

	return MAX(MIN(time, limit), -limit) - (int64_t) (clock & UNPACKED_TIME_MASK);
}

static void take_format2(struct unpacker *unpacker, struct packed_channel *channel,
			 const struct source_event *event)
{
	struct held_batch *held = hold(unpacker, channel, event);
	const struct plain_value bytes = source_array(event, ROLE_BYTES);
	struct format2_head head;

	end_jobs(unpacker, 0);
	pass_on_before(&unpacker->merge, held);
	unpacker->has_format2_damage |=
		!format2_batch_decode(&held->batch, cursor_over(bytes.data, bytes.number),
				      packed_origin_receiver(&channel->origin), &head);
	unpacker->health->lost_events += held->batch.lost_records;
	held->clock_offset = clock_offset(event->time, head.clock);
	run_merge_add(&unpacker->merge, held, head.sequence);
}

static void take_records(struct unpacker *unpacker, struct packed_channel *channel,
			 const struct source_event *event)
{
	const struct plain_value bytes = source_array(event, ROLE_BYTES);
	struct batch_job *job = &unpacker->jobs[unpacker->jobs_begun % BATCHES_AHEAD];

	if (!packed_sequence_accept(&channel->sequence, event))
		return;
	end_jobs(unpacker, BATCHES_AHEAD - 1);
	unpacker->jobs_begun++;
	job->job.run = decode_batch;
	job->channel = channel;
	job->held = hold(unpacker, channel, event);
	job->held->clock_offset = clock_offset(event->time, source_number(event, ROLE_TIME, 0));
	byte_buffer_resize(&job->packed, bytes.number);
	memcpy(job->packed.bytes, bytes.data, bytes.number);
	if (channel->origin.layouts.columns_needed == COLUMN_COUNT &&
	    bytes.number >= BYTES_WORTH_A_THREAD)
		read_ahead_order(&unpacker->ahead, &job->job);
}

static void take_packed(struct unpacker *unpacker, const struct source_event *event)
{
	if (source_has(event, ROLE_TEXT) && !*source_text(event, ROLE_TEXT))
		unpacker->ends_awaited--;
	else if (source_has(event, ROLE_TEXT))
		(source_number(event, ROLE_FLAGS, 0)
			 ? trace_health_add_missing_process
			 : trace_health_add_gap)(unpacker->health, source_text(event, ROLE_TEXT),
						 source_text(event, ROLE_SECOND_TEXT));
	if (!source_has(event, ROLE_BYTES))
		return;
	vector_for_each(channel, &unpacker->channels) {
		if ((*channel)->layout == event->channel &&
		    (*channel)->origin.layouts.columns_needed)
			(source_has(event, ROLE_SEQUENCE) ? take_records : take_format2)(
				unpacker, *channel, event);
	}
}

static NOINLINE bool merge_event(struct unpacker *unpacker, const struct source_event *event)
{
	struct run_merge *merge = &unpacker->merge;

	if (unlikely(event->layout->kind == EVENT_PACKED)) {
		take_packed(unpacker, event);
		return !merge->is_stopped;
	}
	end_jobs(unpacker, 0);
	if (merge->queue.count && merge->queue.items[0].time < event->time)
		run_merge_pass_on_before(merge, event->time);
	merge->time = MAX(merge->time, event->time);
	if (likely(!merge->is_stopped))
		merge->is_stopped = !unpacker->listener->event(unpacker->listener->data, event);
	return !merge->is_stopped;
}

/* A trace that has no packed events pays for no more than a jump. */
static bool read_event(void *data, const struct source_event *event)
{
	struct unpacker *unpacker = data;

	if (!unpacker->channels.count && likely(event->layout->kind != EVENT_PACKED))
		return unpacker->listener->event(unpacker->listener->data, event);
	return merge_event(unpacker, event);
}

struct source_listener unpacker_init(struct unpacker *unpacker,
				     const struct source_listener *listener,
				     struct trace_health *health)
{
	*unpacker = (struct unpacker){ .listener = listener,
				       .health = health,
				       .merge.listener = listener };
	read_ahead_init(&unpacker->ahead);
	return (struct source_listener){ .channel = add_channel,
					 .event = read_event,
					 .progress = listener->progress,
					 .data = unpacker };
}

bool unpacker_pass_on_until(struct unpacker *unpacker, int64_t time)
{
	end_jobs(unpacker, 0);
	run_merge_pass_on_before(&unpacker->merge, time + 1);
	vector_for_each(channel, &unpacker->channels) {
		if ((*channel)->sequence.missing || (*channel)->sequence.has_damaged_tail)
			return false;
	}
	return !unpacker->has_format2_damage;
}

/* If record has told of a loss, such as a full disk, that explains a missing end. */
static bool should_have_end(const struct trace_health *health)
{
	vector_for_each(gap, &health->gaps) {
		if (!gap->is_missing_process)
			return false;
	}
	return !health->is_being_recorded && !health->was_abandoned && !health->is_snapshot;
}

void unpacker_finish(struct unpacker *unpacker)
{
	bool is_at_end;

	end_jobs(unpacker, 0);
	read_ahead_deinit(&unpacker->ahead);
	run_merge_pass_on_before(&unpacker->merge, INT64_MAX);
	is_at_end = !unpacker->merge.is_stopped && should_have_end(unpacker->health);
	if (is_at_end && unpacker->ends_awaited > 0)
		trace_health_add_gap(unpacker->health,
				     "the end of the recording has not reached the relay",
				     "Wait until record has ended. If it has, record again.");
	unpacker->health->damaged_files += unpacker->has_format2_damage;
	run_merge_deinit(&unpacker->merge);
	vector_for_each(item, &unpacker->channels) {
		struct packed_channel *channel = *item;
		const struct packed_layouts *layouts = &channel->origin.layouts;

		packed_sequence_finish(&channel->sequence,
				       is_at_end && layouts->columns_needed &&
					       (layouts->has_sources || channel->sequence.next),
				       unpacker->health);
		packed_origin_deinit(&channel->origin);
		free(channel);
	}
	vector_deinit(&unpacker->channels);
	vector_deinit(&unpacker->searched);
	for (int i = 0; i < BATCHES_AHEAD; i++) {
		free(unpacker->jobs[i].packed.bytes);
		unpacked_batch_free_decompressor(unpacker->jobs[i].decompressor);
	}
}
