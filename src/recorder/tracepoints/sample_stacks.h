/* SPDX-License-Identifier: MIT */
/*
 * Stores the stacks of sampled blocks and of waits, so that they can be emitted later. Each
 * distinct stack is stored once, and is never freed. The dlopened modules in those stacks are
 * stored too, because they may have been unloaded by then.
 */
#ifndef RECORDER_TRACEPOINTS_SAMPLE_STACKS_H
#define RECORDER_TRACEPOINTS_SAMPLE_STACKS_H

#include <stdint.h>

#include "common/format/stack_text.h"
#include "stack/modules/module_path.h"

struct copied_module {
	struct copied_module *next;
	uint64_t identity;
	uint64_t last_told; /* the restatement round that last emitted the module */
	/* Its path points to the copy below. It has no headers, since those may be unmapped. */
	struct loaded_module loaded;
	uint32_t build_id_size;
	uint8_t build_id[64];
	char path[MODULE_PATH_SIZE];
};

struct stored_stack {
	struct stored_stack *next;
	uint64_t id;
	enum stack_end end;
	unsigned count;
	struct copied_module **modules; /* for each frame; NULL if permanent or in no module */
	uintptr_t frames[];		/* innermost first */
};

/* The tracepoint fields that hold a stored stack. */
/* clang-format off */
#define KEPT_STACK_FIELDS(stack) \
	lttng_ust_field_integer(uint8_t, stack_end, (stack)->end) \
	lttng_ust_field_sequence_hex(uintptr_t, frames, (stack)->frames, uint32_t, (stack)->count)
/* clang-format on */

/*
 * Stores the stack that begins at caller. If the store is full, it returns a stack with no frames.
 */
const struct stored_stack *sample_stacks_store(void *caller);

struct copied_module *sample_stacks_first_module(void);

#endif
