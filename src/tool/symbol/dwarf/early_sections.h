/* SPDX-License-Identifier: MIT */
/*
 * A distribution's debug files are compressed, and unpacking the C library's alone takes longer
 * than reading a short trace. So a second thread unpacks a file's sections before they are needed.
 */
#ifndef TOOL_SYMBOL_DWARF_EARLY_SECTIONS_H
#define TOOL_SYMBOL_DWARF_EARLY_SECTIONS_H

#include <pthread.h>

#include "tool/symbol/dwarf/dwarf_sections.h"

/* All zeroes is one that has not been started. */
struct early_sections {
	bool is_started;
	pthread_t thread;
	struct dwarf_sections sections;
	const char *failure;
};

/* Nothing else may use the file until the sections have been taken, or given up by deinit. */
void early_sections_start(struct early_sections *early, Elf *elf);
void early_sections_deinit(struct early_sections *early);

/* This does what dwarf_sections_init would, whether or not it was started for the file. */
const char *early_sections_take(struct early_sections *early, Elf *elf, struct dwarf_sections *ret);

#endif
