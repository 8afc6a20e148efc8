/* SPDX-License-Identifier: MIT */
#include "tool/base/util/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "tool/base/util/clock.h"
#include "tool/base/util/memory.h"
#include "tool/base/util/message.h"

enum {
	WIDTH = 24,
	FIRST_MILLISECONDS = 500,
	PERIOD_MILLISECONDS = 250,
};

static int64_t next_time;
static bool is_shown;
static enum progress_place shown_place;

/* Not from the background, nor while an editor or a prompt has taken the terminal over. */
static bool may_draw(void)
{
	const char *kind = getenv("TERM");
	pid_t owner = tcgetpgrp(STDERR_FILENO);
	struct termios mode;

	return !tcgetattr(STDERR_FILENO, &mode) && (mode.c_lflag & ICANON) &&
	       (owner < 0 || owner == getpgrp()) && !(kind && !strcmp(kind, "dumb"));
}

static void draw_at_right_edge(const char *text)
{
	struct winsize window;
	int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) ? 0 : window.ws_col;

	/* Save the cursor, go to a column, write, and restore the cursor. */
	fprintf(stderr, "\0337\033[%dG%*s\0338", (columns > WIDTH ? columns : 80) - WIDTH, WIDTH,
		text);
}

void progress_show(enum progress_place place, const char *format, ...)
{
	const int64_t now = clock_milliseconds();
	char *text, bracketed[2 * WIDTH];
	va_list arguments;

	if (!next_time)
		next_time = now + FIRST_MILLISECONDS;
	if (now < next_time)
		return;
	next_time = now + PERIOD_MILLISECONDS;
	if (!may_draw())
		return;
	va_start(arguments, format);
	text = xvformat(format, arguments);
	va_end(arguments);
	snprintf(bracketed, sizeof(bracketed), "[%s]", text);
	if (place == PROGRESS_AT_RIGHT_EDGE)
		draw_at_right_edge(bracketed);
	else
		fprintf(stderr, "\r" TOOL_NAME ": %s", text);
	free(text);
	is_shown = true;
	shown_place = place;
}

void progress_hide(void)
{
	if (!is_shown || !may_draw())
		return;
	if (shown_place == PROGRESS_AT_RIGHT_EDGE)
		draw_at_right_edge("");
	else
		fputs("\r\033[K", stderr);
	is_shown = false;
}
