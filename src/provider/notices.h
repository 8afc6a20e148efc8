/*
 * Tells the trace which modules the stacks' addresses are in. LTTng's own way to learn of a dlopen
 * changes how libraries are found, whereas we meet each module anyway when we walk through it.
 */
#ifndef PROVIDER_NOTICES_H
#define PROVIDER_NOTICES_H

#include "provider/capture.h"
#include "provider/lttng_abi.h"

/* Our notices come back to us if their channel has the context. Their ip is this one's address. */
extern const char notice_ip;

/* Describes the process and its permanent modules, once for a field. False if it should be retried.
 */
bool notices_introduce(const struct ust_field *field, struct scratch *path_buffer);

/* Describes the stack's other modules, unless that was done this second. */
void notices_describe(const struct stack *stack, struct scratch *path_buffer);

#endif
