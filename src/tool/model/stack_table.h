/* SPDX-License-Identifier: MIT */
/*
 * Holds every distinct module, frame and stack of one or two traces. A frame is an offset in a
 * module, so it does not depend on where the module was loaded. Each frame is named only once, when
 * its name is first needed.
 */
#ifndef TOOL_MODEL_STACK_TABLE_H
#define TOOL_MODEL_STACK_TABLE_H

#include "tool/base/util/string_pool.h"
#include "tool/model/call_tree.h"
#include "tool/model/module.h"

enum frame_kind {
	FRAME_RETURN, /* a return address, which lies after its call */
	FRAME_EXACT,  /* an interrupted instruction */
	FRAME_ENTRY,  /* the first instruction of a function */
	FRAME_NAME,   /* the address is the number of a symbol in the strings */
	FRAME_SIGNAL,
};

struct function {
	const char *symbol;    /* as the linker spells it; NULL if the frame has no name */
	const char *name;      /* "Parser::parse", or else "libx.so+0x12" or "0x7f0012" */
	const char *signature; /* "Parser::parse(char const*)" */
};

/* A frame has one place for each function inlined at its address, and one for the real function. */
struct place {
	const struct function *function;
	const char *file; /* or NULL */
	unsigned line;
	bool is_inlined;
	const struct module *module; /* or NULL */
	uint64_t address;	     /* as recorded: in the module's file, or in memory, or 0 */
};

typedef VECTOR(struct place) place_list;

/* Whether the function is of the C++ standard library, in whichever module its code lies. */
bool place_is_in_standard_library(const struct place *place);

/* Whether the function belongs to the C++ standard library, or to the runtime of C or Rust. */
bool place_is_in_runtime(const struct place *place);

typedef VECTOR(bool) module_set; /* by number */

/* If the place lacks its name or its line, this adds its module to the set. The set may be NULL. */
static inline void note_if_unnamed(module_set *set, const struct place *place)
{
	const struct module *module = place->module;

	if (set && module && (!place->function->symbol || module->debug_flaw))
		*annotation_at(set, module->number) = true;
}

struct frame {
	enum frame_kind kind;
	/*
	 * A bit for each kind of suppression: whether the frame has been tested, and whether it
	 * matched.
	 */
	uint8_t judged_by, suppressed_by;
	struct module *module; /* or NULL */
	uint64_t address;
	place_list places; /* innermost first; read it through stack_table_places */
};

struct stack_table {
	struct namer *namer;
	struct string_pool strings;
	struct call_tree tree; /* its items are frames */
	VECTOR(struct frame *) frames;
	VECTOR(struct module *) modules;
	VECTOR(struct function *) functions;
	struct hash_map frames_by_hash, modules_by_hash, functions_by_name; /* index + 1 */
	bool has_homeless_frames; /* some frame's address lies in no module */
};

void stack_table_init(struct stack_table *table, struct namer *namer);
void stack_table_deinit(struct stack_table *table);

/*
 * Copies the members of description, from path to counts_from_first_segment. Its name may be NULL.
 */
struct module *stack_table_add_module(struct stack_table *table, const struct module *description);
uint32_t stack_table_add_frame(struct stack_table *table, enum frame_kind kind,
			       struct module *module, uint64_t address);

/* The innermost frame of a stack that is not a root. */
static inline struct frame *stack_table_top(const struct stack_table *table, uint32_t stack)
{
	return table->frames.items[call_tree_item(&table->tree, stack)];
}

/*
 * Returns the symbol of the frame's real function, not an inlined one, or NULL. It reads no debug
 * information.
 */
const char *stack_table_symbol(struct stack_table *table, const struct frame *frame);
const place_list *stack_table_places(struct stack_table *table, struct frame *frame);

#endif
