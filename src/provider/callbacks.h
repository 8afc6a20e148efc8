/* SPDX-License-Identifier: MIT */
#ifndef PROVIDER_CALLBACKS_H
#define PROVIDER_CALLBACKS_H

#include "provider/lttng_abi.h"

extern const struct ust_provider callstack_provider;

#endif
