/* SPDX-License-Identifier: MIT */
#include "tool/record/run/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "tool/base/util/clock.h"
#include "tool/base/util/size.h"

enum {
	WIDTH = 24,
	FIRST_MILLISECONDS = 500,
	PERIOD_MILLISECONDS = 250,
};

static int64_t next_time;
static bool is_shown;

/* Not from the background, nor while an editor or a prompt has taken the terminal over. */
static bool may_draw(void)
{
	const char *kind = getenv("TERM");
	pid_t owner = tcgetpgrp(STDERR_FILENO);
	struct termios mode;

	return !tcgetattr(STDERR_FILENO, &mode) && (mode.c_lflag & ICANON) &&
	       (owner < 0 || owner == getpgrp()) && !(kind && !strcmp(kind, "dumb"));
}

static void draw(const char *text)
{
	struct winsize window;
	int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) ? 0 : window.ws_col;

	/* Save the cursor, go to a column, write, and restore the cursor. */
	fprintf(stderr, "\0337\033[%dG%*s\0338", (columns > WIDTH ? columns : 80) - WIDTH, WIDTH,
		text);
	is_shown = *text;
}

void progress_show(const char *activity, uint64_t bytes)
{
	int64_t now = clock_milliseconds();
	char text[2 * WIDTH];

	if (!next_time)
		next_time = now + FIRST_MILLISECONDS;
	if (now < next_time)
		return;
	next_time = now + PERIOD_MILLISECONDS;
	snprintf(text, sizeof(text), "[%s %s]", activity, size_for_reading(bytes).text);
	if (may_draw())
		draw(text);
}

void progress_hide(void)
{
	if (is_shown && may_draw())
		draw("");
}
