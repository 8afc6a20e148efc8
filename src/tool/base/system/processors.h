/* SPDX-License-Identifier: MIT */
/* The number of CPUs, as LTTng counts them. */
#ifndef TOOL_BASE_SYSTEM_PROCESSORS_H
#define TOOL_BASE_SYSTEM_PROCESSORS_H

/*
 * How many CPUs LTTng makes buffers for: all that could ever be plugged in. A virtual machine with
 * two may have 128. What glibc counts depends on its version.
 */
long possible_cpu_count(void);

#endif
