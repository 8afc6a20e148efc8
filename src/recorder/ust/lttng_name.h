/* SPDX-License-Identifier: MIT */
/*
 * LTTng names a process's directory by its name, its pid and the second. After an exec all three
 * can be the same, and the new program's files would replace the old one's. So the second of the
 * two registers under another name, such as "python3~1".
 */
#ifndef RECORDER_UST_LTTNG_NAME_H
#define RECORDER_UST_LTTNG_NAME_H

/* lttng-ust starts between these two, on the same thread. */
void lttng_name_override(void);
void lttng_name_restore(void);

#endif
