/* SPDX-License-Identifier: MIT */
/* Writes a restatement: what a reader that starts at this part needs to know of a process. */
#ifndef TOOL_RECORD_PACKER_RESTATE_H
#define TOOL_RECORD_PACKER_RESTATE_H

#include "tool/record/packer/remembered.h"

/* Defines the stack, unless the process's part has done so already. */
static inline void restate_stack(const struct remembered_process *process, uint32_t number,
				 struct batch_writer *writer)
{
	struct remembered_stack *kept = number ? remembered_find_stack(process, number) : NULL;

	if (kept && unlikely(kept->part != process->part)) {
		kept->part = process->part;
		batch_writer_add_stack(writer, process->main_thread.process, &kept->stack);
	}
}

void restate_process(struct remembered_process *process, struct batch_writer *writer);

#endif
