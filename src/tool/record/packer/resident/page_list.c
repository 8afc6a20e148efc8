/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/resident/page_list.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/base/string.h"
#include "protocol/control/packer_protocol.h"
#include "protocol/control/pool_request.h"
#include "protocol/events/page_list_format.h"
#include "tool/record/packer/liveness.h"

#define PAGEMAP_IS_PRESENT (UINT64_C(1) << 63)
#define PAGEMAP_IS_SWAPPED (UINT64_C(1) << 62)
#define PAGEMAP_IS_EXCLUSIVE (UINT64_C(1) << 56)

enum {
	PAGES_PER_EVENT = RECORDED_LARGEST_ARRAY * PAGE_STATES_PER_BYTE,
	LARGEST_GUARD = 64 << 10,
	/*
	 * pagemap has an entry even for a page that was never touched, and some runtimes reserve
	 * terabytes. So the search of a region ends after this many events' worth of absent pages,
	 * or sooner if all that smaps counted has been found.
	 */
	MOST_EMPTY_READS = 8192,
	EMPTY_READS_WHEN_ALL_IS_FOUND = 4,
};

/* One mapping in smaps. Sizes are in bytes. */
struct smaps_entry {
	uint64_t start, end, flags;
	uint64_t rss, pss, swapped, huge, hugetlb;
	char *path;
	bool is_inaccessible;
};

typedef VECTOR(struct smaps_entry) smaps_list;

/* Returns the file descriptor, or minus an error number. */
static int ask_opener(int opener, int32_t pid, bool wants_pagemap)
{
	int32_t error = EIO;
	int file = -1;

	if (descriptor_send(opener, &(struct page_request){ pid, wants_pagemap },
			    sizeof(struct page_request), -1) &&
	    poll(&(struct pollfd){ opener, POLLIN, 0 }, 1, -1) > 0)
		descriptor_receive(opener, &error, sizeof(error), &file);
	return file >= 0 ? file : -(error ?: EIO);
}

/* The pool and LTTng's buffers are named after the private daemon's home. */
static bool is_buffer(const char *path)
{
	const char *home = getenv("LTTNG_HOME");

	return (home && strstr(path, string_base_name(home))) ||
	       strstr(path, "/shm-ust-consumer") || strstr(path, "/lttng-ust-wait");
}

static void add_mapping(smaps_list *list, const char *line)
{
	const struct smaps_entry *last;
	struct smaps_entry entry = { 0 };
	char *rest;
	const char *rights, *path;

	entry.start = strtoull(line, &rest, 16);
	entry.end = strtoull(rest + 1, &rest, 16);
	path = rights = rest + strspn(rest, " ");
	/* The rights, the offset, the device and the inode come before the path. */
	for (int field = 0; field < 4; field++) {
		path += strcspn(path, " \n");
		path += strspn(path, " ");
	}
	entry.path = xstrndup(path, MIN(strcspn(path, "\n"), RECORDED_LONGEST_TEXT));
	entry.is_inaccessible = string_after(rights, "---p");
	if (!*entry.path || !strcmp(entry.path, "[heap]") || string_after(path, "[stack") ||
	    string_after(path, "[anon:"))
		entry.flags |= REGION_IS_ANONYMOUS;
	if (is_buffer(entry.path))
		entry.flags |= REGION_IS_BUFFER;
	/* smaps is read in pieces, and lists a mapping again if that has grown or merged meanwhile.
	 */
	while (list->count && list->items[list->count - 1].end > entry.start)
		free(list->items[--list->count].path);
	last = list->count ? &list->items[list->count - 1] : NULL;
	if (last && last->is_inaccessible && last->flags & REGION_IS_ANONYMOUS &&
	    last->end == entry.start && last->end - last->start <= LARGEST_GUARD)
		entry.flags |= REGION_FOLLOWS_GUARD;
	vector_push(list, entry);
}

static void add_amount(const char *line, const char *name, uint64_t *amount)
{
	const char *rest = string_after(line, name);

	if (rest)
		*amount += strtoull(rest, NULL, 10) << 10;
}

/* Closes the file. A mapping's first line begins with its address, and the others with a capital.
 */
static smaps_list read_smaps(int descriptor)
{
	FILE *file = require_allocated(fdopen(descriptor, "r"));
	smaps_list list = { 0 };
	size_t capacity = 0;
	char *line = NULL;

	while (getline(&line, &capacity, file) > 0) {
		struct smaps_entry *entry = list.count ? &list.items[list.count - 1] : NULL;

		if (*line < 'A' || *line > 'Z') {
			add_mapping(&list, line);
		} else if (entry) {
			add_amount(line, "Rss:", &entry->rss);
			add_amount(line, "Pss:", &entry->pss);
			add_amount(line, "SwapPss:", &entry->swapped);
			add_amount(line, "AnonHugePages:", &entry->huge);
			add_amount(line, "Shared_Hugetlb:", &entry->hugetlb);
			add_amount(line, "Private_Hugetlb:", &entry->hugetlb);
			if (string_after(line, "VmFlags:") && strstr(line, " nr"))
				entry->flags |= REGION_IS_UNRESERVED;
		}
	}
	free(line);
	fclose(file);
	return list;
}

static void add_event(struct page_list *page_list, struct pool_event event)
{
	event.text = event.text ?: "";
	event.text_size = strlen(event.text);
	event.array = event.array ?: "";
	vector_push(&page_list->events, remembered_event_create(&event));
}

/* Returns false if the process has ended or called exec meanwhile. */
static bool add_pages(struct page_list *page_list, int pagemap, const struct smaps_entry *region)
{
	const uint64_t page_size = getpagesize(), end = region->end / page_size;
	/* A page that the kernel is moving looks swapped, and yet is counted in RSS. */
	const uint64_t resident = PAGEMAP_IS_PRESENT | (region->swapped ? 0 : PAGEMAP_IS_SWAPPED);
	uint64_t entries[PAGES_PER_EVENT], found = 0;
	unsigned empty_reads = 0;

	for (uint64_t page = region->start / page_size;
	     page < end &&
	     empty_reads < (found < region->rss ? MOST_EMPTY_READS : EMPTY_READS_WHEN_ALL_IS_FOUND);
	     page += PAGES_PER_EVENT) {
		const size_t count = MIN(end - page, PAGES_PER_EVENT);
		uint8_t states[RECORDED_LARGEST_ARRAY] = { 0 };
		size_t size = 0;

		if (pread(pagemap, entries, count * sizeof(*entries),
			  (off_t) (page * sizeof(*entries))) !=
		    (ssize_t) (count * sizeof(*entries)))
			return false;
		for (size_t i = 0; i < count; i++) {
			if (!(entries[i] & resident))
				continue;
			size = i / PAGE_STATES_PER_BYTE + 1;
			states[size - 1] |=
				(entries[i] & PAGEMAP_IS_EXCLUSIVE ? PAGE_OWN : PAGE_SHARED)
				<< i % PAGE_STATES_PER_BYTE * PAGE_STATE_BITS;
			found += page_size;
		}
		empty_reads = size ? 0 : empty_reads + 1;
		if (size)
			add_event(page_list, (struct pool_event){ .type = RECORDED_PAGE_LIST_PAGES,
								  .numbers = { page * page_size },
								  .array = states,
								  .array_size = size });
	}
	return true;
}

static void free_events(struct page_list *page_list)
{
	vector_for_each(event, &page_list->events)
		free(*event);
	vector_deinit(&page_list->events);
	memset(&page_list->events, 0, sizeof(page_list->events));
}

/* smaps ends early, and without an error, if the process ends. So pagemap must still work after. */
static bool add_regions(struct page_list *page_list, uint64_t round, const smaps_list *regions,
			int pagemap)
{
	struct smaps_entry all = { 0 };
	uint64_t buffers = 0, entry;

	vector_for_each(region, regions) {
		all.rss += region->rss;
		all.pss += region->pss;
		all.swapped += region->swapped;
		all.huge += region->huge;
		all.hugetlb += region->hugetlb;
		buffers += region->flags & REGION_IS_BUFFER ? region->pss : 0;
	}
	add_event(page_list,
		  (struct pool_event){ .type = RECORDED_PAGE_LIST,
				       .numbers = { round, all.rss, all.pss, buffers } });
	vector_for_each(region, regions) {
		if (!region->rss)
			continue;
		add_event(page_list,
			  (struct pool_event){
				  .type = RECORDED_PAGE_LIST_REGION,
				  .numbers = { region->start, region->end - region->start,
					       region->rss, region->pss, region->flags },
				  .text = region->path });
		if (region->flags & REGION_IS_ANONYMOUS && !add_pages(page_list, pagemap, region))
			return false;
	}
	add_event(page_list,
		  (struct pool_event){ .type = RECORDED_PAGE_LIST_END,
				       .numbers = { all.swapped, all.huge, all.hugetlb } });
	return all.rss && pread(pagemap, &entry, sizeof(entry), 0) == sizeof(entry);
}

static void add_failure(struct page_list *page_list, uint64_t round, const char *failure)
{
	add_event(page_list, (struct pool_event){ .type = RECORDED_PAGE_LIST,
						  .numbers = { round },
						  .text = failure });
}

void page_list_take(struct page_list *page_list, uint64_t round, int opener)
{
	int pagemap, smaps;

	if (!process_is_in_our_namespace(&page_list->thread)) {
		add_failure(page_list, round, "it is in another PID namespace");
		return;
	}
	pagemap = ask_opener(opener, page_list->thread.pid, true);
	smaps = pagemap < 0 ? pagemap : ask_opener(opener, page_list->thread.pid, false);
	if (smaps >= 0) {
		smaps_list regions = read_smaps(smaps);

		if (!add_regions(page_list, round, &regions, pagemap))
			free_events(page_list);
		vector_for_each(region, &regions)
			free(region->path);
		vector_deinit(&regions);
	} else if (smaps != -ESRCH) {
		add_failure(page_list, round,
			    smaps == -EACCES ? "its smaps or pagemap in /proc could not be opened"
					     : "the helper lttng-pages did not answer");
	}
	if (pagemap >= 0)
		close(pagemap);
}

void page_list_write(struct page_list *page_list, struct batch_writer *writer)
{
	batch_writer_begin_run(writer, &page_list->thread, writer->earliest);
	vector_for_each(kept, &page_list->events)
		batch_writer_add_event(writer, &(*kept)->event, writer->earliest);
	free_events(page_list);
}
