/* SPDX-License-Identifier: MIT */
/*
 * A trace's classes, compiled into steps. Neighbouring fields of fixed size share one step, with
 * one check of the bounds. Only the fields that the reader needs are loaded.
 */
#ifndef TOOL_READ_DECODE_DECODING_PLAN_H
#define TOOL_READ_DECODE_DECODING_PLAN_H

#include <endian.h>
#include <string.h>

#include "tool/read/decode/source_event.h"
#include "tool/read/metadata/trace_class.h"

/* The head of a decoded event. Its roles' words follow, and then its stacks. */
struct __attribute__((may_alias)) decoded_event {
	uint64_t time;	   /* in cycles at first */
	uint32_t position; /* of its header, in the bytes */
	uint32_t event_index : 31, precedes_overlap : 1;
};

/*
 * A slot is the index of a word, counted from a decoded event's start. The slots from
 * SLOT_OF_MEANINGS on are scratch space, needed only while the event is decoded.
 */
enum {
	MAX_STACK_CONTEXTS = 32,
	WORDS_OF_A_STACK = sizeof(struct stack_value) / sizeof(union source_word),
	SLOT_OF_ROLES = sizeof(struct decoded_event) / sizeof(union source_word),
	SLOT_OF_MEANINGS = SLOT_OF_ROLES + 2 * ROLE_LIMIT + WORDS_OF_A_STACK * MAX_STACK_CONTEXTS,
	SLOT_UNUSED = SLOT_OF_MEANINGS + MEANING_LIMIT,
	SLOT_OF_SOURCES = SLOT_UNUSED + 1, /* lengths and selectors, numbered from 1 */
};

enum {
	LOAD_OVERRUN = sizeof(uint64_t), /* a load may read this far past its field's start */
	QUICK_CHOICES = 16,
	QUICK_EVENTS = 64,
};

struct integer_load {
	uint64_t mask, sign_bit;
	uint32_t offset;
	uint16_t slot;
	uint8_t shift;
	bool is_big_endian;
};

/* What a step does after its loads. */
enum step_action {
	STEP_GO_ON,
	STEP_CLOCK,  /* the operand is a mask of the timestamp's bits */
	STEP_CHOOSE, /* a variant's option, by the value in the source slot */
	STEP_STACK,  /* the operand is the stack value's type */
	STEP_STRING,
	/*
	 * These four decode arrays. The length is in the source slot, or in the operand if the
	 * source is 0.
	 */
	STEP_BYTES, /* also skips numbers */
	STEP_TEXT,
	STEP_NUMBERS,
	STEP_REPEAT,
};

struct step_choice {
	uint64_t low, span;
	const struct decoding_step *step;
};

struct decoding_step {
	size_t alignment_mask;
	uint32_t needed, advance; /* in bytes; they differ if the step ends inside a byte */
	struct integer_load *loads, *loads_end;
	const struct decoding_step *next; /* NULL at the end */

	bool precedes_payload; /* the payload of the header's event class comes next */
	enum step_action action;
	uint16_t slot, source;
	uint64_t operand;
	uint32_t element_size;
	struct integer_load element;
	const struct decoding_step *body;
	VECTOR(struct step_choice) choices;
	const struct decoding_step **quick_choices; /* by value, if it is small */
};

struct event_plan {
	const struct decoding_step *steps;
	const struct field_class *payload; /* or NULL */
};

struct channel_plan {
	const struct stream_class *class;
	struct channel_layout *layout;
	const struct decoding_step *packet_context, *event;
	struct event_plan *events;	     /* in the layout's order */
	uint32_t quick_events[QUICK_EVENTS]; /* the layout's events_by_id, for small ids */
	unsigned stack_slot, event_words;
	uint32_t meanings; /* a bit for each meaning in the packet context */
};

struct decoding_plan {
	struct trace_class *trace;
	const struct decoding_step *packet_header;
	uint32_t header_meanings;
	struct channel_plan *channels; /* in the order of the trace's streams */
	unsigned slot_count;
	VECTOR(struct decoding_step *) steps;
};

/*
 * The trace's verdict must be METADATA_ACCEPTED, and changes if the trace cannot be compiled. The
 * plan must be deinitialised in either case.
 */
void decoding_plan_init(struct decoding_plan *plan, struct trace_class *trace);
void decoding_plan_deinit(struct decoding_plan *plan);

/* The field must end within the eight bytes from the one in which it starts. */
struct integer_load integer_load_of(const struct field_class *field, uint64_t bit_offset);

static inline uint64_t integer_load_from(const struct integer_load *load, const uint8_t *start)
{
	uint64_t word;

	memcpy(&word, start + load->offset, sizeof(word));
	word = unlikely(load->is_big_endian) ? be64toh(word) : le64toh(word);
	return ((word >> load->shift & load->mask) ^ load->sign_bit) - load->sign_bit;
}

#endif
