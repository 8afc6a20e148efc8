/* SPDX-License-Identifier: MIT */
/*
 * The interface through which record --pid reads a running process's modules and stacks. The symbol
 * layer implements it.
 */
#ifndef TOOL_MODEL_PROCESS_READER_H
#define TOOL_MODEL_PROCESS_READER_H

#include <stdbool.h>
#include <stdint.h>

#include "tool/base/util/vector.h"

struct thread_registers {
	uint64_t instruction;
	unsigned count;
	uint64_t values[32]; /* in DWARF's order */
	/* The bits in which a return address on the stack may have a signature. */
	uint64_t signature_bits;
};

struct process_module {
	char *path;
	uintptr_t start, end;
	int file;      /* open for reading, or -1 */
	bool is_image; /* the file is only a copy of what the process has mapped */
};

typedef VECTOR(struct process_module) process_module_list;

/*
 * A reader needs no rights over the process, since it reads only the open files that it is given.
 */
struct process_reader {
	void *(*open)(const process_module_list *modules, int memory);
	/* The address of a global function that the module defines, or 0. */
	uintptr_t (*find_function)(void *handle, size_t module, const char *name);
	/*
	 * Reads the stack of a stopped thread, innermost frame first. Returns the number of frames,
	 * or 0 if the stack cannot be followed to its end.
	 */
	unsigned (*read_stack)(void *handle, const struct thread_registers *registers,
			       uintptr_t *frames, unsigned most);
};

#endif
