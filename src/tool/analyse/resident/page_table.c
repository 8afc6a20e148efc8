/* SPDX-License-Identifier: MIT */
#include "tool/analyse/resident/page_table.h"

#include <math.h>

void page_table_deinit(struct page_table *table)
{
	vector_for_each(region, &table->regions)
		free(region->path);
	vector_for_each(group, &table->groups)
		free(*group);
	vector_deinit(&table->regions);
	vector_deinit(&table->groups);
	hash_map_deinit(&table->groups_by_number);
	*table = (struct page_table){ 0 };
}

static struct page_list_region *last_region(const struct page_table *table)
{
	return table->regions.count ? &table->regions.items[table->regions.count - 1] : NULL;
}

void page_table_add_region(struct page_table *table, const struct event *event, int64_t bytes)
{
	const uint64_t start = event->region.start, end = start + event->region.size;

	if (start < end && (!last_region(table) || last_region(table)->end <= start))
		vector_push(&table->regions,
			    (struct page_list_region){ .start = start,
						       .end = end,
						       .flags = event->region.flags,
						       .bytes = bytes,
						       .path = xstrdup(event->region.path) });
}

/* Returns NULL for a page before the last group. */
static struct resident_page *add_page(struct page_table *table, uint64_t number)
{
	const uint64_t first_page = number - number % GROUP_PAGES;
	struct page_group *group =
		table->groups.count ? table->groups.items[table->groups.count - 1] : NULL;

	if (!group || group->first_page < first_page) {
		group = xcalloc(1, sizeof(*group));
		group->first_page = first_page;
		vector_push(&table->groups, group);
		*hash_map_slot(&table->groups_by_number, number / GROUP_PAGES) =
			table->groups.count;
	}
	return group->first_page == first_page ? &group->pages[number % GROUP_PAGES] : NULL;
}

void page_table_add_pages(struct page_table *table, const struct event *event)
{
	struct page_list_region *region = last_region(table);
	const uint64_t first = event->pages.start >> table->shift;

	if (!region || event->pages.start < region->start)
		return;
	for (uint64_t i = 0; i < event->pages.size * PAGE_STATES_PER_BYTE &&
			     first + i < region->end >> table->shift;
	     i++) {
		const unsigned state = event->pages.states[i / PAGE_STATES_PER_BYTE] >>
					       i % PAGE_STATES_PER_BYTE * PAGE_STATE_BITS &
				       PAGE_STATE_MASK;
		struct resident_page *page = state == PAGE_OWN || state == PAGE_SHARED
						     ? add_page(table, first + i)
						     : NULL;

		if (!page || page->state)
			continue;
		page->state = state;
		++*(state == PAGE_OWN ? &region->own_pages : &region->shared_pages);
	}
}

void page_table_weigh(struct page_table *table)
{
	vector_for_each(region, &table->regions) {
		struct page_cursor cursor = page_cursor_over(table, region->start, region->end);
		const double pages = ldexp((double) region->bytes, -(int) table->shift);
		const double own = fmin(pages, (double) region->own_pages);
		const double own_weight = own / fmax(1, (double) region->own_pages);
		const double shared_weight =
			fmin(1, (pages - own) / fmax(1, (double) region->shared_pages));

		for (struct resident_page *page; (page = page_cursor_next(&cursor));)
			page->weight =
				(float) (page->state == PAGE_OWN ? own_weight : shared_weight);
	}
}

/* The index of the first group that ends after the page. */
size_t page_table_search(const struct page_table *table, uint64_t page)
{
	size_t low = 0, high = table->groups.count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (table->groups.items[middle]->first_page + GROUP_PAGES <= page)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
