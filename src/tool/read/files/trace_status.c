/* SPDX-License-Identifier: MIT */
#include "tool/read/files/trace_status.h"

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

#define GAPS_STATUS_FILE ".incomplete"
#define UNFINISHED_STATUS_FILE ".unfinished"
#define CONTENTS_STATUS_FILE ".contents"
#define RETRIES_STATUS_FILE ".retried"
#define OUTLIVED_STATUS_FILE ".outlived"
#define REMARKS_STATUS_FILE ".remarks"
#define KIND_OF_MISSING_PROCESS "process"
#define KIND_OF_CRASH "crashed"

bool is_status_file(const char *name)
{
	return !fnmatch(".perf-+([0-9]).map", name, FNM_EXTMATCH) ||
	       !strcmp(name, GAPS_STATUS_FILE) || !strcmp(name, UNFINISHED_STATUS_FILE) ||
	       !strcmp(name, CONTENTS_STATUS_FILE) || !strcmp(name, RETRIES_STATUS_FILE) ||
	       !strcmp(name, OUTLIVED_STATUS_FILE) || !strcmp(name, REMARKS_STATUS_FILE);
}

static FILE *open_status_file(const char *top, const char *name, bool appends)
{
	char *path = xformat("%s/%s", top, name);
	int flags = appends ? O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW : O_RDONLY;
	int file = open(path, flags | O_NONBLOCK | O_CLOEXEC, TRACE_FILE_MODE);

	free(path);
	return file < 0 ? NULL : fdopen(file, appends ? "a" : "r");
}

static void create_status_file(const char *top, const char *name)
{
	FILE *file = open_status_file(top, name, true);

	if (file)
		fclose(file);
}

void trace_status_begin(const char *top)
{
	create_status_file(top, UNFINISHED_STATUS_FILE);
}

void trace_status_set_outlived(const char *top)
{
	create_status_file(top, OUTLIVED_STATUS_FILE);
}

static void add_line(const char *top, const char *name, const char *cause, const char *cure,
		     const char *kind)
{
	FILE *file = open_status_file(top, name, true);

	if (!file)
		return;
	/* A process chooses its own name. */
	for (; *cause; cause++)
		fputc(*cause == '\t' || *cause == '\n' ? '?' : *cause, file);
	fprintf(file, "\t%s%s%s\n", cure, *kind ? "\t" : "", kind);
	fclose(file);
}

void trace_status_add_gap(const char *top, const char *cause, const char *cure)
{
	add_line(top, GAPS_STATUS_FILE, cause, cure, "");
}

void trace_status_add_missing_process(const char *top, const char *cause, const char *cure)
{
	add_line(top, GAPS_STATUS_FILE, cause, cure, KIND_OF_MISSING_PROCESS);
}

void trace_status_add_remark(const char *top, const struct trace_remark *remark)
{
	add_line(top, REMARKS_STATUS_FILE, remark->cause, remark->advice,
		 remark->is_crash ? KIND_OF_CRASH : remark->code);
}

struct contents_listing {
	FILE *file;
	size_t top_length;
};

/* Readers do without an index, and an empty stream holds nothing to miss. */
static bool list_file(const char *path, const struct stat *status, void *context)
{
	const struct contents_listing *listing = context;
	const char *inside = path + listing->top_length + 1;

	if (S_ISREG(status->st_mode) && status->st_size && !is_status_file(inside) &&
	    !strstr(inside, "/index/"))
		fprintf(listing->file, "%" PRId64 " %s\n", (int64_t) status->st_size, inside);
	return true;
}

void trace_status_withdraw(const char *top)
{
	char *unfinished = xformat("%s/" UNFINISHED_STATUS_FILE, top);

	unlink(unfinished);
	free(unfinished);
}

void trace_status_finish(const char *top)
{
	struct contents_listing listing = { open_status_file(top, CONTENTS_STATUS_FILE, true),
					    strlen(top) };

	if (listing.file) {
		path_walk(top, list_file, &listing);
		if (!fclose(listing.file))
			trace_status_withdraw(top);
	}
}

static void read_lines(const char *top, const char *name, struct trace_health *health,
		       void (*read_line)(const char *top, char *line, struct trace_health *health))
{
	FILE *file = open_status_file(top, name, false);
	size_t capacity = 0;
	char *line = NULL;

	if (!file)
		return;
	while (getline(&line, &capacity, file) > 0) {
		line[strcspn(line, "\r\n")] = '\0';
		read_line(top, line, health);
	}
	free(line);
	fclose(file);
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

static bool has_status_file(const char *top, const char *name)
{
	char *path = xformat("%s/%s", top, name);
	struct stat status;
	bool has = !stat(path, &status) && S_ISREG(status.st_mode);

	free(path);
	return has;
}

/* record holds the directory's lock for as long as it lives. */
static bool is_locked(const char *top)
{
	int directory = open(top, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	bool is_held = directory >= 0 && flock(directory, LOCK_SH | LOCK_NB);

	if (directory >= 0)
		close(directory);
	return is_held;
}

bool trace_status_read(const char *top, struct trace_health *health)
{
	size_t gaps_before = health->gaps.count;

	read_lines(top, GAPS_STATUS_FILE, health, read_gap);
	if (health->gaps.count == gaps_before && has_status_file(top, GAPS_STATUS_FILE))
		trace_health_add_gap(health, "no reason was given", NULL);
	read_lines(top, REMARKS_STATUS_FILE, health, read_remark);
	read_lines(top, RETRIES_STATUS_FILE, health, read_retries);
	read_lines(top, CONTENTS_STATUS_FILE, health, check_listed_file);
	if (has_status_file(top, UNFINISHED_STATUS_FILE))
		*(is_locked(top) ? &health->is_being_recorded : &health->was_abandoned) = true;
	health->is_outlived |= has_status_file(top, OUTLIVED_STATUS_FILE);
	return has_status_file(top, CONTENTS_STATUS_FILE) &&
	       !has_status_file(top, OUTLIVED_STATUS_FILE);
}

bool trace_status_exist(const char *top)
{
	return has_status_file(top, CONTENTS_STATUS_FILE) ||
	       has_status_file(top, UNFINISHED_STATUS_FILE);
}
