/* SPDX-License-Identifier: MIT */
/*
 * The mark phase of the scan, as in a conservative garbage collector. It follows every word that
 * looks like a pointer, from the roots through the live blocks. The blocks that stay unmarked are
 * lost. No other thread may be running.
 */
#ifndef RECORDER_SCAN_MARKING_H
#define RECORDER_SCAN_MARKING_H

#include <stdbool.h>
#include <stdint.h>

#include "protocol/events/scan_words.h"

/* Builds a list of the blocks in the memory map. Returns false if there is no memory for it. */
bool marking_begin(void);

void marking_add_pointer(uintptr_t pointer);

/* Returns true if the word at place only looks like a pointer to the block from start to end. */
typedef bool root_filter(uintptr_t place, uintptr_t pointer, uintptr_t start, uintptr_t end);

/* Treats each word of the range as a root, except for the words that lie inside a block. */
void marking_add_roots(uintptr_t start, uintptr_t end, root_filter *is_false);

/* Marks every block that is reachable from the roots. */
void marking_spread(void);

/*
 * marking_visit_lost calls this for each unmarked block: first with SCAN_BLOCK, and then once for
 * each further word that describes the block (see scan_words.h).
 */
typedef void lost_visitor(uintptr_t block, enum scan_word kind, uintptr_t address);
void marking_visit_lost(lost_visitor *visit);

#endif
