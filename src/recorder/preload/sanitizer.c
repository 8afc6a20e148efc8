/* SPDX-License-Identifier: MIT */
#include "recorder/preload/sanitizer.h"

#include <sys/auxv.h>

#include "common/base/string.h"
#include "common/system/system.h"
#include "recorder/link/recording_link.h"

#define WEAK __attribute__((weak, visibility("default")))

WEAK void __asan_init(void);
WEAK void __hwasan_init(void);
WEAK void __lsan_init(void);
WEAK void __msan_init(void);
WEAK void __tsan_init(void);

#if !__GLIBC_PREREQ(2, 34)
/*
 * Before glibc 2.34, libpthread starts first and the sanitizer next, before us. Without this
 * option, AddressSanitizer would abort a program that has a preloaded library.
 */
EXPORT const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
	return "verify_asan_link_order=0";
}
#endif

bool sanitizer_is_present(void)
{
	return __asan_init || __hwasan_init || __lsan_init || __msan_init || __tsan_init;
}

void sanitizer_run_without_tracer(char **arguments, char **environment)
{
	const char *path = (const char *) getauxval(AT_EXECFN);
	char **kept = environment;

	for (char **entry = environment; *entry; entry++) {
		char *list = (char *) setting_value(*entry, PRELOAD_VARIABLE);

		if (list)
			*preload_list_copy(list, list, false) = '\0';
		if (!setting_value(*entry, RECORDING_VARIABLE) && (!list || *list))
			*kept++ = *entry;
	}
	*kept = NULL;
	/*
	 * Prefer the original path, which gives the process its name. For a script, that path is
	 * among the interpreter's first arguments, and /proc/self/exe must be run instead.
	 */
	for (int i = 1; path && i < 3 && arguments[i - 1] && arguments[i]; i++) {
		const char *rest = string_after(arguments[i], path);

		if (rest && !*rest)
			path = NULL;
	}
	if (path)
		system_call(SYS_execve, path, arguments, environment);
	system_call(SYS_execve, "/proc/self/exe", arguments, environment);
}
