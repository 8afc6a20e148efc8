/* SPDX-License-Identifier: MIT */
#include "tool/base/system/proc_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tool/base/system/process_stat.h"
#include "tool/base/util/strings.h"

static struct proc_text plain_path(pid_t id, const char *name)
{
	struct proc_text path;

	snprintf(path.text, sizeof(path.text), "/proc/%d/%s", (int) id, name);
	return path;
}

thread_list proc_threads(pid_t pid)
{
	DIR *listing = opendir(plain_path(pid, "task").text);
	thread_list threads = { 0 };

	for (const struct dirent *entry; listing && (entry = readdir(listing));) {
		if (*entry->d_name != '.')
			vector_push(&threads, (pid_t) strtol(entry->d_name, NULL, 10));
	}
	if (listing)
		closedir(listing);
	return threads;
}

struct proc_text proc_path(pid_t pid, const char *name)
{
	struct running_process process;

	if (process_read(pid, &process) && !process.has_main_thread) {
		thread_list threads = proc_threads(pid);

		/* The oldest remaining thread is the least likely to exit. */
		pid = threads.count > 1 ? threads.items[1] : pid;
		vector_deinit(&threads);
	}
	return plain_path(pid, name);
}

/* With hidepid, /proc may hide a process that is running. */
bool proc_has_ended(pid_t pid)
{
	struct running_process process;

	return process_read(pid, &process) ? process.is_ending
					   : pid <= 0 || (kill(pid, 0) && errno == ESRCH);
}

struct proc_text proc_line(const char *path, const char *beginning)
{
	FILE *file = fopen(path, "re");
	struct proc_text line, found = { "" };

	while (file && fgets(line.text, sizeof(line.text), file)) {
		const char *rest = line.text + strlen(beginning);

		if (string_starts_with(line.text, beginning)) {
			rest += strspn(rest, " \t");
			snprintf(found.text, sizeof(found.text), "%.*s", (int) strcspn(rest, "\n"),
				 rest);
			break;
		}
	}
	if (file)
		fclose(file);
	return found;
}

struct proc_text proc_status(pid_t pid, const char *name)
{
	return proc_line(proc_path(pid, "status").text, name);
}

/* The line has the real id, the effective one and the saved one. */
static unsigned lasting_id(pid_t pid, const char *name)
{
	struct proc_text line = proc_status(pid, name);
	char *rest = line.text;
	unsigned long id = UINT_MAX;

	for (int i = 0; i < 3 && id && *rest; i++)
		id = strtoul(rest, &rest, 10);
	return id;
}

struct identity proc_identity(pid_t pid)
{
	return (struct identity){ lasting_id(pid, "Uid:"), lasting_id(pid, "Gid:") };
}

char *proc_variable(pid_t pid, const char *name)
{
	FILE *file = fopen(proc_path(pid, "environ").text, "re");
	char *setting = NULL, *value = NULL;
	size_t capacity = 0;

	while (file && !value && getdelim(&setting, &capacity, '\0', file) > 0) {
		if (string_starts_with(setting, name) && setting[strlen(name)] == '=')
			value = xstrdup(setting + strlen(name) + 1);
	}
	if (file)
		fclose(file);
	free(setting);
	return value;
}

/* A line is START-END RIGHTS OFFSET DEVICE INODE NAME. */
static struct proc_mapping parse_mapping(char *line)
{
	struct proc_mapping mapping = { .start = strtoull(line, &line, 16) };

	mapping.end = strtoull(line + 1, &line, 16);
	mapping.is_readable = line[1] == 'r';
	mapping.is_executable = line[3] == 'x';
	mapping.offset = strtoull(line + strlen(" rwxp"), &line, 16);
	mapping.device = strtoull(line, &line, 16) << 32;
	mapping.device |= strtoull(line + 1, &line, 16);
	mapping.inode = strtoull(line, &line, 10);
	line += strspn(line, " ");
	mapping.name = xformat("%.*s", (int) strcspn(line, "\n"), line);
	return mapping;
}

/* Closes the file, which may be NULL. */
static mapping_list read_mappings(FILE *file)
{
	mapping_list mappings = { 0 };
	size_t capacity = 0;
	char *line = NULL;

	while (file && getline(&line, &capacity, file) > 0)
		vector_push(&mappings, parse_mapping(line));
	if (file)
		fclose(file);
	free(line);
	return mappings;
}

mapping_list proc_mappings(pid_t pid)
{
	return read_mappings(fopen(proc_path(pid, "maps").text, "re"));
}

void proc_mappings_deinit(mapping_list *mappings)
{
	vector_for_each(mapping, mappings)
		free(mapping->name);
	vector_deinit(mappings);
}

bool proc_has_mapped(pid_t pid, const char *text)
{
	return proc_maps_hold(open(proc_path(pid, "maps").text, O_RDONLY | O_CLOEXEC), text);
}

bool proc_maps_hold(int maps, const char *text)
{
	mapping_list mappings = read_mappings(maps < 0 ? NULL : fdopen(maps, "r"));
	bool has = false;

	vector_for_each(mapping, &mappings)
		has |= strstr(mapping->name, text) != NULL;
	proc_mappings_deinit(&mappings);
	return has;
}

bool proc_read_memory(pid_t pid, uintptr_t address, void *bytes, size_t size)
{
	int file = open(proc_path(pid, "mem").text, O_RDONLY | O_CLOEXEC);
	bool is_done = file >= 0 && pread(file, bytes, size, (off_t) address) == (ssize_t) size;

	if (file >= 0)
		close(file);
	return is_done;
}

bool proc_write_memory(pid_t pid, uintptr_t address, const void *bytes, size_t size)
{
	int file = open(proc_path(pid, "mem").text, O_WRONLY | O_CLOEXEC);
	bool is_done = file >= 0 && pwrite(file, bytes, size, (off_t) address) == (ssize_t) size;

	if (file >= 0)
		close(file);
	return is_done;
}
