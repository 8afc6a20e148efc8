/* SPDX-License-Identifier: MIT */
/* The ranges that one process has mapped with mmap, in whole pages. */
#ifndef TOOL_MODEL_ADDRESS_SPACE_H
#define TOOL_MODEL_ADDRESS_SPACE_H

#include "tool/model/event.h"
#include "tool/model/ledger.h"
#include "tool/model/process.h"

struct mapped_range {
	uint64_t start, end;
	uint32_t account;
	/*
	 * If the range was mapped before the trace showed the unmapping of the previous range at
	 * this address, this is the number of the thread that mapped it. Otherwise it is 0.
	 */
	uint32_t early_thread;
};

struct address_space {
	const struct process *process;
	struct ledger ledger;
	VECTOR(struct mapped_range) ranges; /* highest first, as the kernel hands them out */
	int64_t whole, whole_peak;	    /* the bytes of all ranges, selected or not */
	/*
	 * The kernel's own count may exceed the ranges. The excess is "unattributed", and is
	 * charged to unattributed_site, which is 0 if there is no excess.
	 */
	bool has_account;
	int64_t unattributed;
	uint32_t unattributed_site;
};

void address_space_deinit(struct address_space *space);

/* Applies an mmap, mremap or munmap. New ranges are charged to the given ledger account. */
void address_space_apply(struct address_space *space, const struct event *event, uint32_t account);

#endif
