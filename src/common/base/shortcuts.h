/* SPDX-License-Identifier: MIT */
/*
 * The caches and fast paths. None changes what a stack is recorded as, so each can be left out of a
 * build, as in CPPFLAGS=-DWITHOUT=SHORTCUT_PREDICTIONS. That tells what it buys (make
 * bench-shortcuts), and whether it is at fault.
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
