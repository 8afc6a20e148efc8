/* The modules that the preload library treats apart. They stay for the life of the process. */
#ifndef INPROC_REBIND_KNOWN_MODULES_H
#define INPROC_REBIND_KNOWN_MODULES_H

#include "inproc/rebind/dynamic_module.h"

/* One that is missing is all zeroes, so it holds no address and defines nothing. */
extern struct known_modules {
	struct dynamic_module program, loader, libc;
	struct dynamic_module own, provider;
	struct dynamic_module ust, ust_common, ust_tracepoint;
} known_modules;

void known_modules_find(void);

/* Whether it is lttng-ust, a part of it, the provider or this library. */
bool is_tracer_module(const struct dynamic_module *module);

#endif
