/* SPDX-License-Identifier: MIT */
/*
 * liblttng-ust-callstack-alloc.so is the name for sessions that use LTTng's libc wrapper. It only
 * brings in the preload library, which records each call once whether or not the wrapper is there.
 */
struct attach_order;
void lttng_ust_callstack_private_attach(struct attach_order *order);

/* A linker leaves out a library of which nothing is used. */
__attribute__((used)) static void (*const used)(struct attach_order *) =
	lttng_ust_callstack_private_attach;
