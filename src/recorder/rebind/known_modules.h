/* SPDX-License-Identifier: MIT */
/* The modules that our hooks treat specially, such as libc. None of them is ever unloaded. */
#ifndef RECORDER_REBIND_KNOWN_MODULES_H
#define RECORDER_REBIND_KNOWN_MODULES_H

#include "common/base/compiler.h"
#include "recorder/rebind/dynamic_module.h"

/* A module that is not loaded is all zeroes, so it contains no address and defines nothing. */
extern HIDDEN struct known_modules {
	struct dynamic_module program, loader, libc;
	struct dynamic_module threads; /* libpthread, which has part of libc before glibc 2.34 */
	struct dynamic_module own, provider;
	struct dynamic_module ust, ust_common, ust_tracepoint;
} known_modules;

/* Fills in known_modules. Call it again after lttng-ust has been loaded. */
void known_modules_find(void);

/* Whether the module is one of lttng-ust's libraries, the provider or one of our hook libraries. */
bool is_tracer_module(const struct dynamic_module *module);

/*
 * Before glibc 2.34, libpthread's own calls of libc reach our hooks. In later versions the same
 * calls are internal to libc, and do not.
 */
static inline bool is_libpthread_code(const void *address)
{
	return dynamic_module_holds(&known_modules.threads, address);
}

/*
 * Whether the address is in one of lttng-ust's libraries or in the provider. Such code may hold a
 * lock that an event needs.
 */
bool is_tracer_code(const void *address);

#endif
