/* SPDX-License-Identifier: MIT */
/* Libraries that take each other's place, or differ in one thing only. */
#include "stack/modules/module_recheck.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "../../unit.h"
#include "../unwind/chain.h"
#include "stack/modules/loaded_module.h"
#include "stack/modules/loader_counts.h"

enum {
	FIRST = 0,
	WITH_OTHER_BUILD_ID = 2,
};

struct loaded {
	void *handle;
	uintptr_t code;
	uint64_t identity;
	struct loaded_module module;
};

static struct module_recheck recheck;
static char directory[] = "/tmp/module_recheck.XXXXXX";

static void copy_library(int number, const char *to)
{
	void *handle;
	Dl_info info;
	FILE *in, *out = fopen(to, "w");

	ck_assert(dladdr(chain_load_library(number, &handle), &info));
	in = fopen(info.dli_fname, "r");
	ck_assert_int_gt(sendfile(fileno(out), fileno(in), NULL, INT_MAX), 0);
	fclose(in);
	fclose(out);
	dlclose(handle);
}

/* Loads a copy of a library, whose file name is the letter repeated this many times. */
static struct loaded load(int number, char letter, int letters)
{
	char path[PATH_MAX] = "";
	const struct links *links;
	struct loaded loaded;
	bool is_certain;

	memset(path + sprintf(path, "%s/", directory), letter, letters);
	copy_library(number, path);
	loaded.handle = dlopen(path, RTLD_NOW);
	unlink(path);
	ck_assert_msg(loaded.handle, "%s", dlerror());
	links = dlsym(loaded.handle, "loaded");
	loaded.code = (uintptr_t) links->of_kind[LINK_SMALL];
	ck_assert(module_find(loaded.code, &loaded.module));
	loaded.identity = module_identity(&loaded.module, &is_certain);
	return loaded;
}

/* Checks twice, because the first check may only fill the cache. */
static bool is_still(const struct loaded *loaded)
{
	struct module_range range;
	bool answer = module_recheck(&recheck, loaded->code, loaded->identity, &range);
	enum module_sameness again =
		module_recheck(&recheck, loaded->code, loaded->identity, &range);

	ck_assert((again != MODULE_IS_ANOTHER) == answer);
	ck_assert(again != MODULE_STAYS_SAME || loader_state());
	ck_assert(!answer ||
		  (range.start == loaded->module.start && range.end == loaded->module.end));
	return answer;
}

START_TEST(another_build_or_path_is_another_module)
{
	const int letters = _i % 2 ? RECHECKED_PATH_SIZE : 8;
	struct loaded first, other;

	if (_i >= 2)
		loader_counts_init();
	ck_assert(mkdtemp(directory));
	first = load(FIRST, 'a', letters);
	ck_assert(is_still(&first));
	dlclose(first.handle);
	ck_assert(!is_still(&first));
	for (int i = 0; i < 3; i++) {
		other = load(i == 0 ? WITH_OTHER_BUILD_ID : FIRST, i == 1 ? 'b' : 'a', letters);
		ck_assert(is_still(&other));
		/* The loader nearly always uses the same place again. */
		ck_assert(is_still(&first) == (i == 2 && other.code == first.code));
		dlclose(other.handle);
	}
	rmdir(directory);
}

START_TEST(more_modules_than_it_has_room_for)
{
	struct loaded all[RECHECKED_MODULES + 3];

	ck_assert(mkdtemp(directory));
	for (int i = 0; i < RECHECKED_MODULES + 3; i++) {
		all[i] = load(FIRST, 'a', 1 + i);
		for (int older = 0; older <= i; older++)
			ck_assert(is_still(&all[older]));
	}
	rmdir(directory);
}

START_TEST(the_loaders_state_changes_with_each_library)
{
	uint64_t before, during;
	struct link_map *map;
	struct loaded loaded;

	ck_assert(mkdtemp(directory));
	loader_counts_init();
	before = loader_state();
	loaded = load(FIRST, 'a', 1);
	during = loader_state();
	ck_assert(!dlinfo(loaded.handle, RTLD_DI_LINKMAP, &map) && loader_counts_module(map));
	dlclose(loaded.handle);
	ck_assert(before && during != before);
	ck_assert(loader_state() != during && loader_state() != before);
	ck_assert(!dlinfo(dlmopen(LM_ID_NEWLM, "libm.so.6", RTLD_NOW), RTLD_DI_LINKMAP, &map));
	ck_assert(!loader_counts_module(map));
	rmdir(directory);
}

void unit_add_tests(TCase *tests)
{
	permanent_modules_init();
	tcase_add_loop_test(tests, another_build_or_path_is_another_module, 0, 4);
	tcase_add_test(tests, the_loaders_state_changes_with_each_library);
	tcase_add_test(tests, more_modules_than_it_has_room_for);
}
