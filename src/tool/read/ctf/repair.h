/* SPDX-License-Identifier: MIT */
/*
 * Makes repaired, temporary copies of a trace that libbabeltrace2 would refuse or crash on. The
 * library refuses a whole trace for one stream that is cut or has no class. Version 2.0 loops for
 * ever on metadata that is cut inside a packet, and aborts on a channel that has one of our
 * contexts and no event.
 */
#ifndef TOOL_READ_CTF_REPAIR_H
#define TOOL_READ_CTF_REPAIR_H

#include "tool/read/decode/trace_groups.h"

/*
 * Whether the library would hang or abort on the trace, so that it must not even try the original.
 */
bool repair_is_needed(const struct trace_group *group);

/* Copies each directory, and adds the copies' paths and the damaged files' paths to the lists. */
bool repair_copy(const struct trace_group *group, string_list *copies, string_list *damaged_files);

/* Deletes the copies, and deinits the list. */
void repair_remove(string_list *copies);

#endif
