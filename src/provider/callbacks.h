/* SPDX-License-Identifier: MIT */
/* The table of callbacks that load.c registers with lttng-ust as "$app.callstack". */
#ifndef PROVIDER_CALLBACKS_H
#define PROVIDER_CALLBACKS_H

#include "provider/lttng_abi.h"

extern const struct ust_provider callstack_provider;

#endif
