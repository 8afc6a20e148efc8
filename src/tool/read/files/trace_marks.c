/* SPDX-License-Identifier: MIT */
#include "tool/read/files/trace_marks.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/read/files/trace_files.h"

#define GAPS_MARK ".incomplete"
#define UNFINISHED_MARK ".unfinished"
#define CONTENTS_MARK ".contents"
#define RETRIES_MARK ".retried"
#define OUTLIVED_MARK ".outlived"
#define REMARKS_MARK ".remarks"
#define KIND_OF_MISSING_PROCESS "process"
#define KIND_OF_CRASH "crashed"

bool is_trace_mark(const char *name)
{
	return !fnmatch(".@(names|perf-+([0-9]).map)", name, FNM_EXTMATCH) ||
	       !strcmp(name, GAPS_MARK) || !strcmp(name, UNFINISHED_MARK) ||
	       !strcmp(name, CONTENTS_MARK) || !strcmp(name, RETRIES_MARK) ||
	       !strcmp(name, OUTLIVED_MARK) || !strcmp(name, REMARKS_MARK);
}

static FILE *open_mark(const char *top, const char *name, bool appends)
{
	char *path = xformat("%s/%s", top, name);
	int flags = appends ? O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW : O_RDONLY;
	int mark = open(path, flags | O_NONBLOCK | O_CLOEXEC, TRACE_FILE_MODE);

	free(path);
	return mark < 0 ? NULL : fdopen(mark, appends ? "a" : "r");
}

static void set_mark(const char *top, const char *name)
{
	FILE *mark = open_mark(top, name, true);

	if (mark)
		fclose(mark);
}

void trace_marks_begin(const char *top)
{
	set_mark(top, UNFINISHED_MARK);
}

void trace_marks_set_outlived(const char *top)
{
	set_mark(top, OUTLIVED_MARK);
}

static void add_line(const char *top, const char *name, const char *cause, const char *cure,
		     const char *kind)
{
	FILE *mark = open_mark(top, name, true);

	if (!mark)
		return;
	/* A process chooses its own name. */
	for (; *cause; cause++)
		fputc(*cause == '\t' || *cause == '\n' ? '?' : *cause, mark);
	fprintf(mark, "\t%s%s%s\n", cure, *kind ? "\t" : "", kind);
	fclose(mark);
}

void trace_marks_add_gap(const char *top, const char *cause, const char *cure)
{
	add_line(top, GAPS_MARK, cause, cure, "");
}

void trace_marks_add_missing_process(const char *top, const char *cause, const char *cure)
{
	add_line(top, GAPS_MARK, cause, cure, KIND_OF_MISSING_PROCESS);
}

void trace_marks_add_remark(const char *top, const struct trace_remark *remark)
{
	add_line(top, REMARKS_MARK, remark->cause, remark->advice,
		 remark->is_crash ? KIND_OF_CRASH : remark->code);
}

struct contents_listing {
	FILE *mark;
	size_t top_length;
};

/* Readers do without an index, and an empty stream holds nothing to miss. */
static bool list_file(const char *path, const struct stat *status, void *context)
{
	const struct contents_listing *listing = context;
	const char *inside = path + listing->top_length + 1;

	if (S_ISREG(status->st_mode) && status->st_size && !is_trace_mark(inside) &&
	    !strstr(inside, "/index/"))
		fprintf(listing->mark, "%" PRId64 " %s\n", (int64_t) status->st_size, inside);
	return true;
}

void trace_marks_finish(const char *top)
{
	struct contents_listing listing = { open_mark(top, CONTENTS_MARK, true), strlen(top) };
	char *unfinished = xformat("%s/" UNFINISHED_MARK, top);

	if (listing.mark) {
		path_walk(top, list_file, &listing);
		if (!fclose(listing.mark))
			unlink(unfinished);
	}
	free(unfinished);
}

static void read_lines(const char *top, const char *name, struct trace_health *health,
		       void (*read_line)(const char *top, char *line, struct trace_health *health))
{
	FILE *mark = open_mark(top, name, false);
	size_t capacity = 0;
	char *line = NULL;

	if (!mark)
		return;
	while (getline(&line, &capacity, mark) > 0) {
		line[strcspn(line, "\r\n")] = '\0';
		read_line(top, line, health);
	}
	free(line);
	fclose(mark);
}

static void read_gap(const char *top, char *line, struct trace_health *health)
{
	const char *cause = strsep(&line, "\t"), *cure = strsep(&line, "\t");

	(void) top;
	if (*cause && line && !strcmp(line, KIND_OF_MISSING_PROCESS))
		trace_health_add_missing_process(health, cause, cure);
	else if (*cause)
		trace_health_add_gap(health, cause, cure);
}

static void read_remark(const char *top, char *line, struct trace_health *health)
{
	const char *cause = strsep(&line, "\t"), *advice = strsep(&line, "\t");

	(void) top;
	if (!*cause || !line)
		return;
	if (!strcmp(line, REMARK_CODE_SIGNAL) || !strcmp(line, KIND_OF_CRASH))
		trace_health_add_death(health, cause, advice, !strcmp(line, KIND_OF_CRASH));
	else
		trace_health_add_remark(health, REMARK_CODE_LIMIT, cause, advice);
}

static void read_retries(const char *top, char *line, struct trace_health *health)
{
	(void) top;
	health->retried_events += strtoull(line, NULL, 10);
}

static void check_listed_file(const char *top, char *line, struct trace_health *health)
{
	const char *size = strsep(&line, " ");
	char *path = xformat("%s/%s", top, line ?: "");
	struct stat status;

	if (line &&
	    (stat(path, &status) ? errno != EACCES : status.st_size < strtoll(size, NULL, 10)))
		strings_add_unique(&health->missing_files, "%s", path);
	free(path);
}

static bool has_mark(const char *top, const char *name)
{
	char *path = xformat("%s/%s", top, name);
	struct stat status;
	bool has = !stat(path, &status) && S_ISREG(status.st_mode);

	free(path);
	return has;
}

/* record holds the folder's lock for as long as it lives. */
static bool is_locked(const char *top)
{
	int folder = open(top, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	bool is_held = folder >= 0 && flock(folder, LOCK_SH | LOCK_NB);

	if (folder >= 0)
		close(folder);
	return is_held;
}

bool trace_marks_read(const char *top, struct trace_health *health)
{
	size_t gaps_before = health->gaps.count;

	read_lines(top, GAPS_MARK, health, read_gap);
	if (health->gaps.count == gaps_before && has_mark(top, GAPS_MARK))
		trace_health_add_gap(health, "no reason was given", NULL);
	read_lines(top, REMARKS_MARK, health, read_remark);
	read_lines(top, RETRIES_MARK, health, read_retries);
	read_lines(top, CONTENTS_MARK, health, check_listed_file);
	if (has_mark(top, UNFINISHED_MARK))
		*(is_locked(top) ? &health->is_being_recorded : &health->was_abandoned) = true;
	health->is_outlived |= has_mark(top, OUTLIVED_MARK);
	return has_mark(top, CONTENTS_MARK) && !has_mark(top, OUTLIVED_MARK);
}

bool trace_marks_exist(const char *top)
{
	return has_mark(top, CONTENTS_MARK) || has_mark(top, UNFINISHED_MARK);
}
