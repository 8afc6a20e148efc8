/* SPDX-License-Identifier: MIT */
/*
 * Turns the values of our contexts into stacks, in two steps. First a value becomes a "recorded
 * stack" of raw addresses, which is valid for the whole trace. Then the recorded stack is
 * "resolved" into a stack of the stack table, using the modules that one process has at one time.
 */
#ifndef TOOL_READ_TRACE_STACK_VALUES_H
#define TOOL_READ_TRACE_STACK_VALUES_H

#include "common/format/stack_text.h"
#include "tool/model/module_map.h"
#include "tool/model/stack_table.h"

/* Finds modules for one process at one time. Each function may return NULL. */
struct locator {
	const struct mapping *(*by_address)(struct locator *locator, uint64_t address);
	struct module *(*by_name)(struct locator *locator, const char *name);
	const char *(*generated_name)(struct locator *locator, uint64_t address); /* or NULL */
	/*
	 * This changes whenever the functions' answers may change. The functions themselves may
	 * change it.
	 */
	uint64_t version;
};

struct resolution {
	uint64_t version;
	uint32_t stack; /* 0 until there is one */
};

struct located_frame {
	uint64_t version;
	uint32_t frame; /* the frame's number + 1, or 0 */
};

/*
 * A frame of the stack being read. If the frame was copied from an earlier stack, node is its node
 * in that stack. Otherwise node is 0.
 */
struct pending_frame {
	uint32_t frame, node;
};

struct defined_frame {
	uint64_t address;
	uint32_t caller, node;
};

/*
 * A cache entry for the stack that an id was last resolved to. A lookup takes a single load, which
 * can be prefetched.
 */
struct resolved_id {
	uint64_t key; /* of the id and the locator's version */
	uint32_t stack;
};

enum {
	RESOLVED_IDS = 1 << 16
};

struct stack_values {
	struct stack_table *table;
	struct call_tree recorded; /* its items are the table's frames, not yet located */
	struct hash_map by_id, by_text_hash;
	struct hash_map frames_by_address;     /* those of definitions; number + 1 */
	VECTOR(struct resolution) resolutions; /* by recorded stack */
	VECTOR(struct located_frame) located;  /* by recorded frame */
	struct resolved_id *resolved_ids;
	uint64_t redefinitions; /* changes when an id is given another stack */
	VECTOR(struct pending_frame) pending;
	VECTOR(struct defined_frame) last_defined; /* outermost first */
	const char *error;			   /* the provider's first message, or NULL */
};

void stack_values_init(struct stack_values *values, struct stack_table *table);
void stack_values_deinit(struct stack_values *values);

/*
 * The next two functions return recorded stacks. An id that has no definition so far gives
 * ROOT_UNKNOWN_ID.
 */
uint32_t stack_values_add_text(struct stack_values *values, const char *text, size_t length);
uint32_t stack_values_add_address(struct stack_values *values, uint32_t caller,
				  enum frame_kind kind, uint64_t address);

/* The frames are outermost first. A signal frame has all bits set. */
void stack_values_define(struct stack_values *values, uint64_t id, enum stack_end end,
			 const uint64_t *frames, unsigned count);

static inline uint32_t stack_values_find_id(const struct stack_values *values, uint64_t id)
{
	return hash_map_get(&values->by_id, id) ?: ROOT_UNKNOWN_ID;
}

uint32_t stack_values_resolve_anew(struct stack_values *values, uint32_t recorded,
				   struct locator *locator);

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a stack, which is bounded. */
static inline uint32_t stack_values_resolve(struct stack_values *values, uint32_t recorded,
					    struct locator *locator)
{
	const struct resolution *known;

	if (is_root(recorded))
		return recorded;
	known = annotation_at(&values->resolutions, recorded);
	return likely(known->stack && known->version == locator->version)
		       ? known->stack
		       : stack_values_resolve_anew(values, recorded, locator);
}

/*
 * The cache key of an id is the id XOR this salt. The multiplication spreads the bits of a small
 * version.
 */
static inline uint64_t resolved_id_salt(const struct stack_values *values, uint64_t version)
{
	return (version + values->redefinitions) * 0x9e3779b97f4a7c15;
}

/* Returns the cache entry for this key. The entry may hold another key. */
static inline struct resolved_id *resolved_id_place(const struct stack_values *values, uint64_t key)
{
	return &values->resolved_ids[key % RESOLVED_IDS];
}

#endif
