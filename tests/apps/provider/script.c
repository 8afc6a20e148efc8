/* Takes its arguments as steps, each VERB or VERB=TEXT, and does them in order. */
#include <dlfcn.h>
#include <link.h>
#include <sys/resource.h>

#include "common.h"
#include "mark.h"

static const char *label;
static void *library;

FRAME static void emit(void)
{
	MARK(label, 0);
}

FRAME static void descend(long levels)
{
	if (levels > 1)
		descend(levels - 1);
	else
		emit();
	STAY();
}

FRAME static void call_library(void)
{
	void (*call)(void (*)(void)) = dlsym(library, "plugin_call");

	REQUIRE(call);
	call(emit);
	STAY();
}

static void loaded(void *handle)
{
	library = handle;
	if (library)
		return;
	fprintf(stderr, "%s\n", dlerror());
	exit(2);
}

static void wait_for_a_line(void)
{
	char byte;

	announce();
	while (read(STDIN_FILENO, &byte, 1) == 1 && byte != '\n')
		continue;
}

/* Any later call into the named library is then fatal. */
static int forbid_code(struct dl_phdr_info *module, size_t size, void *name)
{
	for (int i = 0; strstr(module->dlpi_name, name) && i < module->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
		uintptr_t start = module->dlpi_addr + segment->p_vaddr;

		if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
			return mprotect((void *) (start & -getpagesize()),
					segment->p_memsz + start % getpagesize(), PROT_READ) == 0;
	}
	return 0;
}

static void limit_memory(rlim_t bytes)
{
	struct rlimit limit;

	register_with_lttng();
	getrlimit(RLIMIT_AS, &limit);
	limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
	REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
}

/* The child does the remaining steps first, and then the parent does. */
static void branch(void)
{
	pid_t child = fork();

	if (child)
		await_success(child);
}

static bool has_verb(const char *step, const char *verb)
{
	return strcspn(step, "=") == strlen(verb) && strncmp(step, verb, strlen(verb)) == 0;
}

int main(int argc, char **argv)
{
	for (char **step = argv + 1; *step; step++) {
		char *text = strchr(*step, '=') ? strchr(*step, '=') + 1 : "";

		label = text;
		if (has_verb(*step, "mark")) {
			emit();
		} else if (has_verb(*step, "descend")) {
			descend(atol(text));
		} else if (has_verb(*step, "dlopen")) {
			loaded(dlopen(text, RTLD_NOW));
		} else if (has_verb(*step, "keep")) {
			REQUIRE(dlopen(text, RTLD_NOW));
		} else if (has_verb(*step, "memory")) {
			limit_memory(is(text, "none") ? 0 : RLIM_INFINITY);
		} else if (has_verb(*step, "call")) {
			call_library();
		} else if (has_verb(*step, "dlclose")) {
			REQUIRE(dlclose(library) == 0);
		} else if (has_verb(*step, "wait")) {
			wait_for_a_line();
		} else if (has_verb(*step, "chdir")) {
			REQUIRE(chdir(text) == 0);
		} else if (has_verb(*step, "forbid")) {
			REQUIRE(dl_iterate_phdr(forbid_code, text));
		} else if (has_verb(*step, "fork")) {
			branch();
		} else if (has_verb(*step, "exec")) {
			*step = text;
			REQUIRE(execv(text, step) == 0);
		} else {
			REQUIRE(has_verb(*step, "quit"));
			_exit(0);
		}
	}
	return 0;
}
