#include "inproc/modules/loader_counts.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>

/* How glibc's struct rtld_global begins, and how its struct link_map goes on. */
struct loader_globals {
	const struct link_map *first;
	unsigned count;
};

struct longer_link_map {
	struct link_map public;
	const struct link_map *self;
	Lmid_t namespace;
};

struct count_search {
	const struct loader_globals *globals;
	size_t size;
};

struct loader_counts loader_counts;

bool loader_counts_module(const struct link_map *map)
{
	const struct longer_link_map *longer = (const struct longer_link_map *) map;

	return longer->self == map && longer->namespace == LM_ID_BASE;
}

/* The count of all loads comes after the table of namespaces, which is most of it, and a lock. */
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
		const pthread_mutex_t *lock = (const pthread_mutex_t *) &words[i] - 1;

		if (words[i] != info->dlpi_adds || lock->__data.__kind != PTHREAD_MUTEX_RECURSIVE)
			continue;
		if (found)
			return 1;
		found = &words[i];
	}
	loader_counts = (struct loader_counts){ found, &search->globals->count };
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
