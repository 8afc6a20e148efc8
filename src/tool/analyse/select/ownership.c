/* SPDX-License-Identifier: MIT */
#include "tool/analyse/select/ownership.h"

#include <string.h>

#include "tool/analyse/select/runtime_names.h"
#include "tool/base/util/strings.h"

enum frame_owner {
	FRAME_UNSEEN,
	FRAME_OF_PROGRAM,
	FRAME_CALLS_RETAINING,
	FRAME_OF_RUNTIME,
	FRAME_RETAINS,
	FRAME_RETAINS_CALLEES,
	FRAME_HANDS_OUT,
	FRAME_MAKES_THREAD_TABLE,
	FRAME_CLOSES_STREAM,
	FRAME_OF_TRACER,
	FRAME_STARTS_RUST,
	FRAME_RUNS_RUST_MAIN,
};

static enum frame_owner classify_runtime_symbol(const char *symbol)
{
	if (is_runtime_name(THREAD_TABLE_SYMBOL, symbol))
		return FRAME_MAKES_THREAD_TABLE;
	if (is_runtime_name(SHALLOW_SYMBOL, symbol))
		return FRAME_RETAINS_CALLEES;
	return is_runtime_name(RETAINING_SYMBOL, symbol) ? FRAME_RETAINS : FRAME_OF_RUNTIME;
}

static enum frame_owner classify(struct stack_table *stacks, const struct frame *frame)
{
	enum module_role role = frame->module ? frame->module->role : MODULE_OF_PROGRAM;
	const char *module = frame->module ? frame->module->name : NULL;
	enum frame_owner owner;
	const char *symbol;

	/* So that the tracer's other files need not be there. */
	if (role == MODULE_OF_TRACER && !string_starts_with(module, "liblttng-ust-common."))
		return FRAME_OF_TRACER;
	symbol = stack_table_symbol(stacks, frame);
	owner = classify_runtime_symbol(symbol);
	if (is_runtime_name(CLOSING_SYMBOL, symbol))
		return FRAME_CLOSES_STREAM;
	if (role == MODULE_OF_LOADER)
		return owner == FRAME_MAKES_THREAD_TABLE ? owner : FRAME_RETAINS;
	if (role == MODULE_OF_RUNTIME || is_runtime_name(PASSING_MODULE, module))
		return owner;
	/* LTTng's headers put functions in the program. */
	if (role == MODULE_OF_TRACER || string_starts_with(symbol ?: "", "lttng_ust_"))
		return FRAME_OF_TRACER;
	if (is_runtime_name(RETAINING_MODULE, module))
		return is_runtime_name(HANDING_SYMBOL, symbol) ? FRAME_HANDS_OUT : FRAME_RETAINS;
	/* The names form gives no module, so go by the name. */
	if (frame->kind == FRAME_NAME &&
	    (owner != FRAME_OF_RUNTIME || is_runtime_name(PASSING_SYMBOL, symbol)))
		return owner;
	/* One that ends in a jump leaves no frame, and a stripped libc does not name the rest. */
	if (frame->module && frame->kind == FRAME_RETURN &&
	    is_runtime_name(
		    RETAINING_SYMBOL,
		    stacks->namer->import_called(stacks->namer, frame->module, frame->address)))
		return FRAME_CALLS_RETAINING;
	return FRAME_OF_PROGRAM;
}

static enum frame_owner owner_of_top(struct ownership *ownership, uint32_t stack)
{
	uint32_t frame = call_tree_item(&ownership->stacks->tree, stack);
	uint8_t *owner = annotation_at(&ownership->of_frames, frame);

	if (*owner == FRAME_UNSEEN)
		*owner = classify(ownership->stacks, ownership->stacks->frames.items[frame]);
	return *owner;
}

/* A name gives no module, and an unstripped tracer has functions of any name. */
static bool is_named_under_tracer(struct ownership *ownership, uint32_t stack)
{
	if (stack_table_top(ownership->stacks, stack)->kind != FRAME_NAME)
		return false;
	for (; !is_root(stack); stack = call_tree_caller(&ownership->stacks->tree, stack)) {
		enum frame_kind kind = stack_table_top(ownership->stacks, stack)->kind;

		if (kind == FRAME_SIGNAL)
			break;
		if (kind == FRAME_NAME && owner_of_top(ownership, stack) == FRAME_OF_TRACER)
			return true;
	}
	return false;
}

/* Walks outward through the runtime's frames, up to whoever called the runtime. */
static unsigned find_owner(struct ownership *ownership, uint32_t stack)
{
	unsigned flags = 0;

	for (uint32_t at = stack; !is_root(at);
	     at = call_tree_caller(&ownership->stacks->tree, at)) {
		switch (owner_of_top(ownership, at)) {
		case FRAME_OF_TRACER:
			return flags | OWNED_BY_TRACER;
		case FRAME_CLOSES_STREAM:
			if (at == stack)
				return OWNED_BY_TRACER;
			break;
		case FRAME_MAKES_THREAD_TABLE:
			flags |= KEPT_BY_LIBC | IS_THREAD_TABLE;
			break;
		case FRAME_RETAINS:
			flags |= KEPT_BY_LIBC;
			break;
		case FRAME_RETAINS_CALLEES:
			flags |= at == stack ? 0 : KEPT_BY_LIBC;
			break;
		case FRAME_OF_RUNTIME:
			break;
		case FRAME_HANDS_OUT:
			return 0;
		case FRAME_CALLS_RETAINING:
			return flags | KEPT_BY_LIBC;
		default:
			return flags | (is_named_under_tracer(ownership, at) ? OWNED_BY_TRACER : 0);
		}
	}
	return flags;
}

unsigned ownership_find(struct ownership *ownership, uint32_t stack)
{
	unsigned flags = find_owner(ownership, stack);

	*annotation_at(&ownership->of_stacks, stack) = flags | OWNER_IS_KNOWN;
	return flags;
}

unsigned ownership_of_callers(const struct ownership *ownership, uint32_t stack)
{
	unsigned flags = 0;

	for (; !is_root(stack); stack = call_tree_caller(&ownership->stacks->tree, stack)) {
		const struct module *module = stack_table_top(ownership->stacks, stack)->module;

		if (module && module->role == MODULE_OF_LOADER)
			flags |= UNDER_LOADER;
		if (module && module->role == MODULE_OF_PROGRAM && strstr(module->name, ".so"))
			flags |= THROUGH_LIBRARY;
	}
	return flags;
}

static enum frame_owner classify_places(const place_list *places)
{
	vector_for_each(place, places) {
		if (is_runtime_name(RETAINING_FUNCTION, place->function->name))
			return FRAME_RETAINS;
		if (is_runtime_name(RUST_MAIN_FUNCTION, place->function->name))
			return FRAME_RUNS_RUST_MAIN;
		if (is_runtime_name(RUST_START_FUNCTION, place->function->name))
			return FRAME_STARTS_RUST;
	}
	return FRAME_OF_PROGRAM;
}

/* A runtime that is linked in has the program's module, and may be inlined into it. */
static bool is_under_retaining_function(struct ownership *ownership, uint32_t stack)
{
	struct stack_table *stacks = ownership->stacks;

	for (; !is_root(stack); stack = call_tree_caller(&stacks->tree, stack)) {
		struct frame *frame = stack_table_top(stacks, stack);
		uint8_t *owner = annotation_at(&ownership->of_inlined_frames,
					       call_tree_item(&stacks->tree, stack));

		if (*owner == FRAME_UNSEEN)
			*owner = classify_places(stack_table_places(stacks, frame));
		if (frame->kind == FRAME_SIGNAL || *owner != FRAME_OF_PROGRAM)
			return *owner == FRAME_RETAINS || *owner == FRAME_STARTS_RUST;
	}
	return false;
}

/*
 * Linked into a stripped module, libstdc++'s pool for exceptions has no name to go by. It is one
 * block, which a constructor allocates itself, of the size that it has before GCC 13 or since.
 */
static bool is_nameless_exception_pool(struct ownership *ownership, uint32_t stack,
				       struct holding held)
{
	struct stack_table *stacks = ownership->stacks;
	uint32_t caller = call_tree_caller(&stacks->tree, stack);

	return held.blocks == 1 && (held.bytes == 72704 || held.bytes == 73728) &&
	       !is_root(caller) && !stack_table_symbol(stacks, stack_table_top(stacks, stack)) &&
	       (ownership_of(ownership, caller) & KEPT_BY_LIBC ||
		string_starts_with(stack_table_symbol(stacks, stack_table_top(stacks, caller))
					   ?: "",
				   "__libc_start_main"));
}

bool is_kept_by_runtime(struct ownership *ownership, uint32_t stack, struct holding held)
{
	return ownership_of(ownership, stack) & KEPT_BY_LIBC ||
	       is_under_retaining_function(ownership, stack) ||
	       is_nameless_exception_pool(ownership, stack, held);
}

bool is_runtimes_thread(const struct stack_table *stacks, uint32_t stack)
{
	const struct module *module =
		is_root(stack) ? NULL : stack_table_top(stacks, stack)->module;

	return module && (is_runtime_name(PASSING_MODULE, module->name) ||
			  is_runtime_name(RETAINING_MODULE, module->name));
}

void ownership_deinit(struct ownership *ownership)
{
	vector_deinit(&ownership->of_stacks);
	vector_deinit(&ownership->of_inlined_frames);
	vector_deinit(&ownership->of_frames);
}
