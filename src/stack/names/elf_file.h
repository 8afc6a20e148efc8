/* SPDX-License-Identifier: MIT */
/*
 * Reads an ELF file through a file descriptor. The file is never mapped, because a mapping raises
 * SIGBUS if the file is truncated. This reader is safe on malformed files.
 */
#ifndef STACK_NAMES_ELF_FILE_H
#define STACK_NAMES_ELF_FILE_H

#include "stack/modules/loaded_module.h"

struct elf_file {
	long descriptor;
	uint64_t size;
	ElfW(Ehdr) header;
	bool may_succeed_later; /* an operation failed with an error that may be temporary */
};

/* Whether a result of system_call is an error that may be temporary, such as EMFILE. */
bool is_passing_failure(long result);

/* Returns false unless the file is an ELF file of this process's class (32-bit or 64-bit). */
bool elf_file_init(struct elf_file *file, long descriptor);

/* Returns false unless all size bytes were read. */
bool elf_file_read(struct elf_file *file, uint64_t offset, void *out, uint64_t size);

/*
 * Whether the module was loaded from this file, or from a copy of it. This compares the program
 * headers and the build ID or, without a build ID, all the read-only segments. buffer is
 * overwritten.
 */
bool elf_file_matches(struct elf_file *file, const struct loaded_module *module, char *buffer,
		      size_t buffer_size);

#endif
