/* SPDX-License-Identifier: MIT */
#include "stack/names/module_symbols.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "common/base/compiler.h"
#include "common/base/hash.h"
#include "common/system/system.h"

/*
 * Tables are never freed, because another thread may be reading one. Beyond these limits, frames
 * are labelled with offsets instead of names.
 */
enum {
	MAX_FILES = 1024,
	MAX_MEMORY = 256 << 20
};

struct file_entry {
	uintptr_t key;
	const struct symbol_table *table; /* NULL until some thread has read the file */
	/* When a read last failed. Reading can be slow, so it is retried at most once a second. */
	uintptr_t failed_second;
};

static struct file_entry files[MAX_FILES];
static size_t memory_used;
static const struct symbol_table no_symbols;

uint64_t module_file_stamp(const struct loaded_module *module)
{
	struct statx status;

	if (system_call(SYS_statx, (long) AT_FDCWD, module->path, 0L, (long) STATX_BASIC_STATS,
			&status) != 0)
		return 0;
	return hash_pair(hash_pair(status.stx_ino, status.stx_size),
			 hash_pair(status.stx_ctime.tv_sec, status.stx_ctime.tv_nsec)) |
	       1;
}

/*
 * Returns the cache key of a module's file, or 0 if the file cannot be identified. The key of an
 * unloadable module leaves out its address, so that a library that is reloaded is not read again.
 */
static NOINLINE uintptr_t file_key(const struct loaded_module *module)
{
	struct cursor build_id = module_build_id(module);
	uint64_t key = hash_bytes(module->path, strlen(module->path),
				  module->is_permanent ? module->start : 0);
	uint64_t stamp = 0;
	bool is_certain;

	module_identity(module, &is_certain);
	if (!is_certain && !module->is_permanent) {
		stamp = module_file_stamp(module);
		if (!stamp)
			return 0;
	}
	key = hash_bytes(module->headers, module->header_count * sizeof(*module->headers),
			 key ^ stamp);
	return hash_bytes(build_id.next, cursor_left(&build_id), key) | 1;
}

static struct file_entry *find_or_add(uintptr_t key)
{
	for (size_t i = 0; key && i < MAX_FILES; i++) {
		struct file_entry *entry = &files[(key / 2 + i) % MAX_FILES];
		uintptr_t found = 0;

		if (__atomic_compare_exchange_n(&entry->key, &found, key, false, __ATOMIC_RELAXED,
						__ATOMIC_RELAXED) ||
		    found == key)
			return entry;
	}
	return NULL;
}

static NOINLINE struct symbol_table *read_symbols(const struct loaded_module *module,
						  struct file_entry *entry, char *buffer,
						  bool *ret_may_succeed_later)
{
	struct cursor build_id = module_build_id(module);
	size_t used = load_relaxed(&memory_used);
	struct symbol_table *table = NULL;
	struct elf_file file;
	long descriptor;

	*ret_may_succeed_later = load_relaxed(&entry->failed_second) == (uintptr_t) time(NULL);
	if (*ret_may_succeed_later)
		return NULL;
	/*
	 * If the file was replaced and there is no build ID, give up: the new file could have the
	 * same code under other names.
	 */
	if (module_is_vdso(module) || (!module_path(module, buffer) && !cursor_left(&build_id)) ||
	    used >= MAX_MEMORY)
		return NULL;
	descriptor = system_call(SYS_openat, (long) AT_FDCWD, buffer,
				 (long) (O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
	*ret_may_succeed_later = is_passing_failure(descriptor);
	if (descriptor < 0)
		return NULL;
	if (elf_file_init(&file, descriptor) &&
	    elf_file_matches(&file, module, buffer, MODULE_PATH_SIZE))
		table = symbol_table_create(&file, MAX_MEMORY - used);
	/* The file may have been overwritten in the meantime. */
	if (table && !elf_file_matches(&file, module, buffer, MODULE_PATH_SIZE)) {
		symbol_table_destroy(table);
		table = NULL;
	}
	system_call(SYS_close, descriptor);
	*ret_may_succeed_later = !table && file.may_succeed_later;
	if (*ret_may_succeed_later)
		store_relaxed(&entry->failed_second, (uintptr_t) time(NULL));
	return table;
}

const struct symbol_table *module_symbols(const struct loaded_module *module,
					  char buffer[MODULE_PATH_SIZE], bool *is_provisional)
{
	struct file_entry *entry = find_or_add(file_key(module));
	const struct symbol_table *table = entry ? load_acquire(&entry->table) : &no_symbols;

	if (!table) {
		/*
		 * Never wait for another reader of this file, which may be the code that this
		 * signal handler interrupted.
		 */
		bool may_succeed_later;
		struct symbol_table *own = read_symbols(module, entry, buffer, &may_succeed_later);

		if (may_succeed_later) {
			*is_provisional = true;
			return NULL;
		}
		if (__atomic_compare_exchange_n(&entry->table, &table, own ? own : &no_symbols,
						false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
			__atomic_fetch_add(&memory_used, own ? own->mapped_size : 0,
					   __ATOMIC_RELAXED);
			return own;
		}
		if (own)
			symbol_table_destroy(own);
	}
	return table == &no_symbols ? NULL : table;
}
