/* SPDX-License-Identifier: MIT */
#include "tool/show/top/top_screen.h"

#include <curses.h>
#include <locale.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tool/base/util/message.h"
#include "tool/base/util/size.h"
#include "tool/show/formats/escape.h"
#include "tool/show/formats/report.h"

enum {
	HEADING_LINES = 4,
	CALLERS_IN_ROW = 8,
	KEY_ESCAPE = 27,
	ESCAPE_MILLISECONDS = 50,
};

static const struct {
	const char *heading, *label, *period;
	const char *key_label;
	char key; /* that sorts by the column */
	enum unit unit;
} top_columns[TOP_COLUMNS] = {
	[TOP_LIVE] = { "Live", "Live", "", "live", 'l', UNIT_BYTES },
	[TOP_GROWTH] = { "Growth/h", "growing", "/h", "growth", 'g', UNIT_BYTES },
	[TOP_RATE] = { "Alloc/s", "allocating", "/s", "alloc", 'a', UNIT_BYTES },
	[TOP_CPU] = { "CPU", "CPU", "", "CPU", 'c', UNIT_NANOSECONDS },
	[TOP_WAIT] = { "Wait", "waiting", "", "wait", 'b', UNIT_NANOSECONDS },
};

#define AMOUNT(amount, column) amount_for_reading(amount, top_columns[column].unit).text

static SCREEN *terminal;

bool top_screen_open(void)
{
	setlocale(LC_CTYPE, "");
	terminal = newterm(NULL, stdout, stdin);
	if (!terminal || !tigetstr("cup")) {
		top_screen_close();
		return message_failure(
			"top cannot draw on a terminal of the type '%s'. Set TERM to one such as xterm, or use '" TOOL_NAME
			" report --by live'.",
			plain_text(getenv("TERM") ?: ""));
	}
	cbreak();
	noecho();
	keypad(stdscr, true);
	set_escdelay(ESCAPE_MILLISECONDS);
	curs_set(0);
	return true;
}

void top_screen_close(void)
{
	if (!terminal)
		return;
	endwin();
	delscreen(terminal);
	terminal = NULL;
}

/* How much of the text fits a line. No character takes more columns than bytes. */
static size_t fitting_length(const char *text)
{
	size_t length = strnlen(text, COLS);

	while (length && (text[length] & 0xc0) == 0x80)
		length--;
	return length;
}

/* All text passes here, and is escaped. Takes it over. */
static void put_line(int line, attr_t attributes, char *text)
{
	char *plain = plain_text(text);

	if (line >= 0 && move(line, 0) == OK) {
		clrtoeol();
		addnstr(plain, (int) fitting_length(plain));
		mvchgat(line, 0, -1, attributes, 0, NULL);
	}
	free(plain);
	free(text);
}

static bool has_margin(const struct top_table *table, enum top_column column)
{
	return table->sample_interval && top_columns[column].unit == UNIT_BYTES;
}

/* The amounts of the columns from the first up to the end, with commas between them. */
static char *describe_amounts(const struct top_table *table, const struct top_row *row,
			      enum top_column first, enum top_column end)
{
	string_list parts = { 0 };
	char *text;

	for (enum top_column i = first; i < end; i++) {
		if (table->shows[i])
			vector_push(
				&parts,
				xformat("%s %s%s%s%s", top_columns[i].label,
					AMOUNT(row->amounts[i], i),
					has_margin(table, i) ? " +/- " : "",
					has_margin(table, i)
						? AMOUNT(error_of_variance(row->variances[i]), i)
						: "",
					top_columns[i].period));
	}
	if (row == &table->total && first == TOP_LIVE && table->rss)
		vector_push(&parts, xformat("RSS %s", BYTES(table->rss)));
	text = strings_join(&parts, ", ");
	strings_deinit(&parts);
	return text;
}

static void draw_amounts(const struct top_table *table, const struct top_row *row)
{
	put_line(1, A_BOLD, describe_amounts(table, row, TOP_LIVE, TOP_RATE));
	put_line(2, A_BOLD, describe_amounts(table, row, TOP_RATE, TOP_COLUMNS));
}

static void draw_title(const struct top_screen *screen)
{
	const struct top_table *table = screen->table;
	char *kind = table->sample_interval ? xformat("Estimates from samples of %s",
						      size_for_typing(table->sample_interval).text)
					    : xstrdup(table->shows[TOP_LIVE] ? "Every allocation"
									     : "No heap; events");

	if (screen->trouble)
		put_line(0, A_NORMAL, xformat("Waiting: %s", screen->trouble));
	else
		put_line(0, A_NORMAL,
			 xformat("%s over %s, %s", kind,
				 amount_for_reading(table->last_time - table->first_time,
						    UNIT_NANOSECONDS)
					 .text,
				 table->is_being_recorded ? "recording" : "to the trace's end"));
	free(kind);
}

static char *describe_callers(const struct top_screen *screen, uint32_t stack)
{
	const struct named_stacks *named = &screen->table->named;
	char *text;
	size_t length;
	FILE *out = memory_stream(&text, &length);

	if (named->folds_library)
		stack = report_call_site(named, stack);
	if (is_root(stack))
		fputs(text_of_root(stack, false), out);
	for (int i = 0; i < CALLERS_IN_ROW && !is_root(stack); i++) {
		fputs(i ? " < " : "", out);
		text_write_function(out, &screen->style, named_stacks_top(named, stack)->function);
		stack = call_tree_caller(&named->tree, stack);
	}
	fclose(out);
	return text;
}

static size_t lines_for_page(void)
{
	return MAX(LINES - HEADING_LINES - 1, 1);
}

static void place_cursor(struct top_screen *screen)
{
	const struct top_table *table = screen->table;

	for (size_t i = 0; screen->follows_stack && i < table->rows.count; i++) {
		if (table->rows.items[i].stack == screen->chosen_stack)
			screen->cursor = i;
	}
	screen->cursor = MIN(screen->cursor, (table->rows.count ?: 1) - 1);
	screen->first_row = MIN(screen->first_row, screen->cursor);
	if (screen->cursor >= screen->first_row + lines_for_page())
		screen->first_row = screen->cursor + 1 - lines_for_page();
}

static char *describe_headings(const struct top_screen *screen)
{
	char *text, heading[16];
	size_t length;
	FILE *out = memory_stream(&text, &length);

	for (enum top_column i = 0; i < TOP_COLUMNS; i++) {
		snprintf(heading, sizeof(heading), "%s%s", i == screen->order ? ">" : "",
			 top_columns[i].heading);
		if (screen->table->shows[i])
			fprintf(out, "%11s", heading);
	}
	if (has_margin(screen->table, screen->order))
		fprintf(out, "%11s", "+/-");
	fputs("  Stack", out);
	fclose(out);
	return text;
}

static char *describe_row(const struct top_screen *screen, const struct top_row *row)
{
	char *text, *callers = describe_callers(screen, row->stack);
	size_t length;
	FILE *out = memory_stream(&text, &length);

	for (enum top_column i = 0; i < TOP_COLUMNS; i++) {
		if (screen->table->shows[i])
			fprintf(out, "%11s", AMOUNT(row->amounts[i], i));
	}
	if (has_margin(screen->table, screen->order))
		fprintf(out, "%11s",
			AMOUNT(error_of_variance(row->variances[screen->order]), screen->order));
	fprintf(out, "  %s", callers);
	fclose(out);
	free(callers);
	return text;
}

static void draw_rows(struct top_screen *screen)
{
	const struct top_table *table = screen->table;

	place_cursor(screen);
	draw_amounts(table, &table->total);
	put_line(3, A_UNDERLINE, describe_headings(screen));
	for (size_t i = 0; i < lines_for_page() && screen->first_row + i < table->rows.count; i++)
		put_line(HEADING_LINES + (int) i,
			 screen->first_row + i == screen->cursor ? A_REVERSE : A_NORMAL,
			 describe_row(screen, &table->rows.items[screen->first_row + i]));
}

/* Folds long lines, and scrolls. Takes the lines over. */
static void draw_text(struct top_screen *screen, string_list lines)
{
	string_list folded = { 0 };

	vector_for_each(line, &lines) {
		char *plain = plain_text(*line);

		for (size_t done = 0, length; (length = fitting_length(plain + done));
		     done += length)
			vector_push(&folded, xstrndup(plain + done, length));
		free(plain);
	}
	screen->first_line =
		MIN(screen->first_line, folded.count - MIN(folded.count, lines_for_page()));
	for (size_t i = 0; i < lines_for_page() && screen->first_line + i < folded.count; i++)
		put_line(HEADING_LINES + (int) i, A_NORMAL,
			 xstrdup(folded.items[screen->first_line + i]));
	strings_deinit(&folded);
	strings_deinit(&lines);
}

static void draw_stack(struct top_screen *screen)
{
	const struct top_table *table = screen->table;
	struct top_row chosen = { 0 };
	uint32_t stack = screen->chosen_stack;
	string_list lines = { 0 };

	vector_for_each(row, &table->rows) {
		if (row->stack == stack)
			chosen = *row;
	}
	draw_amounts(table, &chosen);
	for (; !is_root(stack); stack = call_tree_caller(&table->named.tree, stack)) {
		char *text;
		size_t length;
		FILE *out = memory_stream(&text, &length);

		text_write_place(out, &screen->style, named_stacks_top(&table->named, stack));
		fclose(out);
		vector_push(&lines, text);
	}
	if (text_of_root(stack, lines.count))
		vector_push(&lines, xstrdup(text_of_root(stack, lines.count)));
	draw_text(screen, lines);
}

static void draw_warnings(struct top_screen *screen)
{
	string_list lines = { 0 };

	draw_amounts(screen->table, &screen->table->total);
	if (screen->trouble)
		vector_push(&lines, xformat("- %s", screen->trouble));
	vector_for_each(caveat, &screen->table->caveats)
		vector_push(&lines, xformat("- %s", caveat->message));
	draw_text(screen, lines);
}

/* That the recording goes on is no news here. */
static bool has_doubt(const struct top_table *table)
{
	vector_for_each(caveat, &table->caveats) {
		if (caveat->doubt && strcmp(caveat->code, "still-recording") != 0)
			return true;
	}
	return false;
}

static char *describe_keys(const struct top_table *table)
{
	string_list keys = { 0 };
	char *sorting, *text;

	for (enum top_column i = 0; i < TOP_COLUMNS; i++) {
		if (table->shows[i])
			vector_push(&keys,
				    xformat("%c %s", top_columns[i].key, top_columns[i].key_label));
	}
	sorting = strings_join(&keys, ", ");
	text = xformat("Sort: %s   Enter open   w warnings (%zu%s)   q quit", sorting,
		       table->caveats.count, has_doubt(table) ? ", unsure" : "");
	strings_deinit(&keys);
	free(sorting);
	return text;
}

void top_screen_draw(struct top_screen *screen)
{
	const struct top_table *table = screen->table;

	erase();
	/* If the chosen column was not recorded, the first one that was takes its place. */
	for (enum top_column i = 0; i < TOP_COLUMNS && !table->shows[screen->order]; i++)
		screen->order = table->shows[i] ? i : screen->order;
	top_table_sort(screen->table, screen->order);
	draw_title(screen);
	if (screen->page == PAGE_OF_WARNINGS)
		draw_warnings(screen);
	else if (screen->page == PAGE_OF_STACK)
		draw_stack(screen);
	else if (table->has_been_read)
		draw_rows(screen);
	put_line(LINES - 1, A_REVERSE,
		 screen->page == PAGE_OF_ROWS ? describe_keys(table)
					      : xstrdup("Enter back   Up, Down scroll   q quit"));
	refresh();
}

static void choose_row(struct top_screen *screen)
{
	screen->follows_stack = screen->cursor < screen->table->rows.count;
	if (screen->follows_stack)
		screen->chosen_stack = screen->table->rows.items[screen->cursor].stack;
}

static void step(struct top_screen *screen, long lines)
{
	size_t *place = screen->page == PAGE_OF_ROWS ? &screen->cursor : &screen->first_line;

	*place = MAX((long) *place + lines, 0);
	if (screen->page == PAGE_OF_ROWS) {
		screen->cursor = MIN(screen->cursor, (screen->table->rows.count ?: 1) - 1);
		choose_row(screen);
	}
}

static void turn_to(struct top_screen *screen, enum top_page page)
{
	if (page == PAGE_OF_STACK)
		choose_row(screen);
	if (page != PAGE_OF_STACK || screen->follows_stack)
		screen->page = page;
	screen->first_line = 0;
}

static void sort_by(struct top_screen *screen, enum top_column column)
{
	*screen = (struct top_screen){ .table = screen->table,
				       .style = screen->style,
				       .order = column,
				       .trouble = screen->trouble };
}

static bool has_hung_up(void)
{
	struct pollfd input = { STDIN_FILENO, 0, 0 };

	return poll(&input, 1, 0) > 0;
}

bool top_screen_take_key(struct top_screen *screen, int milliseconds)
{
	int key;

	timeout(milliseconds);
	key = getch();
	for (enum top_column i = 0; i < TOP_COLUMNS; i++) {
		if (key == top_columns[i].key && screen->table->shows[i])
			sort_by(screen, i);
	}
	switch (key) {
	case KEY_UP:
	case 'k':
		step(screen, -1);
		break;
	case KEY_DOWN:
	case 'j':
		step(screen, 1);
		break;
	case KEY_PPAGE:
	case KEY_NPAGE:
		step(screen, (key == KEY_PPAGE ? -1 : 1) * (long) lines_for_page());
		break;
	case '\n':
	case KEY_ENTER:
		turn_to(screen, screen->page == PAGE_OF_ROWS ? PAGE_OF_STACK : PAGE_OF_ROWS);
		break;
	case 'w':
		turn_to(screen, screen->page == PAGE_OF_WARNINGS ? PAGE_OF_ROWS : PAGE_OF_WARNINGS);
		break;
	case KEY_ESCAPE:
		turn_to(screen, PAGE_OF_ROWS);
		break;
	default:
		break;
	}
	return key != 'q' && !has_hung_up();
}
