/* SPDX-License-Identifier: MIT */
/* The flags of lttng_ust_callstack_time:account, as doc/trace-format.md describes them. */
#ifndef PROTOCOL_EVENTS_WAIT_ACCOUNT_H
#define PROTOCOL_EVENTS_WAIT_ACCOUNT_H

enum account_flag {
	/* The time asleep is that of the thread's open wait. Otherwise no hook has seen it. */
	ACCOUNT_IS_OF_WAIT = 1 << 0,
	ACCOUNT_IS_LAST = 1 << 1,
	/* From the packer: the process lived until now, and has not told of its own end. */
	ACCOUNT_IS_SIGN_OF_LIFE = 1 << 2,
};

#endif
