/* Finds a thread that can call the loader and the allocator without meeting itself there. */
#ifndef TOOL_RECORD_ATTACH_SAFE_POINT_H
#define TOOL_RECORD_ATTACH_SAFE_POINT_H

#include "tool/record/attach/held_thread.h"

/* Looks at each thread once, at those that wait first. Returns whether it holds one. */
bool safe_point_find(const struct landmarks *landmarks, struct held_thread *ret);

#endif
