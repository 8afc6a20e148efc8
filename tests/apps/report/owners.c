/* Uses one part of libc, which argv[1] names. With a second argument, it forgets to clean up. */
#include <dirent.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <fnmatch.h>
#include <glob.h>
#include <grp.h>
#include <iconv.h>
#include <locale.h>
#include <netdb.h>
#include <pthread.h>
#include <pwd.h>
#include <regex.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "common.h"

static bool forgets;

#define CLEAN_UP(call) (forgets ? (void) 0 : (void) (call))

static void use_memstream(void)
{
	char *text;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	fprintf(stream, "%100000d", 1);
	CHECK(!fclose(stream));
	CLEAN_UP(free(text));
}

static void use_iconv(void)
{
	iconv_t converter = iconv_open("UTF-16", "ISO-8859-2");

	CLEAN_UP(iconv_close(converter));
}

static void use_locales(void)
{
	locale_t locale = newlocale(LC_ALL_MASK, "C.UTF-8", 0);
	wchar_t wide[8];

	CHECK(locale && setlocale(LC_ALL, "C.UTF-8"));
	CHECK(mbstowcs(wide, used("caf\xc3\xa9"), 8) == 4);
	CLEAN_UP(freelocale(locale));
}

static void use_wide_formats(void)
{
	char text[16];

	CHECK(setlocale(LC_ALL, "C.UTF-8"));
	CHECK(snprintf(text, sizeof(text), "%ls", (wchar_t *) used(L"caf\xe9")) == 5);
}

static void use_databases(void)
{
	struct addrinfo *found, hints = { .ai_flags = AI_NUMERICHOST };

	CHECK(getpwnam("root") && getgrgid(0) && getpwent());
	used(getservbyname("ssh", "tcp"));
	used(getusershell());
	CHECK(!getaddrinfo("127.0.0.1", "80", &hints, &found));
	CLEAN_UP(freeaddrinfo(found));
}

static void use_patterns(void)
{
	regex_t pattern;
	glob_t paths;

	CHECK(setlocale(LC_ALL, "C.UTF-8"));
	CHECK(!regcomp(&pattern, "caf\xc3\xa9+", REG_EXTENDED) && !fnmatch("?", "\xc3\xa9", 0));
	CHECK(!glob("~root", GLOB_TILDE | GLOB_NOCHECK, NULL, &paths));
	CLEAN_UP((regfree(&pattern), globfree(&paths)));
}

static void use_files(void)
{
	FILE *file = fopen("/proc/self/status", "r");
	DIR *directory = opendir("/");
	char *line = NULL;
	size_t size;

	CHECK(getline(&line, &size, file) > 0 && directory);
	CLEAN_UP((free(line), fclose(file), closedir(directory)));
}

static void use_backtrace(void)
{
	void *frames[4];
	char **names = backtrace_symbols(frames, backtrace(frames, 4));

	CHECK(dlopen("libz.so.1", RTLD_NOW));
	CLEAN_UP(free(names));
}

static void *idle(void *unused)
{
	return unused;
}

APART static void start_and_join(void)
{
	pthread_t thread;

	CHECK(!pthread_create(&thread, NULL, idle, NULL) && !pthread_join(thread, NULL));
}

APART static void use_threads(void)
{
	pthread_t threads[3];

	start_and_join();
	for (int i = 0; i < 3; i++)
		CHECK(!pthread_create(&threads[i], NULL, idle, NULL));
	CHECK(!pthread_detach(threads[2]));
	CLEAN_UP((pthread_join(threads[0], NULL), pthread_join(threads[1], NULL)));
	usleep(20000);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*use)(void);
	} parts[] = {
		{ "memstream", use_memstream }, { "iconv", use_iconv },
		{ "locales", use_locales },	{ "wide", use_wide_formats },
		{ "databases", use_databases }, { "patterns", use_patterns },
		{ "files", use_files },		{ "backtrace", use_backtrace },
		{ "threads", use_threads },
	};

	forgets = argc > 2;
	for (size_t i = 0; i < sizeof(parts) / sizeof(*parts); i++) {
		if (!strcmp(argv[1], parts[i].name)) {
			parts[i].use();
			return 0;
		}
	}
	return 1;
}
