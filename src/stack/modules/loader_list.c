/* SPDX-License-Identifier: MIT */
/*
 * Replaces _dl_find_object before glibc 2.35, by searching the loader's lists without its lock.
 *
 * Another thread's dlclose may free a link map at any moment, so we copy each one with
 * process_vm_readv, which fails instead of faulting. That is slow, so the result for each page is
 * cached until a library is loaded or unloaded.
 */
#include "stack/modules/loader_object.h"

#if !USE_DL_FIND_OBJECT

#include <sys/uio.h>

#include "common/system/system.h"
#include "common/system/word_cache.h"
#include "stack/modules/loader_counts.h"

enum {
	KEPT_ANSWERS = 4096,
	/* A search is retried only when it is disturbed, as by another thread's dlclose. */
	MAX_SEARCHES = 32,
	/* Link maps that have been freed could form a cycle. */
	MAX_LIST_LENGTH = 1 << 16,
};

enum search_result {
	FOUND,
	NOT_THERE,
	CUT_SHORT,
};

struct object_range {
	uintptr_t start;
	uintptr_t end;
};

struct link_map_copy {
	struct longer_link_map head;
	struct object_range range;
};

static const struct link_map *first_searched;
static size_t range_offset;
static struct word_cache_entry answers[KEPT_ANSWERS];

void loader_list_init(const struct link_map *first, size_t offset)
{
	range_offset = offset;
	store_release(&first_searched, first);
}

/* Returns false if the address no longer holds a link map, or if the kernel refuses the call. */
static bool copy_link_map(long pid, const struct link_map *map, struct link_map_copy *ret)
{
	const struct iovec to = { ret, sizeof(*ret) };
	const struct iovec from[] = { { (void *) map, sizeof(ret->head) },
				      { (char *) map + range_offset, sizeof(ret->range) } };

	return system_call(SYS_process_vm_readv, pid, &to, 1L, from, 2L, 0L) == sizeof(*ret) &&
	       ret->head.self;
}

static bool covers_page(const struct link_map *map, const struct link_map_copy *copy,
			uintptr_t page)
{
	/*
	 * Every namespace but the first has a proxy link map for the loader, whose self points to
	 * the real one. Ignore the proxies.
	 */
	return copy->head.self == map && copy->range.start && page >= copy->range.start &&
	       page < copy->range.end;
}

static enum search_result search_list(long pid, const struct link_map *map, uintptr_t page,
				      uintptr_t *ret_answer)
{
	struct link_map_copy copy;

	for (int length = 0; map; map = copy.head.public.l_next) {
		if (++length == MAX_LIST_LENGTH || !copy_link_map(pid, map, &copy))
			return CUT_SHORT;
		/*
		 * The copy is not atomic, and the memory may have been reused for another link map
		 * meanwhile. Confirm a match with a second copy.
		 */
		if (covers_page(map, &copy, page)) {
			*ret_answer = (uintptr_t) map;
			return copy_link_map(pid, map, &copy) && covers_page(map, &copy, page)
				       ? FOUND
				       : CUT_SHORT;
		}
	}
	return NOT_THERE;
}

static NOINLINE const struct link_map *search(uintptr_t page, struct word_cache_entry *entry)
{
	const long pid = system_call(SYS_getpid);

	for (int attempt = 0; attempt < MAX_SEARCHES; attempt++) {
		const uint64_t state = loader_state();
		uintptr_t map = 0;
		enum search_result result = search_list(pid, first_searched, page, &map);
		bool can_keep = state != 0;

		/*
		 * This includes the first namespace, whose objects before first_searched have not
		 * been searched yet.
		 */
		for (size_t i = 0; result == NOT_THERE && i < loader_namespace_count(); i++) {
			result = search_list(pid, loader_namespace_first(i), page, &map);
			/*
			 * loader_state does not change when another namespace unloads an object, so
			 * a match there cannot be cached.
			 */
			can_keep &= i == 0 || result == NOT_THERE;
		}
		if (result == CUT_SHORT || (result == NOT_THERE && loader_state() != state))
			continue;
		if (can_keep)
			word_cache_fill(entry, hash_pair(page, state), map);
		return (const struct link_map *) map;
	}
	return NULL;
}

static const struct link_map *link_map_at(uintptr_t address)
{
	const uintptr_t page = address & -(uintptr_t) SMALLEST_PAGE;
	struct word_cache_entry *entry = &answers[page / SMALLEST_PAGE % KEPT_ANSWERS];
	uint64_t map;

	if (!load_acquire(&first_searched))
		return NULL;
	if (word_cache_match(entry, hash_pair(page, loader_state()), &map))
		return (const struct link_map *) (uintptr_t) map;
	return search(page, entry);
}

bool loader_find_object(uintptr_t address, struct loader_object *ret)
{
	const struct link_map *map = link_map_at(address);
	const struct object_range *range = (const void *) ((uintptr_t) map + range_offset);

	if (!map || address >= range->end)
		return false;
	*ret = (struct loader_object){ range->start, range->end, map };
	return true;
}

bool loader_has_object_at(uintptr_t address)
{
	return link_map_at(address);
}

#endif
