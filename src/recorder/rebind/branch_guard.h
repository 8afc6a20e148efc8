/* SPDX-License-Identifier: MIT */
/* BTI on aarch64, by which an indirect branch may land only at the start of a function. */
#ifndef RECORDER_REBIND_BRANCH_GUARD_H
#define RECORDER_REBIND_BRANCH_GUARD_H

#include "recorder/rebind/dynamic_module.h"

/* PROT_BTI if the loader has given that to the module's code, and else 0. */
long branch_guard_of(const struct dynamic_module *module);

#endif
