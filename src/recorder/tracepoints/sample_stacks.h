/* SPDX-License-Identifier: MIT */
/*
 * The stacks of sampled blocks and of waits, each kept once and for good, so that they can be
 * written later. So are the dlopened modules in them, which may be gone by then.
 */
#ifndef RECORDER_TRACEPOINTS_SAMPLE_STACKS_H
#define RECORDER_TRACEPOINTS_SAMPLE_STACKS_H

#include <stdint.h>

#include "common/format/stack_text.h"
#include "stack/modules/module_path.h"

struct copied_module {
	struct copied_module *next;
	uint64_t identity;
	uint64_t last_told; /* for the restating thread */
	uintptr_t start, end, bias;
	uint32_t build_id_size;
	uint8_t build_id[64];
	char path[MODULE_PATH_SIZE];
};

struct stored_stack {
	struct stored_stack *next;
	uint64_t id;
	enum stack_end end;
	unsigned count;
	struct copied_module **modules; /* of each frame; NULL where it is permanent, or none */
	uintptr_t frames[];		/* innermost first */
};

/* For a tracepoint that spells such a stack out. */
/* clang-format off */
#define KEPT_STACK_FIELDS(stack) \
	lttng_ust_field_integer(uint8_t, stack_end, (stack)->end) \
	lttng_ust_field_sequence_hex(uintptr_t, frames, (stack)->frames, uint32_t, (stack)->count)
/* clang-format on */

/* The stack that begins at the caller. It has no frames if there is no more room. */
const struct stored_stack *sample_stacks_store(void *caller);

struct copied_module *sample_stacks_first_module(void);

#endif
