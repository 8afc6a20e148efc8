/* SPDX-License-Identifier: MIT */
/* Lays a process's live blocks over its resident pages. */
#ifndef TOOL_ANALYSE_RESIDENT_RESIDENT_BLOCKS_H
#define TOOL_ANALYSE_RESIDENT_RESIDENT_BLOCKS_H

#include "tool/analyse/resident/resident_split.h"

/*
 * Counts the blocks and the live bytes in each page, and gives each site its live and its pinned
 * bytes. Every page that has a block is added to the split's parts.
 */
void split_blocks(struct process_split *split);

#endif
