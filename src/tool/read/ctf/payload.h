/* SPDX-License-Identifier: MIT */
/* Visits the fields of an event that libbabeltrace2 has decoded. */
#ifndef TOOL_READ_CTF_PAYLOAD_H
#define TOOL_READ_CTF_PAYLOAD_H

#include "tool/model/event.h"

/* The event's member "fields" must point to a bt_event. */
field_walker fields_visit;

#endif
