/* SPDX-License-Identifier: MIT */
/* Reads the process's mappings from /proc/PID/maps, and which pages were used from pagemap. */
#ifndef RECORDER_SCAN_MAPPINGS_H
#define RECORDER_SCAN_MAPPINGS_H

#include <stdbool.h>
#include <stdint.h>

struct kernel_mapping {
	uintptr_t start, end;
	bool is_readable, is_writable, is_shared;
	const char *name; /* empty for most anonymous mappings */
};

typedef void range_visitor(uintptr_t start, uintptr_t end);

/*
 * Opens both files, for one thread at a time. Returns false without /proc, without free file
 * descriptors, or if another thread keeps the files open for a second.
 */
bool mappings_open(void);
void mappings_close(void);

/* Returns false if the list could not be read to its end. */
bool mappings_visit(void (*visit)(const struct kernel_mapping *mapping));

/* Visits the parts of the range that the process may have written to, or all of it if unsure. */
void mappings_visit_written(uintptr_t start, uintptr_t end, bool is_shared, range_visitor *visit);

/* Whether pagemap could be opened. A process that has changed its user may not open it. */
bool mappings_know_pages(void);

#endif
