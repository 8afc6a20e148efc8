/*
 * Usage: closing_descriptors PLUGIN
 *
 * Emits, closes every descriptor above 2, and gives their numbers to files. Then emits from a new
 * library on an unknown stack, and fails if any file was touched.
 */
#include <dlfcn.h>
#include <ucontext.h>

#include "mark.h"
#include "provider/common.h"

enum {
	FILES = 64,
	OFFSET = 3
};

static const char contents[] = "the program's own data";
static void (*call_plugin)(void (*)(void));

FRAME static void emit(void)
{
	MARK("", 0);
}

FRAME static void in_fiber(void)
{
	call_plugin(emit);
	STAY();
}

static void emit_from_a_fiber(void)
{
	ucontext_t own, fiber;

	getcontext(&fiber);
	fiber.uc_stack = (stack_t){ .ss_sp = map_memory(256 * KIB), .ss_size = 256 * KIB };
	fiber.uc_link = &own;
	makecontext(&fiber, in_fiber, 0);
	REQUIRE(swapcontext(&own, &fiber) == 0);
}

int main(int argc, char **argv)
{
	int files[FILES];

	emit();
	call_plugin = dlsym(dlopen(argv[1], RTLD_NOW), "plugin_call");
	for (int fd = 3; fd < 1024; fd++)
		close(fd);
	for (int i = 0; i < FILES; i++) {
		files[i] = memfd_create("file", 0);
		REQUIRE(write(files[i], contents, sizeof(contents)) == sizeof(contents));
		lseek(files[i], OFFSET, SEEK_SET);
	}
	emit_from_a_fiber();
	for (int i = 0; i < FILES; i++) {
		char found[2 * sizeof(contents)];

		REQUIRE(lseek(files[i], 0, SEEK_CUR) == OFFSET);
		REQUIRE(pread(files[i], found, sizeof(found), 0) == sizeof(contents));
		REQUIRE(is(found, contents));
	}
	return 0;
}
