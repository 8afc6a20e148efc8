/* SPDX-License-Identifier: MIT */
/*
 * Turns the values of our contexts into stacks, in two steps. A value first becomes a recorded
 * stack, which holds for the whole trace. That then becomes a stack of the stack table, by the
 * modules that one process has at one time.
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
	uint64_t version; /* the same whenever the answers are; the functions may change it */
};

struct resolution {
	uint64_t version;
	uint32_t stack; /* 0 until there is one */
};

struct located_frame {
	uint64_t version;
	uint32_t frame; /* + 1 */
};

/* A frame of the stack being read, and its node in the stack that it was borrowed from, or 0. */
struct pending_frame {
	uint32_t frame, node;
};

struct defined_frame {
	uint64_t address;
	uint32_t caller, node;
};

/* What an id was last resolved to. One load finds it, and that load can be begun early. */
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

/* These return recorded stacks. An id with no definition so far gives ROOT_UNKNOWN_ID. */
uint32_t stack_values_add_text(struct stack_values *values, const char *text, size_t length);
uint32_t stack_values_add_address(struct stack_values *values, uint32_t caller,
				  enum frame_kind kind, uint64_t address);

/* The frames are outermost first, with all ones for a signal's. */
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

/* An id's key is the id and this, by exclusive or. The factor spreads a small version's bits. */
static inline uint64_t resolved_id_salt(const struct stack_values *values, uint64_t version)
{
	return (version + values->redefinitions) * 0x9e3779b97f4a7c15;
}

/* Where the id with this key is kept, if it is. */
static inline struct resolved_id *resolved_id_place(const struct stack_values *values, uint64_t key)
{
	return &values->resolved_ids[key % RESOLVED_IDS];
}

#endif
