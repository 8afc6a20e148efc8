/* Walks the payload of an event. */
#ifndef TOOL_CTF_PAYLOAD_H
#define TOOL_CTF_PAYLOAD_H

#include "tool/model/event.h"

/* The event's fields member is libbabeltrace2's payload structure, or NULL. */
void fields_visit(const struct event *event, struct field_visitor *visitor);

#endif
