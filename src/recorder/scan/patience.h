/* SPDX-License-Identifier: MIT */
/* How threads wait for each other at the scan. Neither way is a cancellation point. */
#ifndef RECORDER_SCAN_PATIENCE_H
#define RECORDER_SCAN_PATIENCE_H

#include "common/system/system.h"

/* Each nap is twice the last. Returns false once they have added up to some three seconds. */
static inline bool nap_longer(int naps_before)
{
	long microseconds = 50L << naps_before;

	if (naps_before > 15)
		return false;
	system_call(SYS_ppoll, NULL, 0L,
		    (long[]){ microseconds / 1000000, microseconds % 1000000 * 1000 }, NULL, 0L);
	return true;
}

static inline _Noreturn void wait_for_ever(void)
{
	for (;;)
		system_call(SYS_ppoll, NULL, 0L, NULL, NULL, 0L);
}

#endif
