/* SPDX-License-Identifier: MIT */
/*
 * The helper that opens /proc/PID/smaps and /proc/PID/pagemap for the packer, under --resident.
 * When root records, the packer runs as a spare user, who may not open them. The helper keeps
 * record's rights, and leaves the reading of both files to the packer. packer_protocol.h has the
 * messages.
 */
#ifndef TOOL_RECORD_RUN_PAGE_OPENER_H
#define TOOL_RECORD_RUN_PAGE_OPENER_H

#include <stdbool.h>

/*
 * Forks the helper, which answers only for processes that have mapped a pool of this name. The
 * caller's end of the socket gets the given number, and stays open across exec. The helper ends
 * when that is closed.
 */
bool page_opener_start(const char *pool_name, int descriptor);

#endif
