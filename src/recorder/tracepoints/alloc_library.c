/* SPDX-License-Identifier: MIT */
/*
 * liblttng-ust-callstack-alloc.so is the library to preload in sessions that use LTTng's libc
 * wrapper. It only loads the preload library, which records each call once, with or without the
 * wrapper.
 */
struct attach_order;
void lttng_ust_callstack_private_attach(struct attach_order *order);

/* Without a reference, the linker would drop the dependency on the preload library. */
__attribute__((used)) static void (*const used)(struct attach_order *) =
	lttng_ust_callstack_private_attach;
