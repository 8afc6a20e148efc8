/* SPDX-License-Identifier: MIT */
/*
 * Takes the page list of one running process. /proc/PID/smaps gives the kernel's count for each
 * mapping, and /proc/PID/pagemap says which pages those are. Neither reads the process's memory.
 */
#ifndef TOOL_RECORD_PACKER_RESIDENT_PAGE_LIST_H
#define TOOL_RECORD_PACKER_RESIDENT_PAGE_LIST_H

#include "tool/record/packer/remembered.h"

/* The events of one page list, which are empty if the process has ended. */
struct page_list {
	struct packed_thread thread;
	VECTOR(struct remembered_event *) events;
};

/* Fills in the events. opener is the socket to the page opener. Any thread may call this. */
void page_list_take(struct page_list *page_list, uint64_t round, int opener);

/* Writes the events as a run of their own, and frees them. */
void page_list_write(struct page_list *page_list, struct batch_writer *writer);

#endif
