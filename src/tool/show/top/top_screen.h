/* SPDX-License-Identifier: MIT */
/* top's terminal: the list of stacks, one opened stack, or the warnings. */
#ifndef TOOL_SHOW_TOP_TOP_SCREEN_H
#define TOOL_SHOW_TOP_TOP_SCREEN_H

#include "tool/show/formats/text.h"
#include "tool/show/top/top_table.h"

enum top_page {
	PAGE_OF_ROWS,
	PAGE_OF_STACK,
	PAGE_OF_WARNINGS,
};

/* Set the first three members, and zero the rest. */
struct top_screen {
	struct top_table *table;
	struct text_style style;
	enum top_column order;
	const char *trouble; /* why the table is stale, or NULL */
	enum top_page page;
	size_t cursor, first_row, first_line;
	bool follows_stack; /* a cursor that was moved stays on its stack when rows move */
	uint32_t chosen_stack;
};

/* Prints an error and returns false if the terminal cannot be drawn on. */
bool top_screen_open(void);
void top_screen_close(void);

void top_screen_draw(struct top_screen *screen);

/* Waits that long for a key, and acts on the key. Returns false if it is time to quit. */
bool top_screen_take_key(struct top_screen *screen, int milliseconds);

#endif
