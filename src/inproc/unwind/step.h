/* The careful way from one frame to the next, for any rule. Private to the walker. */
#ifndef INPROC_UNWIND_STEP_H
#define INPROC_UNWIND_STEP_H

#include "inproc/unwind/readable.h"
#include "inproc/unwind/walk.h"

/* Adds the walker's frame to the walk and moves to its caller, or ends the walk. */
void walk_step(struct walk *walk, struct walker *walker, rule_t rule);

/* Whether an aligned word of the stack that the walker is on can be read. May probe. */
bool walker_can_read(struct walker *walker, const struct walk *walk, uintptr_t slot);

/* Starts over with what is known of the stack that holds the frame's sp. */
void walker_switch_stack(struct walker *walker);

/* Call on reaching a signal frame whose context is readable. */
void walker_trust_probed_pages(struct walker *walker, uintptr_t context);

#endif
