/* SPDX-License-Identifier: MIT */
#include "tool/model/module_map.h"

#include "../../unit.h"

static struct module first = { .name = "libone.so.1.2", .number = 1 };
static struct module second = { .name = "two", .number = 2 };

static void set(struct module_map *map, uint64_t start, uint64_t end, struct module *module)
{
	module_map_set(map, &(struct mapping){ .start = start, .end = end, .module = module });
}

static const struct module *at(const struct module_map *map, uint64_t address)
{
	const struct mapping *mapping = module_map_find(map, address, address + 1);

	return mapping ? mapping->module : NULL;
}

START_TEST(a_mapping_replaces_all_that_it_overlaps)
{
	struct module_map map = { 0 };
	uint64_t hash;

	set(&map, 50, 60, &first);
	hash = map.hash;
	set(&map, 10, 20, &first);
	set(&map, 30, 40, &first);
	set(&map, 19, 31, &second);
	ck_assert(!at(&map, 10) && !at(&map, 31) && !at(&map, 60));
	ck_assert(at(&map, 19) == &second && at(&map, 30) == &second && at(&map, 50) == &first);
	ck_assert_uint_ne(map.hash, hash);
	set(&map, 25, 26, NULL);
	ck_assert_ptr_null(at(&map, 19));
	ck_assert_uint_eq(map.hash, hash);
	module_map_deinit(&map);
}
END_TEST

START_TEST(a_module_in_the_loaders_gap_leaves_it_its_code)
{
	struct module loader = { .name = "ld.so", .number = 3, .role = MODULE_OF_LOADER };
	struct module_map loader_first = { 0 }, loader_last = { 0 };

	set(&loader_first, 10, 50, &loader);
	set(&loader_first, 30, 40, &second);
	set(&loader_last, 30, 40, &second);
	set(&loader_last, 10, 50, &loader);
	ck_assert(at(&loader_first, 29) == &loader && at(&loader_first, 30) == &second);
	ck_assert(at(&loader_last, 29) == &loader && at(&loader_last, 30) == &second);
	ck_assert_uint_eq(loader_first.hash, loader_last.hash);
	module_map_deinit(&loader_first);
	module_map_deinit(&loader_last);
}
END_TEST

START_TEST(a_name_finds_one_module_or_none)
{
	struct module namesake = { .name = "two", .number = 3 };
	struct module_map map = { 0 };

	set(&map, 10, 20, &first);
	set(&map, 30, 40, &second);
	ck_assert_ptr_eq(module_map_find_name(&map, "libone.so.1"), &first);
	ck_assert_ptr_null(module_map_find_name(&map, "libone"));
	ck_assert_ptr_eq(module_map_find_name(&map, "two"), &second);
	set(&map, 50, 60, &namesake);
	ck_assert_ptr_null(module_map_find_name(&map, "two"));
	module_map_deinit(&map);
}
END_TEST

START_TEST(old_glibcs_files_go_by_the_names_of_their_links)
{
	ck_assert(module_goes_by(&(struct module){ .name = "libc-2.31.so" }, "libc.so.6"));
	ck_assert(module_goes_by(&(struct module){ .name = "ld-2.31.so" }, "ld-linux-x86-64.so.2"));
	ck_assert(!module_goes_by(&(struct module){ .name = "libc-2.31.so" }, "libcap.so.2"));
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, a_mapping_replaces_all_that_it_overlaps);
	tcase_add_test(tests, a_module_in_the_loaders_gap_leaves_it_its_code);
	tcase_add_test(tests, a_name_finds_one_module_or_none);
	tcase_add_test(tests, old_glibcs_files_go_by_the_names_of_their_links);
}
