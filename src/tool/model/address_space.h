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
	/* The thread that mapped it before the old range's unmapping was recorded, or 0. */
	uint32_t early_thread;
};

struct address_space {
	const struct process *process;
	struct ledger ledger;
	VECTOR(struct mapped_range) ranges; /* highest first, as the kernel hands them out */
	int64_t whole, whole_peak;	    /* the bytes of all of them, selected or not */
	/* By the kernel's count. The site is that of what the ranges do not explain, or 0. */
	bool has_account;
	int64_t unattributed;
	uint32_t unattributed_site;
};

void address_space_deinit(struct address_space *space);

/* Follows an mmap, mremap or munmap. What it maps goes to the account. */
void address_space_apply(struct address_space *space, const struct event *event, uint32_t account);

#endif
