/* SPDX-License-Identifier: MIT */
/*
 * Temporary copies of a trace that libbabeltrace2 would refuse or not survive. It refuses a whole
 * trace for one stream that is cut or has no class. Version 2.0 loops for ever on metadata that is
 * cut inside a packet, and aborts on a channel that has one of our contexts and no event.
 */
#ifndef TOOL_READ_CTF_REPAIR_H
#define TOOL_READ_CTF_REPAIR_H

#include "tool/read/decode/trace_groups.h"

/* Whether the library may not even be shown the trace as it is. */
bool repair_is_needed(const struct trace_group *group);

/* Adds a copy for each directory, and the paths of the stream files that were not sound. */
bool repair_copy(const struct trace_group *group, string_list *copies, string_list *damaged_files);

/* Also deinits the list. */
void repair_remove(string_list *copies);

#endif
