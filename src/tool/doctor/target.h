/* SPDX-License-Identifier: MIT */
/* A program as it lies on disk, with the libraries that it starts with. Nothing of it is run. */
#ifndef TOOL_DOCTOR_TARGET_H
#define TOOL_DOCTOR_TARGET_H

#include "tool/base/util/strings.h"
#include "tool/symbol/elf_info.h"

struct target_module {
	char *path;
	struct elf_info info;
};

struct target {
	char *path; /* for a script, its interpreter's */
	bool is_script;
	int error;	 /* the errno that kept it from being read, or 0 */
	bool is_foreign; /* for another processor or word size than we are */
	bool lacks_libraries;
	VECTOR(struct target_module) modules; /* itself first; none if there is an error */
};

void target_init(struct target *target, const char *path);
void target_deinit(struct target *target);

bool module_has_symbol(const struct target_module *module, const char *name, bool is_defined);

/* The symbols of a function, given by its name in the source: "parse", or "Parser::parse". */
string_list target_find_function(const struct target *target, const char *function);

#endif
