/* SPDX-License-Identifier: MIT */
/* What the kernel says of the process's mappings, and of which pages in them were ever used. */
#ifndef RECORDER_SCAN_MAPPINGS_H
#define RECORDER_SCAN_MAPPINGS_H

#include <stdbool.h>
#include <stdint.h>

struct kernel_mapping {
	uintptr_t start, end;
	bool is_readable, is_writable, is_shared;
	const char *name; /* empty for most anonymous ones */
};

typedef void range_visitor(uintptr_t start, uintptr_t end);

/* False without /proc, without descriptors, or if another thread keeps them open for a second. */
bool mappings_open(void);
void mappings_close(void);

/* False if the list could not be read to its end. */
bool mappings_visit(void (*visit)(const struct kernel_mapping *mapping));

/* The parts of the range that the process may have written to. In doubt, all of it. */
void mappings_visit_written(uintptr_t start, uintptr_t end, bool is_shared, range_visitor *visit);

/* Whether mappings_visit_written can tell. A process that has changed user may not ask. */
bool mappings_know_pages(void);

#endif
