/* SPDX-License-Identifier: MIT */
/*
 * LTTng names a process's trace directory after its name, its pid and the time in seconds. After an
 * exec all three can be the same, and the new program's files would replace the old program's. So
 * in that case the new program registers under a temporary name, such as "python3~1".
 */
#ifndef RECORDER_UST_LTTNG_NAME_H
#define RECORDER_UST_LTTNG_NAME_H

/* Start lttng-ust between these two calls, on the same thread. */
void lttng_name_override(void);
void lttng_name_restore(void);

#endif
