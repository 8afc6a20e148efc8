/* SPDX-License-Identifier: MIT */
#include "tool/read/decode/decoding_plan.h"
#include "tool/read/decode/field_text.h"

/* NOLINTBEGIN(misc-no-recursion): a trace's class has a bounded depth. */

enum {
	NO_SLOT = SLOT_UNUSED,
	LONGEST_SKIP =
		4096, /* in elements. With the next, it keeps a step's size within 32 bits. */
	LONGEST_STEP_BITS = 1 << 30,
};

#define MEANING(name) (1U << MEANS_##name)

struct plan_compiler {
	struct decoding_plan *plan;
	struct decoding_step *step; /* which takes the next fields */
	uint64_t bits;		    /* from its start */
	unsigned alignment;	    /* that its start is known to have */
	uint32_t meanings;	    /* that may be taken note of here */
	uint32_t found_meanings;
};

static void compile_field(struct plan_compiler *compiler, const struct field_class *field,
			  unsigned slot);

static void decline(struct plan_compiler *compiler, const char *what)
{
	trace_class_object(compiler->plan->trace, METADATA_FOREIGN, "%s", what);
}

static struct decoding_step *add_step(struct decoding_plan *plan)
{
	vector_push(&plan->steps, xcalloc(1, sizeof(struct decoding_step)));
	return plan->steps.items[plan->steps.count - 1];
}

/* A step starts at a byte, of which the step before may have used some bits. */
static struct decoding_step *begin_step(struct plan_compiler *compiler, unsigned used_bits)
{
	compiler->step = add_step(compiler->plan);
	compiler->bits = used_bits;
	compiler->alignment = 8;
	return compiler->step;
}

static struct decoding_step *end_step(struct plan_compiler *compiler, enum step_action action)
{
	struct decoding_step *step = compiler->step;

	step->needed = (compiler->bits + 7) / 8;
	step->advance = compiler->bits / 8;
	step->action = action;
	step->next = begin_step(compiler, compiler->bits % 8);
	return step;
}

static void end_steps(struct plan_compiler *compiler, const struct decoding_step *next)
{
	if (compiler->bits % 8)
		decline(compiler, "fields that end inside a byte");
	compiler->step->needed = compiler->step->advance = compiler->bits / 8;
	compiler->step->next = next;
}

static void align(struct plan_compiler *compiler, unsigned alignment)
{
	unsigned known = alignment <= compiler->alignment ? alignment : 8;

	compiler->bits = (compiler->bits + known - 1) / known * known;
	if (known == alignment && compiler->bits < LONGEST_STEP_BITS)
		return;
	if (compiler->bits)
		end_step(compiler, STEP_GO_ON);
	if (alignment > compiler->alignment) {
		compiler->step->alignment_mask = alignment / 8 - 1;
		compiler->alignment = alignment;
	}
}

struct integer_load integer_load_of(const struct field_class *field, uint64_t bit_offset)
{
	bool is_big_endian = field->order == ORDER_BIG;

	return (struct integer_load){
		.mask = UINT64_MAX >> (64 - field->bits),
		.sign_bit = (uint64_t) field->is_signed << (field->bits - 1),
		.offset = bit_offset / 8,
		.shift = is_big_endian ? 64 - bit_offset % 8 - field->bits : bit_offset % 8,
		.is_big_endian = is_big_endian,
	};
}

static void add_load(struct plan_compiler *compiler, const struct field_class *field, unsigned slot)
{
	struct decoding_step *step = compiler->step;
	size_t count = step->loads ? step->loads_end - step->loads : 0;

	step->loads = xreallocarray(step->loads, count + 1, sizeof(*step->loads));
	step->loads[count] = integer_load_of(field, compiler->bits);
	step->loads[count].slot = slot;
	step->loads_end = step->loads + count + 1;
}

static void compile_number(struct plan_compiler *compiler, const struct field_class *field,
			   unsigned slot)
{
	uint32_t meaning = field->meaning ? compiler->meanings & 1U << field->meaning : 0;

	if (compiler->bits % 8 + field->bits > 64)
		decline(compiler, "a number that spans nine bytes");
	if (slot != NO_SLOT)
		add_load(compiler, field, slot);
	if (field->source_number)
		add_load(compiler, field, SLOT_OF_SOURCES + field->source_number);
	if (meaning)
		add_load(compiler, field, SLOT_OF_MEANINGS + field->meaning);
	compiler->found_meanings |= meaning;
	compiler->bits += field->bits;
	if (meaning == MEANING(CLOCK))
		end_step(compiler, STEP_CLOCK)->operand = UINT64_MAX >> (64 - field->bits);
}

/* An array of what may be empty could be endless. */
static bool takes_room(const struct field_class *field)
{
	bool any = false, all = true;

	for (const struct field_class *child = field->children; child; child = child->next) {
		bool takes = takes_room(child);

		any |= takes;
		all &= takes;
	}
	if (field->type == FIELD_ARRAY)
		return any && field->length;
	return field->type == FIELD_STRUCTURE ? any : all;
}

static void compile_repetition(struct plan_compiler *compiler, struct decoding_step *step,
			       const struct field_class *element)
{
	struct plan_compiler body = { .plan = compiler->plan };

	if (!takes_room(element))
		decline(compiler, "an array of what may be empty");
	step->body = begin_step(&body, 0);
	compile_field(&body, element, NO_SLOT);
	end_steps(&body, NULL);
}

static void compile_array(struct plan_compiler *compiler, const struct field_class *field,
			  unsigned slot)
{
	const struct field_class *element = field->children;
	bool is_dense = element->type <= FIELD_REAL && element->bits % 8 == 0 &&
			element->bits % element->alignment == 0;
	struct decoding_step *step;

	if (compiler->bits % 8 || (slot != NO_SLOT && !is_dense))
		decline(compiler, "an array that is not laid out in whole bytes");
	if (is_dense && slot == NO_SLOT && !field->source && field->length <= LONGEST_SKIP) {
		compiler->bits += field->length * element->bits;
		return;
	}
	step = end_step(compiler, is_dense ? STEP_BYTES : STEP_REPEAT);
	step->slot = slot;
	step->source = field->source ? SLOT_OF_SOURCES + field->source->source_number : 0;
	step->operand = field->length;
	step->element_size = is_dense ? element->bits / 8 : 1;
	if (!is_dense) {
		compile_repetition(compiler, step, element);
	} else if (slot != NO_SLOT && field_is_text_array(field)) {
		step->action = STEP_TEXT;
	} else if (slot != NO_SLOT && element->bits > 8) {
		step->action = STEP_NUMBERS;
		step->element = integer_load_of(element, 0);
	}
}

static void compile_stack_option(struct plan_compiler *compiler, const struct field_class *option,
				 unsigned slot)
{
	enum stack_value_type type = STACK_VALUE_NONE;
	struct decoding_step *step;

	if (option->type == FIELD_STRING)
		type = STACK_VALUE_TEXT;
	else if (option->type == FIELD_INTEGER && !option->is_signed && !option->ranges)
		type = STACK_VALUE_ID;
	else if (field_is_text_array(option))
		decline(compiler, "a stack of a stated length");
	compile_field(compiler, option, type ? slot + 1 : NO_SLOT);
	step = end_step(compiler, STEP_STACK);
	step->slot = slot;
	step->operand = type;
}

/* With a slot, it is one of our contexts. */
static void compile_variant(struct plan_compiler *compiler, const struct field_class *field,
			    unsigned slot)
{
	struct decoding_step *choice = end_step(compiler, STEP_CHOOSE), *join = compiler->step;
	unsigned used_bits = compiler->bits;
	VECTOR(struct decoding_step *) starts = { 0 };
	struct hash_map by_option = { 0 };

	choice->source = SLOT_OF_SOURCES + field->source->source_number;
	for (const struct field_class *option = field->children; option; option = option->next) {
		vector_push(&starts, begin_step(compiler, used_bits));
		*hash_map_slot(&by_option, (uintptr_t) option) = starts.count;
		if (slot == NO_SLOT)
			compile_field(compiler, option, NO_SLOT);
		else
			compile_stack_option(compiler, option, slot);
		end_steps(compiler, join);
	}
	for (const struct value_range *range = field->ranges; range && starts.items;
	     range = range->next)
		vector_push(
			&choice->choices,
			(struct step_choice){
				range->low, range->high - range->low,
				starts.items[hash_map_get(&by_option, (uintptr_t) range->option) -
					     1] });
	vector_deinit(&starts);
	hash_map_deinit(&by_option);
	compiler->step = join;
	compiler->bits = 0;
	compiler->alignment = 8;
}

static void compile_field(struct plan_compiler *compiler, const struct field_class *field,
			  unsigned slot)
{
	align(compiler, field->alignment);
	switch (field->type) {
	case FIELD_INTEGER:
	case FIELD_REAL:
		compile_number(compiler, field, slot);
		break;
	case FIELD_STRING:
		end_step(compiler, STEP_STRING)->slot = slot;
		break;
	case FIELD_STRUCTURE:
		for (const struct field_class *member = field->children; member;
		     member = member->next)
			compile_field(compiler, member, NO_SLOT);
		break;
	case FIELD_ARRAY:
		compile_array(compiler, field, slot);
		break;
	case FIELD_VARIANT:
		compile_variant(compiler, field, slot);
		break;
	}
}

/* NOLINTEND(misc-no-recursion) */

/* There is a slot for each member, unless slots is NULL. */
static void compile_scope(struct plan_compiler *compiler, const struct field_class *scope,
			  const uint16_t *slots)
{
	if (!scope)
		return;
	align(compiler, scope->alignment);
	for (const struct field_class *member = scope->children; member; member = member->next)
		compile_field(compiler, member, slots && *slots++ ? slots[-1] : NO_SLOT);
}

static void assign_slots(uint16_t *slots, uint64_t roles, const unsigned *members,
			 const uint8_t *places)
{
	for (; roles; roles &= roles - 1)
		slots[members[__builtin_ctzll(roles)]] =
			SLOT_OF_ROLES + places[__builtin_ctzll(roles)];
}

static void compile_contexts(struct plan_compiler *compiler, struct channel_plan *channel)
{
	const struct channel_layout *layout = channel->layout;
	uint16_t slots[MAX_MEMBERS] = { 0 };

	if (layout->stacks.count > MAX_STACK_CONTEXTS)
		decline(compiler, "very many stacks in one event");
	assign_slots(slots, layout->roles, layout->members, layout->places);
	channel->event_words = channel->stack_slot = SLOT_OF_ROLES + layout->word_count;
	vector_for_each(stack, &layout->stacks) {
		slots[stack->index] = channel->event_words;
		channel->event_words += WORDS_OF_A_STACK;
	}
	compile_scope(compiler, channel->class->event_context, slots);
}

static struct event_plan compile_payload(struct plan_compiler *compiler,
					 const struct channel_plan *channel, size_t index)
{
	const struct event_layout *layout = &channel->layout->events.items[index];
	struct event_plan plan = { begin_step(compiler, 0),
				   channel->class->events.items[index]->payload };
	uint16_t slots[MAX_MEMBERS] = { 0 };

	assign_slots(slots, layout->roles & ~channel->layout->roles, layout->members,
		     layout->places);
	compile_scope(compiler, plan.payload, slots);
	end_steps(compiler, NULL);
	return plan;
}

static enum member_type type_of_member(const struct field_class *field)
{
	const struct field_class *element = field->children;

	if (field->type == FIELD_INTEGER)
		return MEMBER_INTEGER;
	if (field->type == FIELD_STRING || field_is_text_array(field))
		return MEMBER_TEXT;
	if (field->type == FIELD_VARIANT)
		return MEMBER_VARIANT;
	if (field->type != FIELD_ARRAY || element->type != FIELD_INTEGER || element->is_signed)
		return MEMBER_OTHER;
	return element->bits == 8 ? MEMBER_BYTES : MEMBER_NUMBERS;
}

static const member_list *list_members(const struct field_class *scope, member_list *list)
{
	list->count = 0;
	for (const struct field_class *member = scope ? scope->children : NULL; member;
	     member = member->next)
		vector_push(list, (struct member){ member->name, type_of_member(member) });
	return list;
}

static struct channel_layout *lay_out(const struct trace_class *trace,
				      const struct stream_class *stream)
{
	member_list members = { 0 };
	struct channel_layout *channel =
		channel_layout_create(list_members(stream->event_context, &members));

	channel_layout_set_origin(channel, trace->host, trace->domain, trace->procname, trace->pid);
	channel->trace = trace;
	vector_for_each(event, &stream->events)
		channel_layout_add_event(channel, (*event)->id, (*event)->name,
					 list_members((*event)->payload, &members));
	vector_deinit(&members);
	return channel;
}

static bool is_idle(const struct decoding_step *step)
{
	return step && step->action == STEP_GO_ON && !step->needed && !step->alignment_mask;
}

static const struct decoding_step *first_busy(const struct decoding_step *step)
{
	while (is_idle(step) && !step->precedes_payload)
		step = step->next;
	return step;
}

static const struct decoding_step *compile_header(struct plan_compiler *compiler,
						  const struct field_class *scope,
						  uint32_t required, uint32_t optional)
{
	const struct decoding_step *first = begin_step(compiler, 0);

	compiler->meanings = required | optional;
	compiler->found_meanings = 0;
	compile_scope(compiler, scope, NULL);
	if (required & ~compiler->found_meanings)
		decline(compiler, "a header that lacks some of LTTng's fields");
	compiler->meanings = 0;
	return first;
}

static void compile_channel(struct plan_compiler *compiler, struct channel_plan *channel,
			    const struct stream_class *stream)
{
	struct channel_layout *layout = lay_out(compiler->plan->trace, stream);

	channel->class = stream;
	channel->layout = layout;
	for (struct field_class *member = stream->packet_context ? stream->packet_context->children
								 : NULL;
	     member; member = member->next) {
		if (member->type == FIELD_INTEGER && !member->meaning &&
		    !strcmp(member->name, CPU_FIELD))
			member->meaning = MEANS_CPU;
	}
	channel->packet_context =
		compile_header(compiler, stream->packet_context,
			       MEANING(CLOCK) | MEANING(CONTENT_BITS) | MEANING(PACKET_BITS),
			       MEANING(SEQUENCE) | MEANING(DISCARDED) | MEANING(CPU));
	channel->meanings = compiler->found_meanings;
	end_steps(compiler, NULL);
	channel->event = compile_header(compiler, stream->event_header,
					MEANING(EVENT_CLASS) | MEANING(CLOCK), 0);
	compile_contexts(compiler, channel);
	compiler->step->precedes_payload = true;
	end_steps(compiler, NULL);
	if (layout->events_by_id.count != stream->events.count)
		decline(compiler, "two events with one id");
	for (uint64_t id = 0; id < QUICK_EVENTS; id++)
		channel->quick_events[id] = hash_map_get(&layout->events_by_id, id);
	channel->events = xcalloc(stream->events.count + 1, sizeof(*channel->events));
	for (size_t i = 0; i < stream->events.count; i++)
		channel->events[i] = compile_payload(compiler, channel, i);
}

static void shorten_paths(struct decoding_step *step)
{
	step->next = first_busy(step->next);
	if (step->action != STEP_CHOOSE) {
		step->precedes_payload |= is_idle(step->next);
		return;
	}
	step->quick_choices = xcalloc(QUICK_CHOICES, sizeof(struct decoding_step *));
	vector_for_each(choice, &step->choices) {
		choice->step = first_busy(choice->step) ?: choice->step;
		for (uint64_t value = 0; value < QUICK_CHOICES; value++) {
			if (value - choice->low <= choice->span && !step->quick_choices[value])
				step->quick_choices[value] = choice->step;
		}
	}
}

void decoding_plan_init(struct decoding_plan *plan, struct trace_class *trace)
{
	struct plan_compiler compiler = { .plan = plan };

	*plan = (struct decoding_plan){
		.trace = trace,
		.channels = xcalloc(trace->streams.count + 1, sizeof(*plan->channels)),
		.slot_count = SLOT_OF_SOURCES + 1 + trace->source_count,
	};
	plan->packet_header =
		compile_header(&compiler, trace->packet_header,
			       MEANING(MAGIC) | MEANING(STREAM_CLASS), MEANING(STREAM));
	plan->header_meanings = compiler.found_meanings;
	end_steps(&compiler, NULL);
	for (size_t i = 0; i < trace->streams.count; i++)
		compile_channel(&compiler, &plan->channels[i], trace->streams.items[i]);
	/* Backwards, so that most steps find the path after them shortened already. */
	for (size_t i = plan->steps.count; i-- > 0;)
		shorten_paths(plan->steps.items[i]);
}

void decoding_plan_deinit(struct decoding_plan *plan)
{
	for (size_t i = 0; i < plan->trace->streams.count; i++) {
		channel_layout_destroy(plan->channels[i].layout);
		free(plan->channels[i].events);
	}
	vector_for_each(step, &plan->steps) {
		vector_deinit(&(*step)->choices);
		free((*step)->quick_choices);
		free((*step)->loads);
		free(*step);
	}
	vector_deinit(&plan->steps);
	free(plan->channels);
}
