/* SPDX-License-Identifier: MIT */
/*
 * The constants of a page list, which lists the resident pages of one process for record
 * --resident. See doc/trace-format.md.
 */
#ifndef PROTOCOL_EVENTS_PAGE_LIST_FORMAT_H
#define PROTOCOL_EVENTS_PAGE_LIST_FORMAT_H

enum region_flag {
	/* Private memory without a file. Only such a region is followed by its pages. */
	REGION_IS_ANONYMOUS = 1 << 0,
	REGION_IS_UNRESERVED = 1 << 1, /* mapped with MAP_NORESERVE */
	/* A small inaccessible mapping ends where the region begins, as below a thread's stack. */
	REGION_FOLLOWS_GUARD = 1 << 2,
	REGION_IS_BUFFER = 1 << 3, /* a pool, or one of LTTng's buffers */
};

/* Each page has two bits, starting at the low end of each byte. */
enum page_state {
	PAGE_ABSENT,
	PAGE_OWN,
	/* Another process maps it too, or it is the kernel's zero page, which RSS leaves out. */
	PAGE_SHARED,
	PAGE_STATE_BITS = 2,
	PAGE_STATE_MASK = 3,
	PAGE_STATES_PER_BYTE = 4,
};

#endif
