/* SPDX-License-Identifier: MIT */
/* Walks the fields of an event. */
#ifndef TOOL_READ_CTF_PAYLOAD_H
#define TOOL_READ_CTF_PAYLOAD_H

#include "tool/model/event.h"

/* The event's fields member is libbabeltrace2's event. */
field_walker fields_visit;

#endif
