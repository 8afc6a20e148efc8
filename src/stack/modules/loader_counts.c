/* SPDX-License-Identifier: MIT */
#include "stack/modules/loader_counts.h"

#include <pthread.h>
#include <stddef.h>

/*
 * The first members of glibc's struct rtld_global. That structure begins with an array of
 * namespaces, and each namespace begins with these members.
 */
struct loader_globals {
	const struct link_map *first;
	unsigned count;
};

struct count_search {
	const struct loader_globals *globals;
	size_t size;
};

enum {
	NAMESPACE_LIMIT = 16 /* glibc's DL_NNS */
};

struct loader_counts loader_counts;

static const char *namespaces;
static const size_t *namespaces_in_use;

bool loader_counts_module(const struct link_map *map)
{
	const struct longer_link_map *longer = (const struct longer_link_map *) map;

	return longer->self == map && longer->namespace == LM_ID_BASE;
}

size_t loader_namespace_count(void)
{
	return namespaces_in_use ? load_relaxed(namespaces_in_use) : 0;
}

const struct link_map *loader_namespace_first(size_t index)
{
	const size_t size = ((const char *) namespaces_in_use - namespaces) / NAMESPACE_LIMIT;

	return load_relaxed(&((const struct loader_globals *) (namespaces + index * size))->first);
}

static bool is_loader_lock(const pthread_mutex_t *lock)
{
	return lock->__data.__kind == PTHREAD_MUTEX_RECURSIVE;
}

/*
 * Returns the lock that precedes the count. On 32-bit ARM, a word of padding can lie between them.
 */
static const pthread_mutex_t *lock_before(const unsigned long long *count)
{
	const pthread_mutex_t *lock = (const pthread_mutex_t *) count - 1;

	if (is_loader_lock(lock) || _Alignof(pthread_mutex_t) == _Alignof(unsigned long long))
		return lock;
	return (const pthread_mutex_t *) ((const uint32_t *) lock - 1);
}

/*
 * Finds the number of namespaces in use. In struct rtld_global, the array of namespaces is followed
 * by that number, then two or three locks, then the count of all loads.
 */
static void find_namespaces(const char *table, const pthread_mutex_t *lock)
{
	const size_t *in_use;

	while (is_loader_lock(lock - 1))
		lock--;
	in_use = (const size_t *) lock - 1;
	if (*in_use - 1 < NAMESPACE_LIMIT &&
	    ((const char *) in_use - table) % (NAMESPACE_LIMIT * sizeof(void *)) == 0) {
		namespaces = table;
		store_release(&namespaces_in_use, in_use);
	}
}

/*
 * A dl_iterate_phdr callback that searches struct rtld_global for the count of all loads, whose
 * value is dlpi_adds. The count directly follows a lock. It is in the second half of the structure,
 * because the array of namespaces takes up most of it.
 */
static int find_counts(struct dl_phdr_info *info, size_t size, void *data)
{
	const struct count_search *search = data;
	const unsigned long long *words = (const unsigned long long *) search->globals,
				 *found = NULL;
	const struct link_map *first = search->globals->first;

	(void) size;
	if (first != _r_debug.r_map || !loader_counts_module(first) ||
	    search->globals->count != info->dlpi_adds - info->dlpi_subs)
		return 1;
	for (size_t i = search->size / sizeof(*words) / 2; i < search->size / sizeof(*words); i++) {
		if (words[i] != info->dlpi_adds || !is_loader_lock(lock_before(&words[i])))
			continue;
		if (found)
			return 1;
		found = &words[i];
	}
	loader_counts = (struct loader_counts){ found, &search->globals->count };
	if (found && !USE_DL_FIND_OBJECT)
		find_namespaces((const char *) search->globals, lock_before(found));
	return 1;
}

void loader_counts_init(void)
{
	const void *globals = dlsym(RTLD_DEFAULT, "_rtld_global");
	const ElfW(Sym) *symbol = NULL;
	Dl_info info;

	if (globals && dladdr1(globals, &info, (void **) &symbol, RTLD_DL_SYMENT) && symbol &&
	    symbol->st_size >= 4 * sizeof(pthread_mutex_t))
		dl_iterate_phdr(find_counts, &(struct count_search){ globals, symbol->st_size });
}
