/* Goes through every field of a payload, for those few who show it whole. */
#ifndef TOOL_DECODE_PAYLOAD_WALK_H
#define TOOL_DECODE_PAYLOAD_WALK_H

#include "tool/model/event.h"

/* The event's fields are the struct decoding that has just decoded it, and so checked its bounds.
 */
void payload_walk(const struct event *event, struct field_visitor *visitor);

#endif
