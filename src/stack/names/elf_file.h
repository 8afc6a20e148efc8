/* SPDX-License-Identifier: MIT */
/*
 * Reads an ELF file by its descriptor. It is never mapped, since a mapping raises SIGBUS once the
 * file is truncated. Any bytes are safe to read.
 */
#ifndef STACK_NAMES_ELF_FILE_H
#define STACK_NAMES_ELF_FILE_H

#include "stack/modules/loaded_module.h"

struct elf_file {
	long descriptor;
	uint64_t size;
	ElfW(Ehdr) header;
	bool may_succeed_later; /* something failed for a cause that may pass */
};

/* Whether a system call that gave this result may do better next time. */
bool is_passing_failure(long result);

/* False unless it is an ELF file of our own class. */
bool elf_file_init(struct elf_file *file, long descriptor);

/* False unless all of it was read. */
bool elf_file_read(struct elf_file *file, uint64_t offset, void *out, uint64_t size);

/*
 * Whether the module was loaded from this file or a copy of it: by build ID, or else by all of its
 * read-only contents. buffer is overwritten.
 */
bool elf_file_matches(struct elf_file *file, const struct loaded_module *module, char *buffer,
		      size_t buffer_size);

#endif
