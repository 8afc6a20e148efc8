/* SPDX-License-Identifier: MIT */
/* pprof's gzipped protocol buffer. Writing it takes only two wire types, so it needs no library. */
#include <string.h>
#include <zlib.h>

#include "tool/show/formats/escape.h"
#include "tool/show/formats/report.h"

/* Field numbers, from pprof's profile.proto. */
/* clang-format off */
enum {
	PROFILE_SAMPLE_TYPE = 1, PROFILE_SAMPLE = 2, PROFILE_MAPPING = 3, PROFILE_LOCATION = 4,
	PROFILE_FUNCTION = 5, PROFILE_STRING = 6, PROFILE_TIME = 9, PROFILE_DURATION = 10,
	PROFILE_COMMENT = 13, PROFILE_DEFAULT_TYPE = 14,
	TYPE_NAME = 1, TYPE_UNIT = 2,
	SAMPLE_LOCATIONS = 1, SAMPLE_VALUES = 2, SAMPLE_LABEL = 3,
	LABEL_KEY = 1, LABEL_TEXT = 2, LABEL_NUMBER = 3,
	MAPPING_ID = 1, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINE_FRAMES = 10,
	LOCATION_ID = 1, LOCATION_MAPPING = 2, LOCATION_LINE = 4,
	LINE_FUNCTION = 1, LINE_NUMBER = 2,
	FUNCTION_ID = 1, FUNCTION_NAME = 2, FUNCTION_FILE = 4,
	WIRE_NUMBER = 0, WIRE_BYTES = 2,
};
/* clang-format on */

typedef VECTOR(unsigned char) message;

struct pprof_sample {
	uint32_t stack, label;
	const char *label_key;
	int64_t error; /* or -1 if its values are exact */
};

struct pprof {
	const struct report *report;
	message profile;
	struct string_pool strings;
	struct hash_map strings_by_address; /* number + 1 */
	struct named_stacks named;
	VECTOR(enum quantity) measures;
	VECTOR(struct pprof_sample) samples;
	VECTOR(int64_t) values;		/* of each sample in turn, one for each measure */
	VECTOR(uint32_t) plain_samples; /* by stack: index + 1 of the one with no label or error */
	message sample, part;		/* room to build a sample in */
};

/* Returns the end of the message, after which there is room for that many bytes. */
static inline unsigned char *make_room(message *to, size_t length)
{
	if (unlikely(!to->items || to->count + length > to->capacity)) {
		to->capacity = 2 * (to->count + length) + 1;
		to->items = xreallocarray(to->items, to->capacity, 1);
	}
	return to->items + to->count;
}

static inline void put_varint(message *to, uint64_t value)
{
	enum {
		LONGEST_VARINT = 10
	};
	unsigned char *end = make_room(to, LONGEST_VARINT);

	for (; value >= 0x80; value >>= 7)
		*end++ = value | 0x80;
	*end++ = value;
	to->count = end - to->items;
}

static void put_number(message *to, unsigned field, uint64_t value)
{
	put_varint(to, field << 3 | WIRE_NUMBER);
	put_varint(to, value);
}

static void put_bytes(message *to, unsigned field, const void *bytes, size_t length)
{
	put_varint(to, field << 3 | WIRE_BYTES);
	put_varint(to, length);
	if (length)
		memcpy(make_room(to, length), bytes, length);
	to->count += length;
}

/* Leaves the part empty, with its room. */
static void put_message(message *to, unsigned field, message *part)
{
	put_bytes(to, field, part->items, part->count);
	part->count = 0;
}

/* The text must last until the profile is written, since it is looked up by its address. */
static void put_text(struct pprof *pprof, message *to, unsigned field, const char *text)
{
	uint32_t *number = hash_map_slot(&pprof->strings_by_address, (uintptr_t) text);

	if (!*number) {
		char *plain = plain_text(text ?: "");

		*number = string_pool_add(&pprof->strings, plain) + 1;
		free(plain);
	}
	put_number(to, field, *number - 1);
}

/* Ids begin at 1. The roots come first, then the places. */
static uint64_t location_of(const struct named_stacks *named, uint32_t stack)
{
	return 1 + (is_root(stack) ? stack : ROOT_COUNT + call_tree_item(&named->tree, stack));
}

static void put_location(struct pprof *pprof, uint64_t id, const char *name, const char *file,
			 unsigned line)
{
	message function = { 0 }, location = { 0 }, position = { 0 };

	put_number(&function, FUNCTION_ID, id);
	put_text(pprof, &function, FUNCTION_NAME, name);
	put_text(pprof, &function, FUNCTION_FILE, file);
	put_message(&pprof->profile, PROFILE_FUNCTION, &function);
	put_number(&position, LINE_FUNCTION, id);
	put_number(&position, LINE_NUMBER, line);
	put_number(&location, LOCATION_ID, id);
	put_number(&location, LOCATION_MAPPING, 1);
	put_message(&location, LOCATION_LINE, &position);
	put_message(&pprof->profile, PROFILE_LOCATION, &location);
	vector_deinit(&function);
	vector_deinit(&location);
	vector_deinit(&position);
}

static void put_locations(struct pprof *pprof)
{
	bool has_lines = pprof->named.grain == BY_LINE;
	message mapping = { 0 };
	uint64_t id = 1;

	/* This tells pprof that the names are all here, and that it needs no binary. */
	put_number(&mapping, MAPPING_ID, 1);
	for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINE_FRAMES; field++)
		put_number(&mapping, field, true);
	put_message(&pprof->profile, PROFILE_MAPPING, &mapping);
	vector_deinit(&mapping);
	for (enum stack_root root = 0; root < ROOT_COUNT; root++)
		put_location(pprof, id++, text_of_root(root, false), NULL, 0);
	vector_for_each(place, &pprof->named.places)
		put_location(pprof, id++, report_function_name(pprof->report, (*place)->function),
			     has_lines ? (*place)->file : NULL, has_lines ? (*place)->line : 0);
}

static void put_sample(struct pprof *pprof, const struct pprof_sample *sample,
		       const int64_t *values)
{
	const struct named_stacks *named = &pprof->named;
	message *whole = &pprof->sample, *part = &pprof->part;
	uint32_t stack = sample->stack;

	for (; !is_root(stack); stack = call_tree_caller(&named->tree, stack))
		put_varint(part, location_of(named, stack));
	if (text_of_root(stack, part->count))
		put_varint(part, location_of(named, stack));
	put_message(whole, SAMPLE_LOCATIONS, part);
	for (size_t i = 0; i < pprof->measures.count; i++)
		put_varint(part, values[i]);
	put_message(whole, SAMPLE_VALUES, part);
	if (sample->label) {
		put_text(pprof, part, LABEL_KEY, sample->label_key);
		put_text(pprof, part, LABEL_TEXT,
			 string_pool_text(&named->table->strings, sample->label));
		put_message(whole, SAMPLE_LABEL, part);
	}
	if (sample->error >= 0) {
		put_text(pprof, part, LABEL_KEY, "error");
		put_number(part, LABEL_NUMBER, sample->error);
		put_message(whole, SAMPLE_LABEL, part);
	}
	put_message(&pprof->profile, PROFILE_SAMPLE, whole);
}

/* The measures of one stack share a sample, unless a label or an error sets them apart. */
static void add_row(struct pprof *pprof, const struct row *row, size_t column)
{
	enum quantity measure = pprof->measures.items[column];
	bool has_error = report_is_estimate(pprof->report, measure);
	uint32_t own = 0, *number = row->label || has_error
					    ? &own
					    : annotation_at(&pprof->plain_samples, row->stack);

	if (!*number) {
		vector_push(&pprof->samples,
			    (struct pprof_sample){
				    row->stack, row->label, measures[measure]->label_key ?: "heap",
				    has_error ? error_of_variance(row->variance) : -1 });
		for (size_t i = 0; i < pprof->measures.count; i++)
			vector_push(&pprof->values, 0);
		*number = pprof->samples.count;
	}
	*annotation_at(&pprof->values, (*number - 1) * pprof->measures.count + column) +=
		row_change(row);
}

static void add_measure(struct pprof *pprof, size_t column)
{
	enum quantity measure = pprof->measures.items[column];
	row_list rows =
		list_stacks(&pprof->named, pprof->report->sums, pprof->report->base, measure, true);
	message type = { 0 };

	put_text(pprof, &type, TYPE_NAME, measures[measure]->name);
	put_text(pprof, &type, TYPE_UNIT, unit_name(report_measure(pprof->report, measure)->unit));
	put_message(&pprof->profile, PROFILE_SAMPLE_TYPE, &type);
	vector_for_each(row, &rows) {
		if (row_change(row))
			add_row(pprof, row, column);
	}
	vector_deinit(&type);
	vector_deinit(&rows);
}

static void write_gzipped(struct destination *destination, FILE *out, const message *bytes)
{
	enum {
		GZIP_WINDOW_BITS = 15 + 16,
		MEMORY_LEVEL = 8
	};
	z_stream stream = { .next_in = bytes->items, .avail_in = bytes->count };
	unsigned char chunk[1 << 14];
	int status = deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
				  Z_DEFAULT_STRATEGY);

	while (status == Z_OK) {
		stream.next_out = chunk;
		stream.avail_out = sizeof(chunk);
		status = deflate(&stream, Z_FINISH);
		fwrite(chunk, 1, sizeof(chunk) - stream.avail_out, out);
	}
	if (status != Z_STREAM_END || bytes->count > UINT32_MAX)
		destination_fail(
			destination,
			"the profile is too large to compress. Narrow it with --by or --focus.");
	deflateEnd(&stream);
}

static void write_report(struct report *report, FILE *out)
{
	const struct trace_info *trace = report->trace;
	struct pprof pprof = { .report = report };
	const caveat_list *caveats;

	report_name_callers(report, BY_LINE, &pprof.named);
	for (enum quantity i = 0; i < MEASURE_COUNT; i++) {
		if (i == report->measure ||
		    (!report->is_measure_chosen && profile_can_measure(report->sums->profile, i)))
			vector_push(&pprof.measures, i);
	}
	for (size_t i = 0; i < pprof.measures.count; i++)
		add_measure(&pprof, i);
	for (size_t i = 0; i < pprof.samples.count; i++)
		put_sample(&pprof, &pprof.samples.items[i],
			   &pprof.values.items[i * pprof.measures.count]);
	put_locations(&pprof);
	put_number(&pprof.profile, PROFILE_TIME, trace->first_time);
	put_number(&pprof.profile, PROFILE_DURATION, trace->last_time - trace->first_time);
	put_text(&pprof, &pprof.profile, PROFILE_DEFAULT_TYPE, measures[report->measure]->name);
	caveats = report_caveats(report);
	if (!caveats_are_sure(caveats))
		put_text(&pprof, &pprof.profile, PROFILE_COMMENT, UNSURE_ANSWER);
	vector_for_each(caveat, caveats)
		put_text(&pprof, &pprof.profile, PROFILE_COMMENT, caveat->message);
	for (uint32_t i = 0; i <= pprof.strings.strings.count; i++) {
		const char *text = string_pool_text(&pprof.strings, i);

		put_bytes(&pprof.profile, PROFILE_STRING, text, strlen(text));
	}
	write_gzipped(&report->destination, out, &pprof.profile);
	vector_deinit(&pprof.profile);
	vector_deinit(&pprof.measures);
	vector_deinit(&pprof.samples);
	vector_deinit(&pprof.values);
	vector_deinit(&pprof.plain_samples);
	vector_deinit(&pprof.sample);
	vector_deinit(&pprof.part);
	string_pool_deinit(&pprof.strings);
	hash_map_deinit(&pprof.strings_by_address);
	named_stacks_deinit(&pprof.named);
}

const struct report_format pprof_format = {
	.name = "pprof",
	.file_pattern = "*.@(pprof|pb.gz)",
	.is_binary = true,
	.can_compare = true,
	.write = write_report,
};
