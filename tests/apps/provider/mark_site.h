/*
 * On 32-bit ARM, distributions build lttng-ust without unwind tables, so libgcc cannot get from a
 * provider to the program. There MARK leaves its registers on the stack, for the oracle to start
 * from.
 */
#ifndef TESTS_MARK_SITE_H
#define TESTS_MARK_SITE_H

#include <stdint.h>

#define MARK_SITE_SEAL(site) ((uintptr_t) (site) ^ 0x5173ca11)

struct mark_site {
	uintptr_t registers[9]; /* r4 to r11, and sp */
	volatile uintptr_t seal;
};

#ifdef __arm__
#define AT_MARK_SITE(statement) \
	do { \
		struct mark_site site_; \
\
		__asm__ volatile("mov ip, sp; stm %0, {r4-r11, ip}" \
				 : \
				 : "r"(&site_) \
				 : "ip", "memory"); \
		site_.seal = MARK_SITE_SEAL(&site_); \
		statement; \
		site_.seal = 0; \
	} while (0)
#else
#define AT_MARK_SITE(statement) statement
#endif

#endif
