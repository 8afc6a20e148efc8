/* SPDX-License-Identifier: MIT */
/* The modules that our hooks treat apart. They stay for the life of the process. */
#ifndef RECORDER_REBIND_KNOWN_MODULES_H
#define RECORDER_REBIND_KNOWN_MODULES_H

#include "common/base/compiler.h"
#include "recorder/rebind/dynamic_module.h"

/* One that is missing is all zeroes, so it holds no address and defines nothing. */
extern HIDDEN struct known_modules {
	struct dynamic_module program, loader, libc;
	struct dynamic_module threads; /* libpthread, which has a part of libc before glibc 2.34 */
	struct dynamic_module own, provider;
	struct dynamic_module ust, ust_common, ust_tracepoint;
} known_modules;

/* Call it again when lttng-ust has been loaded. */
void known_modules_find(void);

/* Whether it is lttng-ust, a part of it, the provider or one of our libraries of hooks. */
bool is_tracer_module(const struct dynamic_module *module);

/* Its calls of libc come to our hooks, unlike the same calls inside a later libc. */
static inline bool is_libpthread_code(const void *address)
{
	return dynamic_module_holds(&known_modules.threads, address);
}

/* Whether it is in lttng-ust, a part of it, or the provider. They may hold what an event needs. */
bool is_tracer_code(const void *address);

#endif
