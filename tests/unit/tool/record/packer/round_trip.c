/* SPDX-License-Identifier: MIT */
/* Random records go through the packer's writer and the reader's decoder, and must come back. */
#include <string.h>
#include <sys/param.h>

#include "../../../seeded.h"
#include "../../../unit.h"
#include "protocol/control/packer_protocol.h"
#include "tool/read/trace/unpacked_batch.h"
#include "tool/record/packer/batch_writer.h"

enum {
	RECORDS = 60000,
	SEEDS = 8,
	/* More than a distance can reach, so that some addresses come back too late. */
	ADDRESSES = RECENT_BLOCKS + 1000,
};

/* All that a record is made from. The same seed gives its contents again. */
struct sent_record {
	uint64_t seed, time;
	int32_t tid;
	bool is_alone;
};

struct trial {
	struct batch_writer writer;
	size_t largest_event;
	struct unpacked_batch batch;
	struct ZSTD_DCtx_s *decompressor;
	VECTOR(struct sent_record) records;
	VECTOR(uint64_t) stack_seeds;
	size_t records_seen, stacks_seen, events_seen;
	uint64_t packed_time;
};

/* Every length of number is about as likely as any other. */
static uint64_t any_number(uint64_t *seed)
{
	return seeded_next(seed) >> seeded_below(seed, 64);
}

static uint64_t any_address(uint64_t *seed)
{
	if (!seeded_below(seed, 8))
		return any_number(seed);
	return 0x7f0000000000 +
	       8 * (uint64_t) seeded_below(seed, seeded_below(seed, 2) ? 9 : ADDRESSES);
}

static bool is_call(uint64_t seed)
{
	return seed % 50;
}

static struct pool_call make_call(uint64_t seed)
{
	struct pool_call call = { .event = seeded_below(&seed, HEAP_EVENT_COUNT) };

	call.block = any_address(&seed);
	call.stack = seeded_below(&seed, 3) ? any_number(&seed) : 0;
	call.size = heap_event_frees(call.event) ? 0 : any_number(&seed);
	call.extra = heap_event_has_extra(call.event) ? any_address(&seed) : 0;
	call.error = call.event == HEAP_POSIX_MEMALIGN ? seeded_below(&seed, 4096) : 0;
	return call;
}

static struct pool_event make_event(uint64_t seed, struct event_storage *storage)
{
	struct pool_event event = { .type = seeded_below(&seed, RECORDED_TYPE_COUNT),
				    .text = storage->text,
				    .array = storage->array };
	const struct recorded_description *description = &recorded_descriptions[event.type];
	uint64_t *number = event.numbers;

	event.stack = description->has_stack ? any_number(&seed) : 0;
	for (const struct recorded_field *field = description->fields; field->name; field++) {
		if (field->type == RECORDED_TEXT)
			event.text_size = RECORDED_LONGEST_TEXT >> seeded_below(&seed, 13);
		else if (field->type == RECORDED_BYTES || field->type == RECORDED_WORDS)
			event.array_size = RECORDED_LARGEST_ARRAY >> seeded_below(&seed, 9);
		else
			*number++ = any_number(&seed);
	}
	for (size_t i = 0; i < event.text_size; i++)
		storage->text[i] = (char) (1 + seeded_below(&seed, 255));
	for (size_t i = 0; i < event.array_size / sizeof(uint64_t); i++)
		storage->array[i] = seeded_next(&seed);
	return event;
}

/* Stacks share their outer frames with others, to a depth that varies. */
static struct pool_stack make_stack(uint64_t seed, uint64_t *frames)
{
	struct pool_stack stack = { .number = any_number(&seed), .frames = frames };
	unsigned shared = seeded_below(&seed, 40);

	stack.end = seeded_below(&seed, STACK_UNSURE + 1);
	stack.count = STACK_MAX_DEPTH >> seeded_below(&seed, 12);
	for (unsigned i = 0; i < stack.count; i++)
		frames[stack.count - 1 - i] = i < shared ? 0x400000 + i : seeded_next(&seed);
	return stack;
}

static void check_stack(void *data, uint32_t process, uint32_t number, enum stack_end end,
			const uint64_t *frames, unsigned count)
{
	struct trial *trial = data;
	uint64_t seed = trial->stack_seeds.items[trial->stacks_seen++], sent[STACK_MAX_DEPTH];
	struct pool_stack stack = make_stack(seed, sent);
	bool is_alike = process == (uint32_t) seed && number == stack.number && end == stack.end &&
			count == stack.count;

	for (unsigned i = 0; is_alike && i < count; i++)
		is_alike = frames[i] == sent[count - 1 - i];
	ck_assert_msg(is_alike, "stack %zu differs", trial->stacks_seen);
}

static bool is_same_call(const struct unpacked_record *record, struct pool_call call)
{
	return record->kind == call.event && record->block == call.block &&
	       record->size == call.size && record->extra == call.extra &&
	       record->stack == call.stack && (uint32_t) record->error == call.error;
}

static bool is_same_event(const struct unpacked_batch *batch, const struct unpacked_record *record,
			  uint64_t seed)
{
	struct event_storage sent, got;
	struct pool_event event = make_event(seed, &sent);

	if (record->kind != FIRST_EVENT_KIND + event.type || record->stack != event.stack)
		return false;
	unpacked_batch_read_event(batch, record, &got);
	return !memcmp(got.event.numbers, event.numbers, sizeof(event.numbers)) &&
	       strlen(got.text) == event.text_size &&
	       !memcmp(got.text, sent.text, event.text_size) &&
	       got.event.array_size == event.array_size &&
	       !memcmp(got.array, sent.array, event.array_size);
}

/* Check's assertions are slow even when they hold, so this makes one only if it fails. */
static void check_run(struct trial *trial, const struct unpacked_run *run)
{
	for (size_t i = run->first; i < run->end; i++) {
		const struct unpacked_record *record = &trial->batch.records.items[i];
		const struct sent_record *sent = &trial->records.items[trial->records_seen++];
		const uint64_t earliness = sent->time - (record->time >> PACKED_TIME_SHIFT);

		if (run->thread.tid != sent->tid ||
		    earliness >= (sent->is_alone ? 1 << PACKED_COARSE_SHIFT : 1) ||
		    (i > run->first && record->time < record[-1].time) ||
		    !(is_call(sent->seed) ? is_same_call(record, make_call(sent->seed))
					  : is_same_event(&trial->batch, record, sent->seed)))
			ck_abort_msg("record %zu differs", trial->records_seen);
	}
}

static void check_packed(void *data, const struct packed_event *packed)
{
	struct trial *trial = data;
	const struct cursor bytes = cursor_over(packed->bytes, packed->size);

	ck_assert_uint_lt(packed->size + sizeof(*packed), trial->largest_event);
	ck_assert_uint_gt(packed->time, trial->packed_time);
	trial->packed_time = packed->time;
	ck_assert(unpacked_batch_decode(&trial->batch, &trial->decompressor, bytes, COLUMN_STACKS));
	trial->events_seen += trial->batch.records.count;
	ck_assert(!unpacked_batch_decode(&trial->batch, &trial->decompressor,
					 cursor_over(packed->bytes, packed->size - 1),
					 COLUMN_COUNT));
	ck_assert(unpacked_batch_decode(&trial->batch, &trial->decompressor, bytes, COLUMN_COUNT));
	ck_assert(unpacked_batch_define_stacks(&trial->batch,
					       (struct stack_receiver){ check_stack, trial }));
	vector_for_each(run, &trial->batch.runs)
		check_run(trial, run);
}

static void send_call(struct trial *trial, const struct sent_record *sent)
{
	const struct pool_call call = make_call(sent->seed);
	uint64_t words[2 * RECORD_LONGEST_CALL] = {
		sent->time << RECORD_TIME_AT | sent->is_alone * RECORD_IS_ALONE | call.event,
		call.block, call.size << RECORD_SIZE_AT | call.stack
	};
	struct record_span span = { words, words + 3 - heap_event_frees(call.event) };

	if (heap_event_has_extra(call.event) || call.stack >> RECORD_SIZE_AT ||
	    call.size >> (64 - RECORD_SIZE_AT) || (heap_event_frees(call.event) && call.stack)) {
		words[0] |= RECORD_IS_LONG;
		words[2] = call.size;
		words[3] = call.extra;
		words[4] = (uint64_t) call.error << 32 | call.stack;
		span.end = words + RECORD_LONGEST_CALL;
	}
	if (!batch_writer_add_calls(&trial->writer, &span) || span.next != span.end)
		ck_abort_msg("a call was refused");
}

START_TEST(records_come_back)
{
	struct trial *trial = xcalloc(1, sizeof(*trial));
	struct sent_record sent = { .time = 1 << 20 };
	uint64_t seed = _i, frames[STACK_MAX_DEPTH];
	struct event_storage storage;
	size_t events = 0;

	trial->largest_event = _i % 2 ? SMALLEST_LARGEST_EVENT : 1 << 20;
	batch_writer_init(&trial->writer, trial->largest_event,
			  (struct packed_sink){ check_packed, trial });
	trial->writer.latest = UINT64_MAX;
	for (int i = 0; i < RECORDS; i++) {
		sent.seed = seeded_next(&seed);
		sent.time += seeded_next(&seed) >> (40 + seeded_below(&seed, 24));
		sent.is_alone = is_call(sent.seed) && seeded_below(&seed, 4);
		if (!i || !seeded_below(&seed, 500)) {
			sent.tid = (int32_t) seeded_next(&seed);
			sent.time -= MIN(sent.time, seeded_below(&seed, 1 << 20));
			batch_writer_begin_run(&trial->writer,
					       &(struct packed_thread){ .tid = sent.tid },
					       sent.time);
		}
		if (!seeded_below(&seed, 100)) {
			struct pool_stack stack = make_stack(sent.seed, frames);

			vector_push(&trial->stack_seeds, sent.seed);
			batch_writer_add_stack(&trial->writer, sent.seed, &stack);
		}
		vector_push(&trial->records, sent);
		if (is_call(sent.seed)) {
			send_call(trial, &sent);
		} else {
			struct pool_event event = make_event(sent.seed, &storage);

			batch_writer_add_event(&trial->writer, &event, sent.time);
			events++;
		}
	}
	batch_writer_flush(&trial->writer, PACKED_IS_LAST);
	ck_assert_uint_eq(trial->records_seen, RECORDS);
	ck_assert_uint_eq(trial->events_seen, events);
	ck_assert_uint_eq(trial->stacks_seen, trial->stack_seeds.count);
	batch_writer_deinit(&trial->writer);
	unpacked_batch_deinit(&trial->batch);
	unpacked_batch_free_decompressor(trial->decompressor);
	vector_deinit(&trial->records);
	vector_deinit(&trial->stack_seeds);
	free(trial);
}
END_TEST

static void ignore_packed(void *data, const struct packed_event *packed)
{
	(void) data, (void) packed;
}

/* A loop with exact times, in which each block is soon freed and then handed out again. */
START_TEST(a_typical_call_takes_under_two_bytes)
{
	struct batch_writer *writer = xcalloc(1, sizeof(*writer));
	uint64_t seed = 1, time = 1, blocks[64];

	batch_writer_init(writer, 250 << 10, (struct packed_sink){ ignore_packed, NULL });
	writer->latest = UINT64_MAX;
	batch_writer_begin_run(writer, &(struct packed_thread){ 0 }, time);
	for (size_t i = 0; i < ARRAY_SIZE(blocks); i++)
		blocks[i] = 0x550000000000 + 16 * (uint64_t) seeded_below(&seed, 1 << 24);
	for (int i = 0; i < RECORDS; i++) {
		const unsigned site = i % 7 ? i % 40U : seeded_below(&seed, ARRAY_SIZE(blocks));
		uint64_t words[2 * RECORD_LONGEST_CALL] = {
			0, blocks[site], (24 * (uint64_t) site) << RECORD_SIZE_AT | (site + 1), 0,
			blocks[site]
		};

		words[0] = (time += 8 + seeded_below(&seed, 16)) << RECORD_TIME_AT | HEAP_MALLOC;
		words[3] = (time += 8 + seeded_below(&seed, 16)) << RECORD_TIME_AT | HEAP_FREE;
		for (struct record_span span = { words, words + 5 }; span.next < span.end;)
			batch_writer_add_calls(writer, &span);
	}
	batch_writer_flush(writer, 0);
	ck_assert_uint_eq(writer->program_events, 2 * RECORDS);
	ck_assert_uint_lt(writer->bytes_written, 2 * writer->program_events);
	batch_writer_deinit(writer);
	free(writer);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, records_come_back, 0, SEEDS);
	tcase_add_test(tests, a_typical_call_takes_under_two_bytes);
}
