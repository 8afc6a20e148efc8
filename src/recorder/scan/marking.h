/* SPDX-License-Identifier: MIT */
/* Follows pointers through the live blocks, once no other thread runs. */
#ifndef RECORDER_SCAN_MARKING_H
#define RECORDER_SCAN_MARKING_H

#include <stdbool.h>
#include <stdint.h>

#include "protocol/events/scan_words.h"

/* Lists the blocks of the memory map. False if there is no memory. */
bool marking_begin(void);

void marking_add_pointer(uintptr_t pointer);

/* Whether the word at a place only seems to point to the block with these bounds. */
typedef bool root_filter(uintptr_t place, uintptr_t pointer, uintptr_t start, uintptr_t end);

/* The words of a range, but for those that lie in a block. */
void marking_add_roots(uintptr_t start, uintptr_t end, root_filter *is_false);

/* Marks whatever hangs from the roots. */
void marking_spread(void);

/* Calls back for each unmarked block as a SCAN_BLOCK, and then with each other word about it. */
typedef void lost_visitor(uintptr_t block, enum scan_word kind, uintptr_t address);
void marking_visit_lost(lost_visitor *visit);

#endif
