/* SPDX-License-Identifier: MIT */
#include "tool/analyse/rank/releases.h"

static uint64_t key_of(const struct release_row *release)
{
	return hash_pair_key(release->stack, release->label);
}

static int compare_releases(const void *left, const void *right)
{
	const struct release_row *a = left, *b = right;

	if (key_of(a) != key_of(b))
		return key_of(a) < key_of(b) ? -1 : 1;
	if (a->freed.blocks != b->freed.blocks)
		return a->freed.blocks < b->freed.blocks ? 1 : -1;
	return (a->freeing_stack > b->freeing_stack) - (a->freeing_stack < b->freeing_stack);
}

release_rows rank_releases(struct named_stacks *named, const struct sums *sums,
			   enum quantity measure)
{
	struct hash_map numbers = { 0 };
	release_rows rows = { 0 };

	if (!measures[measure]->related)
		return rows;
	vector_for_each(release, &sums->profile->releases) {
		const struct site *site = &sums->sites.items[release->site - 1];
		struct release_row row;
		uint32_t *number;

		if (!measures[measure]->related->apply_to(sums, site))
			continue;
		row = (struct release_row){ named_stacks_add_site(named, site), site->label,
					    named_stacks_add(named, release->stack),
					    release->freed };
		number = hash_map_slot(&numbers, hash_pair_key(row.stack, row.freeing_stack) ^
							 hash_number(row.label));
		if (*number && rows.items) {
			rows.items[*number - 1].freed.blocks += row.freed.blocks;
			rows.items[*number - 1].freed.bytes += row.freed.bytes;
		} else {
			vector_push(&rows, row);
			*number = rows.count;
		}
	}
	hash_map_deinit(&numbers);
	if (rows.count)
		qsort(rows.items, rows.count, sizeof(*rows.items), compare_releases);
	return rows;
}

size_t releases_find(const release_rows *releases, const struct row *row)
{
	size_t low = 0, high = releases->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (key_of(&releases->items[middle]) < hash_pair_key(row->stack, row->label))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
