/* SPDX-License-Identifier: MIT */
#include "tool/doctor/target.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "tool/base/system/child_process.h"
#include "tool/base/system/path.h"
#include "tool/symbol/demangle.h"

/* The program that a "#!" line names, seen through env. NULL if the file is no script. */
static char *interpreter_of(const char *path)
{
	FILE *file = fopen(path, "re");
	char line[256] = "", *interpreter = NULL;
	string_list words = { 0 };

	if (file && fgets(line, sizeof(line), file) && string_starts_with(line, "#!"))
		strings_split_unique(&words, line + strlen("#!"), " \t\n");
	if (words.count > 1 && !strcmp(path_base_name(words.items[0]), "env"))
		interpreter = path_find_program(words.items[1]);
	if (words.count && !interpreter)
		interpreter = xstrdup(words.items[0]);
	if (file)
		fclose(file);
	strings_deinit(&words);
	return interpreter;
}

static bool add_module(struct target *target, const char *path)
{
	struct target_module module;

	if (!elf_info_init(&module.info, path))
		return false;
	module.path = xstrdup(path);
	vector_push(&target->modules, module);
	return true;
}

/* Asks our own loader, not the one that the file names. Its lines are "NAME => PATH (0x...)". */
static void add_libraries(struct target *target, const char *loader)
{
	char *real = realpath(target->path, NULL);
	char *listing =
		real ? process_output((const char *[]){ loader, "--list", real, NULL }) : NULL;

	target->lacks_libraries = !listing;
	for (char *rest = listing, *line; (line = strsep(&rest, "\n"));) {
		char *arrow = strstr(line, " => "), *address = strrchr(line, '(');
		char *path = arrow ? arrow + strlen(" => ") : line + strspn(line, "\t");

		if (address && address > path && *path == '/') {
			address[-1] = '\0';
			add_module(target, path);
		}
	}
	free(listing);
	free(real);
}

void target_init(struct target *target, const char *path)
{
	struct elf_info self;

	*target = (struct target){ .path = xstrdup(path) };
	if (!add_module(target, path)) {
		int error = errno;
		struct stat status;
		char *interpreter = !stat(path, &status) && S_ISREG(status.st_mode)
					    ? interpreter_of(path)
					    : NULL;

		target->error = error;
		if (!interpreter)
			return;
		free(target->path);
		*target = (struct target){ .path = interpreter, .is_script = true };
		if (!add_module(target, interpreter)) {
			target->error = errno;
			return;
		}
	}
	if (elf_info_init(&self, "/proc/self/exe")) {
		const struct elf_info *info = &target->modules.items[0].info;

		target->is_foreign = info->bits != self.bits || info->machine != self.machine;
		if (!target->is_foreign && !info->is_static && self.interpreter)
			add_libraries(target, self.interpreter);
		elf_info_deinit(&self);
	}
}

void target_deinit(struct target *target)
{
	vector_for_each(module, &target->modules) {
		elf_info_deinit(&module->info);
		free(module->path);
	}
	vector_deinit(&target->modules);
	free(target->path);
}

static bool is_same_symbol(const struct elf_symbol *symbol, void *data)
{
	const struct elf_symbol *wanted = data;

	return symbol->is_defined == wanted->is_defined && !strcmp(symbol->name, wanted->name);
}

bool module_has_symbol(const struct target_module *module, const char *name, bool is_defined)
{
	struct elf_symbol wanted = { .name = name, .is_defined = is_defined };

	return elf_info_find_symbol(&module->info, is_same_symbol, &wanted);
}

/* Drops what people leave out: template arguments, ABI tags and anonymous namespaces. */
static void simplify(char *name)
{
	static const char anonymous[] = "(anonymous namespace)::";
	char *out = name;
	int depth = 0;

	for (const char *in = name; *in; in++) {
		if (!depth && string_starts_with(in, "operator") && (in == name || in[-1] == ':')) {
			memmove(out, in, strlen(in) + 1);
			return;
		}
		if (string_starts_with(in, anonymous))
			in += strlen(anonymous) - 1;
		else if (*in == '<' || *in == '[')
			depth++;
		else if ((*in == '>' || *in == ']') && depth)
			depth--;
		else if (!depth)
			*out++ = *in;
	}
	*out = '\0';
}

static bool is_spelled(const char *symbol, const char *function)
{
	char *name = demangle(symbol, strchr(function, '(') && !strstr(function, "operator()"));
	bool same = !strcmp(name, function) || !strcmp(symbol, function);

	simplify(name);
	same |= !strcmp(name, function);
	free(name);
	return same;
}

struct function_search {
	const char *function;
	char *clue; /* a part of the name that its symbols must hold */
	string_list symbols;
};

static bool consider_function(const struct elf_symbol *symbol, void *data)
{
	struct function_search *search = data;

	if (symbol->is_defined && symbol->is_function && strstr(symbol->name, search->clue)) {
		char *bare = xstrndup(symbol->name, strcspn(symbol->name, "@"));

		if (is_spelled(bare, search->function))
			strings_add_unique(&search->symbols, "%.*s",
					   (int) (strchr(search->function, '.')
							  ? strlen(bare)
							  : strcspn(bare, ".")),
					   bare);
		free(bare);
	}
	return false;
}

string_list target_find_function(const struct target *target, const char *function)
{
	struct function_search search = { function,
					  xstrndup(function, strcspn(function, ":<(")),
					  { 0 } };

	/* These two are mangled as abbreviations. */
	if (!strcmp(search.clue, "std") || string_starts_with(search.clue, "operator"))
		*search.clue = '\0';
	vector_for_each(module, &target->modules)
		elf_info_find_symbol(&module->info, consider_function, &search);
	free(search.clue);
	return search.symbols;
}
