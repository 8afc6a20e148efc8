/* SPDX-License-Identifier: MIT */
/*
 * A distribution's debug files are compressed, and decompressing libc's alone takes longer than
 * reading a short trace. So a second thread decompresses a file's sections before they are needed.
 */
#ifndef TOOL_SYMBOL_DWARF_EARLY_SECTIONS_H
#define TOOL_SYMBOL_DWARF_EARLY_SECTIONS_H

#include <pthread.h>

#include "tool/symbol/dwarf/dwarf_sections.h"

/* A zeroed struct has not been started. */
struct early_sections {
	bool is_started;
	pthread_t thread;
	struct dwarf_sections sections;
	const char *failure;
};

/* Nothing else may use the file until the sections have been taken, or given up by deinit. */
void early_sections_start(struct early_sections *early, Elf *elf);
void early_sections_deinit(struct early_sections *early);

/* Gives the result of dwarf_sections_init, whether or not a thread was started for it. */
const char *early_sections_take(struct early_sections *early, Elf *elf, struct dwarf_sections *ret);

#endif
