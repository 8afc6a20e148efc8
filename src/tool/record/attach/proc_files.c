#include "tool/record/attach/proc_files.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tool/util/strings.h"

struct proc_text proc_path(pid_t pid, const char *name)
{
	struct proc_text path;

	snprintf(path.text, sizeof(path.text), "/proc/%d/%s", (int) pid, name);
	return path;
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
	mapping.is_executable = line[3] == 'x';
	for (int field = 0; field < 4; field++) {
		line += strspn(line, " ");
		line += strcspn(line, " \n");
	}
	line += strspn(line, " ");
	mapping.name = xformat("%.*s", (int) strcspn(line, "\n"), line);
	return mapping;
}

mapping_list proc_mappings(pid_t pid)
{
	FILE *file = fopen(proc_path(pid, "maps").text, "re");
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

void proc_mappings_deinit(mapping_list *mappings)
{
	vector_for_each(mapping, mappings)
		free(mapping->name);
	vector_deinit(mappings);
}

bool proc_has_mapped(pid_t pid, const char *text)
{
	mapping_list mappings = proc_mappings(pid);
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
