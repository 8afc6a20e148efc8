/* SPDX-License-Identifier: MIT */
/*
 * The three callbacks of the context provider: get_size, record and get_value (see lttng_abi.h).
 *
 * get_size captures the stack, formats the value and saves it as a "promise" (see pending.h).
 * record finds that promise and writes the value to the ring buffer. get_value captures a stack for
 * a filter or for a trigger's capture.
 *
 * The callbacks run inside malloc and signal handlers, so they must not lock or allocate.
 */
#include "provider/callbacks.h"

#include <string.h>

#include "common/format/encode.h"
#include "provider/context_fields.h"
#include "provider/counters_context.h"
#include "provider/module_events.h"
#include "provider/private_api.h"
#include "provider/values.h"
#include "stack/arch/arch.h"

/*
 * The value that is recorded when there is no memory to format a stack in. If get_size could not
 * save a promise, it returns the size of this value.
 */
#define NO_STACK STACK_WORD_UNSURE
enum {
	NO_STACK_SIZE = 1 + sizeof(NO_STACK)
};

/*
 * The probe context is a local variable of the probe, so it lies just above our frames on the
 * stack. If it is further away than this, AddressSanitizer has moved it off the stack.
 */
enum {
	LARGEST_PROBE_DISTANCE = 64 << 10
};

struct writer {
	struct lttng_ust_ring_buffer_ctx *buffer;
	struct lttng_ust_channel_buffer *channel;
};

static ALWAYS_INLINE bool is_own_module_event(const struct lttng_ust_probe_ctx *probe)
{
	return probe->ip == &module_event_ip;
}

static ALWAYS_INLINE struct claim claim_for(const struct ust_field *field,
					    const struct lttng_ust_probe_ctx *probe,
					    const struct walk *walk)
{
	uintptr_t here = (uintptr_t) __builtin_frame_address(0);
	uintptr_t floor =
		(uintptr_t) probe - here < LARGEST_PROBE_DISTANCE ? (uintptr_t) probe : here;
	uintptr_t reach = !walk ? 0 : walk->barrier_sp ? walk->barrier_sp : walk->last_sp;

	return (struct claim){ probe, field, floor, reach };
}

/*
 * Cancels the promises for this probe context and field in the thread's other workspaces. Such a
 * promise belongs to a dropped event whose probe context had the same address, and record could
 * mistake it for the current event's.
 */
static NOINLINE void withdraw_stale_promises(const struct workspace *except,
					     const struct ust_field *field,
					     const struct lttng_ust_probe_ctx *probe)
{
	for (int i = 0; this_thread && i < MAX_WORKSPACES && this_thread->workspaces[i]; i++) {
		struct workspace *workspace = this_thread->workspaces[i];
		struct broken_promise *broken;
		struct promise *stale;

		while (workspace != except &&
		       (stale = pending_find(&workspace->pending, probe, field)))
			stale->claim.probe = NULL;
		while (workspace != except && workspace->pending.broken_count &&
		       (broken = pending_find_broken(&workspace->pending, probe, field)))
			broken->probe = NULL;
	}
}

/*
 * Writes the string tag and "#ID", and returns their size. This replaces the integer id where the
 * ring buffer aligns its fields (see UST_INTEGERS_ARE_SAFE).
 */
static size_t spell_reference(char *out, uint64_t id)
{
	char *end = encode_id(out, id);

	out[0] = UST_TAG_STRING;
	*end++ = '\0';
	return end - out;
}

/* Promises the bare id of a stack that this channel has already defined. Returns its size. */
static ALWAYS_INLINE size_t promise_id(struct workspace *workspace, const struct ust_field *field,
				       const struct lttng_ust_probe_ctx *probe)
{
	const struct claim claim = claim_for(field, probe, workspace->lookup.stack.walk);
	struct promise *promise = pending_promise(&workspace->pending, &claim);
	char reference[ENCODE_LONGEST_ID + ENCODE_OVERRUN];

	promise->kind = PROMISE_ID;
	promise->tag = UST_TAG_U64;
	promise->id = workspace->lookup.value;
	promise->size = UST_INTEGERS_ARE_SAFE ? 1 + sizeof(promise->id)
					      : spell_reference(reference, promise->id);
	return promise->size;
}

static ALWAYS_INLINE size_t promise_text(struct workspace *workspace,
					 const struct known_field *known,
					 const struct lttng_ust_probe_ctx *probe,
					 enum promise_kind kind, uint32_t second)
{
	const struct claim claim = claim_for(known->field, probe, workspace->lookup.stack.walk);
	struct promise *promise = pending_promise(&workspace->pending, &claim);
	const struct text *text = value_spell(workspace, &claim, &known->options, second);

	promise->kind = kind;
	promise->second = second;
	promise->id = workspace->lookup.value;
	promise->text = text ? text - workspace->pending.texts : MAX_TEXTS;
	promise->size = text ? text->size : NO_STACK_SIZE;
	return promise->size;
}

/*
 * The slow path of size_id, for when the id's definition or a module event may be missing from the
 * trace.
 */
static NOINLINE size_t size_new_id(struct workspace *workspace, const struct known_field *known,
				   const struct lttng_ust_probe_ctx *probe, uint32_t second)
{
	struct stack_lookup *lookup = &workspace->lookup;

	if (walk_has_transient_code(lookup->stack.walk))
		module_events_describe(&lookup->stack, &workspace->path_buffer);
	if (id_is_noted(lookup->note, known->field, lookup->value, second))
		return promise_id(workspace, known->field, probe);
	id_prepare(&workspace->ids, &lookup->stack, lookup->value);
	workspace->ids.note = lookup->note;
	return promise_text(workspace, known, probe, PROMISE_DEFINITION, second);
}

static ALWAYS_INLINE size_t size_id(struct workspace *workspace, const struct known_field *known,
				    const struct lttng_ust_probe_ctx *probe,
				    const struct shape_query *query)
{
	const uint32_t second = current_second();
	struct stack_lookup *lookup = &workspace->lookup;

	stack_lookup_find(lookup, query, &known->options);
	if (likely(id_is_noted(lookup->note, query->owner, lookup->value, second) &&
		   module_events_are_sent(lookup->stack.walk, &second, &workspace->last_told)))
		return promise_id(workspace, query->owner, probe);
	return size_new_id(workspace, known, probe, second);
}

static ALWAYS_INLINE size_t size_text(struct workspace *workspace, const struct known_field *known,
				      const struct lttng_ust_probe_ctx *probe,
				      const struct shape_query *query)
{
	struct stack_lookup *lookup = &workspace->lookup;

	stack_lookup_find(lookup, query, &known->options);
	if (!module_events_are_sent(lookup->stack.walk, NULL, &workspace->last_told))
		module_events_describe(&lookup->stack, &workspace->path_buffer);
	return promise_text(workspace, known, probe, PROMISE_TEXT, 0);
}

static COLD size_t promise_error(struct workspace *workspace, const struct known_field *known,
				 const struct lttng_ust_probe_ctx *probe)
{
	const struct claim claim = claim_for(known->field, probe, NULL);
	struct promise *promise = pending_promise(&workspace->pending, &claim);
	const char *message = field_error_text(known->error);

	promise->kind = PROMISE_ERROR;
	promise->id = known->error;
	promise->size = known->error == FIELD_IS_COUNTERS ? 1 + COUNTERS_TEXT_SIZE
			: message			  ? 2 + strlen(message)
							  : 1;
	return promise->size;
}

static size_t get_size(const struct ust_field *field, struct lttng_ust_probe_ctx *probe,
		       size_t offset)
{
	ARCH_FRAME_HERE(start);
	struct workspace *workspace;
	struct known_field *known;
	struct hold hold;
	size_t size;

	(void) offset;
	if (unlikely(is_own_module_event(probe)))
		return 1;
	if (unlikely(load_relaxed(&provider_event_watcher)))
		provider_event_watcher();
	workspace = workspace_acquire(&hold);
	if (unlikely(!workspace || this_thread->has_nested))
		withdraw_stale_promises(workspace, field, probe);
	if (unlikely(!workspace))
		return NO_STACK_SIZE;
	known = field_find(workspace, field);
	if (unlikely(known->error)) {
		size = promise_error(workspace, known, probe);
	} else {
		const struct shape_query query = { start, (uintptr_t) probe->ip, field };

		if (!known->is_introduced)
			known->is_introduced =
				module_events_introduce(field, &workspace->path_buffer);
		size = known->options.form == CONTEXT_FORM_ID
			       ? size_id(workspace, known, probe, &query)
			       : size_text(workspace, known, probe, &query);
	}
	workspace_release(workspace);
	return size;
}

static ALWAYS_INLINE void write_bytes(struct writer writer, const void *bytes, size_t size)
{
#ifdef __arm__
	/*
	 * lttng-ust copies exactly 8 bytes with ldrd and strd, which fault on unaligned addresses.
	 * So write 7 bytes and then 1.
	 */
	if (size == sizeof(uint64_t)) {
		writer.channel->ops->event_write(writer.buffer, bytes, --size, 1);
		bytes = (const char *) bytes + size;
		size = 1;
	}
#endif
	writer.channel->ops->event_write(writer.buffer, bytes, size, 1);
}

/*
 * Writes the string tag and the string, padded with spaces to a total of size bytes. If string is
 * NULL, writes only the tag that means "no value".
 */
static COLD void write_string(struct writer writer, const char *string, size_t size)
{
	char tag = string ? UST_TAG_STRING : UST_TAG_NONE;

	write_bytes(writer, &tag, 1);
	if (!string)
		return;
	write_bytes(writer, string, strlen(string));
	for (size_t written = 2 + strlen(string); written < size; written++)
		write_bytes(writer, " ", 1);
	write_bytes(writer, "", 1);
}

static NOINLINE void write_stackless(struct writer writer, enum field_error error)
{
	char value[1 + COUNTERS_TEXT_SIZE] = { UST_TAG_STRING };

	if (error != FIELD_IS_COUNTERS) {
		write_string(writer, field_error_text(error), 0);
		return;
	}
	counters_context_write(value + 1);
	write_bytes(writer, value, sizeof(value));
}

/* Writes the promised value to the ring buffer, and releases the promise. */
static ALWAYS_INLINE void keep_promise(struct workspace *workspace, struct promise *promise,
				       struct writer writer)
{
	const struct claim *claim = &promise->claim;
	struct text *texts = workspace->pending.texts;
	char reference[ENCODE_LONGEST_ID + ENCODE_OVERRUN];

	if (promise->kind == PROMISE_ID && UST_INTEGERS_ARE_SAFE) {
		write_bytes(writer, (const char *) promise + offsetof(struct promise, tag),
			    1 + sizeof(promise->id));
	} else if (promise->kind == PROMISE_ID) {
		write_bytes(writer, reference, spell_reference(reference, promise->id));
	} else if (unlikely(promise->kind == PROMISE_ERROR)) {
		write_stackless(writer, promise->id);
	} else if (likely(promise->text < MAX_TEXTS &&
			  claim_is_same(&texts[promise->text].claim, claim->probe, claim->field))) {
		write_bytes(writer, text_bytes(&texts[promise->text]), promise->size);
		texts[promise->text].claim.probe = NULL;
		if (promise->kind == PROMISE_DEFINITION)
			id_mark_defined(&workspace->ids, claim->field, promise->id,
					promise->second);
	} else {
		write_string(writer, NO_STACK, promise->size);
	}
	promise->claim.probe = NULL;
}

/* Writes a placeholder of the size that get_size returned, for a value that has no promise. */
static COLD void write_without_promise(const struct ust_field *field,
				       const struct lttng_ust_probe_ctx *probe,
				       struct writer writer)
{
	size_t size = NO_STACK_SIZE;

	for (int i = 0; this_thread && i < MAX_WORKSPACES && this_thread->workspaces[i]; i++) {
		const struct broken_promise *broken =
			pending_find_broken(&this_thread->workspaces[i]->pending, probe, field);

		if (broken)
			size = broken->size;
	}
	write_string(writer, size < NO_STACK_SIZE ? NULL : NO_STACK, size);
}

/* The slow path of record, which searches all of the thread's workspaces for the promise. */
static NOINLINE void record_any(const struct ust_field *field, struct lttng_ust_probe_ctx *probe,
				struct lttng_ust_ring_buffer_ctx *buffer,
				struct lttng_ust_channel_buffer *channel)
{
	struct writer writer = { buffer, channel };
	struct thread_state *thread = this_thread;

	if (unlikely(is_own_module_event(probe))) {
		write_string(writer, NULL, 0);
		return;
	}
	for (int i = 0; thread && i < MAX_WORKSPACES && thread->workspaces[i]; i++) {
		struct workspace *workspace = thread->workspaces[i];
		struct hold hold, *other_holder = workspace->holder;
		struct promise *promise;

		/*
		 * If the workspace is held, its holder is a callback that we have interrupted, or
		 * one that will never resume. Neither can run before we return.
		 */
		if (likely(!other_holder))
			workspace_hold(workspace, &hold);
		promise = pending_find(&workspace->pending, probe, field);
		if (likely(promise))
			keep_promise(workspace, promise, writer);
		if (likely(!other_holder))
			workspace_release(workspace);
		if (likely(promise))
			return;
	}
	write_without_promise(field, probe, writer);
}

/* Fast path: the promise is nearly always the latest one in the thread's first workspace. */
static void record(const struct ust_field *field, struct lttng_ust_probe_ctx *probe,
		   struct lttng_ust_ring_buffer_ctx *buffer,
		   struct lttng_ust_channel_buffer *channel)
{
	struct thread_state *thread = this_thread;

	if (unlikely(load_relaxed(&provider_write_watcher)))
		provider_write_watcher();
	if (likely(thread && !thread->first.holder)) {
		struct workspace *workspace = &thread->first;
		struct promise *promise;
		struct hold hold;

		workspace_hold(workspace, &hold);
		promise = pending_latest(&workspace->pending);
		if (likely(workspace->pending.depth &&
			   claim_is_same(&promise->claim, probe, field)) &&
		    !is_own_module_event(probe)) {
			keep_promise(workspace, promise, (struct writer){ buffer, channel });
			workspace_release(workspace);
			return;
		}
		workspace_release(workspace);
	}
	record_any(field, probe, buffer, channel);
}

static void get_value(const struct ust_field *field, struct lttng_ust_probe_ctx *probe,
		      struct ust_value *ret)
{
	ARCH_FRAME_HERE(start);
	struct workspace *workspace;
	struct known_field *known;
	struct hold hold;

	*ret = (struct ust_value){ .tag = is_own_module_event(probe) ? UST_TAG_NONE
								     : UST_TAG_STRING,
				   .string = NO_STACK };
	workspace = ret->tag == UST_TAG_NONE ? NULL : workspace_acquire(&hold);
	if (!workspace)
		return;
	known = field_find(workspace, field);
	if (known->error) {
		ret->string = field_error_text(known->error);
		ret->tag = ret->string ? UST_TAG_STRING : UST_TAG_NONE;
	} else {
		stack_lookup_find(&workspace->lookup,
				  &(struct shape_query){ start, (uintptr_t) probe->ip, field },
				  &known->options);
		if (known->options.form == CONTEXT_FORM_ID) {
			/*
			 * The id is passed as signed: LTTng's filters reject every event whose
			 * context value is unsigned.
			 */
			*ret = (struct ust_value){ .tag = UST_TAG_S64,
						   .number = workspace->lookup.value };
		} else {
			struct claim claim = claim_for(field, probe, workspace->lookup.stack.walk);
			struct text *text = value_spell(workspace, &claim, &known->options, 0);

			ret->string = text ? text_bytes(text) + 1 : NO_STACK;
		}
	}
	workspace_release(workspace);
}

const struct ust_provider callstack_provider = {
	.struct_size = sizeof(callstack_provider),
	.name = CONTEXT_PROVIDER,
	.get_size = get_size,
	.record = record,
	.get_value = get_value,
};
