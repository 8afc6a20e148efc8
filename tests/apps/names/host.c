/*
 * Loads and calls plugin.c as it is told. Commands come on stdin, each ended by a zero byte, and
 * each is answered by a line.
 */
#include <assert.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mark.h"

static void *plugin;
static int spare_descriptor;
static void (*enter)(void (*callback)(void), int depth);

static void fire(void)
{
	MARK("called", 0);
}

__attribute__((noinline)) static void call(const char *depth)
{
	enter(fire, atoi(depth));
	__asm__ volatile("");
}

static void handle(int number)
{
	(void) number;
	enter(fire, 1);
	__asm__ volatile("");
}

static int compare(const void *a, const void *b)
{
	raise(SIGUSR1);
	return *(const char *) a - *(const char *) b;
}

/* Through libc, whose own functions have no symbols, and through a signal. */
static void call_from_afar(const char *unused)
{
	char letters[] = "ba";

	(void) unused;
	qsort(letters, 2, 1, compare);
}

static void load(const char *path)
{
	if (plugin)
		dlclose(plugin);
	plugin = dlopen(path, RTLD_NOW);
	assert(plugin);
	enter = dlsym(plugin, "enter");
}

static void change_directory(const char *path)
{
	int result = chdir(path);

	assert(result == 0);
}

static void use_up_descriptors(const char *unused)
{
	(void) unused;
	for (int descriptor; (descriptor = dup(STDIN_FILENO)) >= 0;)
		spare_descriptor = descriptor;
}

static void free_a_descriptor(const char *unused)
{
	(void) unused;
	close(spare_descriptor);
}

static const struct {
	const char *name;
	void (*run)(const char *argument);
} commands[] = {
	{ "load ", load },
	{ "call ", call },
	{ "afar ", call_from_afar },
	{ "chdir ", change_directory },
	{ "exhaust ", use_up_descriptors },
	{ "release ", free_a_descriptor },
};

int main(void)
{
	char *line = NULL;
	size_t size = 0;

	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = handle }, NULL);
	while (getdelim(&line, &size, '\0', stdin) > 0) {
		for (size_t i = 0; i < sizeof(commands) / sizeof(*commands); i++) {
			if (!strncmp(line, commands[i].name, strlen(commands[i].name)))
				commands[i].run(line + strlen(commands[i].name));
		}
		puts("done");
		fflush(stdout);
	}
	free(line);
	return 0;
}
