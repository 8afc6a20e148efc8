/* SPDX-License-Identifier: MIT */
/* Two ways for threads to wait during the scan. Neither is a cancellation point. */
#ifndef RECORDER_SCAN_PATIENCE_H
#define RECORDER_SCAN_PATIENCE_H

#include "common/system/system.h"

/*
 * Sleeps twice as long on each call. Returns false once the sleeps add up to about three seconds.
 */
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
