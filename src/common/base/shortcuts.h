/* SPDX-License-Identifier: MIT */
/*
 * A shortcut is a cache or a fast path. No shortcut changes what is recorded, so any one can be
 * compiled out, for example with CPPFLAGS=-DWITHOUT=SHORTCUT_PREDICTIONS. Use that to find out
 * whether a shortcut causes a bug. "make bench-shortcuts" uses it to measure how much time each one
 * saves. doc/performance.md describes the shortcuts and has the results.
 */
#ifndef COMMON_BASE_SHORTCUTS_H
#define COMMON_BASE_SHORTCUTS_H

enum shortcut {
	SHORTCUT_NONE,
	SHORTCUT_RULE_CACHE,
	SHORTCUT_RULE_PREFETCH,
	SHORTCUT_FAST_LOOP,
	SHORTCUT_SHAPES,
	SHORTCUT_SUCCESSORS,
	SHORTCUT_PREDICTIONS,
	SHORTCUT_NOTES,
	SHORTCUT_MODULE_RECHECK,
	SHORTCUT_LOADER_COUNTS,
	SHORTCUT_SAME_MODULES,
	SHORTCUT_LAST_WALK,
	SHORTCUT_TEXT_REUSE,
	SHORTCUT_VECTOR_HEX,
};

#ifndef WITHOUT
#define WITHOUT SHORTCUT_NONE
#endif

#define USES(shortcut) ((shortcut) != (WITHOUT))

#endif
