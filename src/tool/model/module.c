/* SPDX-License-Identifier: MIT */
#include "tool/model/module.h"

#include <fnmatch.h>
#include <stddef.h>

#include "common/base/compiler.h"
#include "common/format/tracer_library.h"

enum module_role module_role_of(const char *name)
{
	static const struct {
		const char *pattern;
		enum module_role role;
	} roles[] = {
		{ "ld@(-linux*.so*|-2.*.so|.so.*|64.so.*|-musl-*)", MODULE_OF_LOADER },
		{ "lib@(c|m|dl|rt|pthread|resolv)@(.so*|-2.*.so)", MODULE_OF_RUNTIME },
		{ "lib@(stdc++|c++|c++abi|gcc_s|nss_*).so*", MODULE_OF_RUNTIME },
		{ "\\[vdso]", MODULE_OF_RUNTIME },
	};
	enum tracer_library library = tracer_library_of(name);

	if (library)
		return library == TRACER_WRAPPER ? MODULE_OF_RUNTIME : MODULE_OF_TRACER;
	for (size_t i = 0; i < ARRAY_SIZE(roles); i++) {
		if (!fnmatch(roles[i].pattern, name, FNM_EXTMATCH))
			return roles[i].role;
	}
	return MODULE_OF_PROGRAM;
}
