/* SPDX-License-Identifier: MIT */
/* Sizes as people type and read them. K, M and G are powers of 1024. */
#ifndef TOOL_BASE_UTIL_SIZE_H
#define TOOL_BASE_UTIL_SIZE_H

#include <stdbool.h>
#include <stdint.h>

#define KIBIBYTE UINT64_C(1024)
#define MEBIBYTE (1024 * KIBIBYTE)

struct size_text {
	char text[24];
};

/* Takes "4096", "64k", "1.5G", "8MB" or "8MiB". Zero is not a size. */
bool size_parse(const char *text, uint64_t *ret);

/* "1.5 MiB". The text lasts until the end of the calling statement. */
struct size_text size_for_reading(uint64_t bytes);
/* "1.50 ms". */
struct size_text duration_for_reading(int64_t nanoseconds);
/* "1536K": exact, and as size_parse takes it. */
struct size_text size_for_typing(uint64_t bytes);

#endif
