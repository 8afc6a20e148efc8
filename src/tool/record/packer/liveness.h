/* SPDX-License-Identifier: MIT */
/*
 * Whether a writer has died. One in another pid namespace cannot be checked, and counts as alive.
 */
#ifndef TOOL_RECORD_PACKER_LIVENESS_H
#define TOOL_RECORD_PACKER_LIVENESS_H

#include "protocol/events/packed_format.h"

bool process_is_in_our_namespace(const struct packed_thread *thread);
bool thread_has_died(const struct packed_thread *thread);
bool process_has_died(const struct packed_thread *any_thread);

#endif
