#ifndef INPROC_PROVIDER_CALLBACKS_H
#define INPROC_PROVIDER_CALLBACKS_H

#include "inproc/provider/lttng_abi.h"

extern const struct ust_provider callstack_provider;

#endif
