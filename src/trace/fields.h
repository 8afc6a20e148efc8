/* Walks the payload of an event. */
#ifndef TRACE_FIELDS_H
#define TRACE_FIELDS_H

#include "model/event.h"

/* The event's fields member is libbabeltrace2's payload structure, or NULL. */
void fields_visit(const struct event *event, struct field_visitor *visitor);

#endif
