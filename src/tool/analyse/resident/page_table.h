/* SPDX-License-Identifier: MIT */
/* One process's page list: its regions, and the resident pages of the anonymous ones by address. */
#ifndef TOOL_ANALYSE_RESIDENT_PAGE_TABLE_H
#define TOOL_ANALYSE_RESIDENT_PAGE_TABLE_H

#include "protocol/events/page_list_format.h"
#include "tool/base/util/hash_map.h"
#include "tool/base/util/vector.h"
#include "tool/model/event.h"

enum {
	GROUP_PAGES_SHIFT = 8,
	GROUP_PAGES = 1 << GROUP_PAGES_SHIFT,
};

struct page_list_region {
	uint64_t start, end, flags;
	int64_t bytes; /* the kernel's figure: RSS, or the proportional share of it (PSS) */
	char *path;
	int64_t own_pages, shared_pages;
};

struct resident_page {
	float weight; /* the share of its bytes that counts */
	uint32_t live_bytes, blocks;
	uint8_t state;
	bool is_in_use; /* it is in a slab or a span that has a live block, and so cannot go back */
};

struct page_group {
	uint64_t first_page;
	struct resident_page pages[GROUP_PAGES];
};

/* Set the shift, and zero the rest. */
struct page_table {
	unsigned shift;				 /* from addresses to page numbers */
	VECTOR(struct page_list_region) regions; /* in order, and never overlapping */
	VECTOR(struct page_group *) groups;	 /* in order; only those with a resident page */
	struct hash_map groups_by_number;	 /* index + 1 */
};

void page_table_deinit(struct page_table *table);

/* These two take a page list's events, and drop whatever is out of order. */
void page_table_add_region(struct page_table *table, const struct event *event, int64_t bytes);
void page_table_add_pages(struct page_table *table, const struct event *event);

/*
 * Gives each page its weight, so that no region's pages count for more than the kernel's figure.
 * Own pages count in full, and shared ones divide what is left. So the zero page counts as nothing.
 */
void page_table_weigh(struct page_table *table);

/* Steps through the resident pages in a range of addresses. */
struct page_cursor {
	const struct page_table *table;
	size_t group;
	uint64_t next, last;
	uint64_t address; /* of the page that page_cursor_next returned last */
};

size_t page_table_search(const struct page_table *table, uint64_t page);

static inline struct page_cursor page_cursor_over(const struct page_table *table, uint64_t start,
						  uint64_t end)
{
	const uint64_t first = start >> table->shift;
	const uint32_t place = hash_map_get(&table->groups_by_number, first >> GROUP_PAGES_SHIFT);

	return (struct page_cursor){ table,
				     end <= start ? table->groups.count
				     : place	  ? place - 1
						  : page_table_search(table, first),
				     first, (end - 1) >> table->shift, 0 };
}

/* Returns NULL at the end. */
static inline struct resident_page *page_cursor_next(struct page_cursor *cursor)
{
	const struct page_table *table = cursor->table;

	while (cursor->next <= cursor->last && cursor->group < table->groups.count) {
		struct page_group *group = table->groups.items[cursor->group];
		struct resident_page *page;

		if (cursor->next < group->first_page) {
			cursor->next = group->first_page;
			continue;
		}
		page = &group->pages[cursor->next % GROUP_PAGES];
		cursor->address = cursor->next++ << table->shift;
		cursor->group += cursor->next % GROUP_PAGES == 0;
		if (page->state)
			return page;
	}
	return NULL;
}

#endif
