/* SPDX-License-Identifier: MIT */
/*
 * Branch Target Identification (BTI) on aarch64 lets an indirect branch land only at the start of a
 * function. It is a page protection flag, so our mprotect calls on code must preserve it.
 */
#ifndef RECORDER_REBIND_BRANCH_GUARD_H
#define RECORDER_REBIND_BRANCH_GUARD_H

#include "recorder/rebind/dynamic_module.h"

/* Returns PROT_BTI if the loader has mapped the module's code with that flag, and otherwise 0. */
long branch_guard_of(const struct dynamic_module *module);

#endif
