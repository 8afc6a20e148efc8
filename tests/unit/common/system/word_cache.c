/* SPDX-License-Identifier: MIT */
#include "common/system/word_cache.h"

#include <pthread.h>

#include "../../seeded.h"
#include "../../unit.h"

enum {
	CODE = 0x400000
};

static struct word_cache cache;

static uint64_t value_for(uintptr_t address)
{
	uint64_t state = address;

	return seeded_next(&state);
}

/* Whether the address is cached. Fails the test if it is cached with a wrong value. */
static bool holds(uintptr_t address)
{
	uint64_t value;
	bool is_found = word_cache_get(&cache, address, HASH_KEY_3, &value);

	if (is_found && value != value_for(address))
		ck_abort_msg("a wrong value for %#zx", (size_t) address);
	return is_found;
}

static void put(uintptr_t address)
{
	word_cache_put(&cache, address, HASH_KEY_3, value_for(address));
}

START_TEST(a_value_is_found_only_by_its_address_and_salt)
{
	uint64_t value;

	ck_assert(!holds(CODE));
	put(CODE);
	ck_assert(holds(CODE) && !holds(CODE + 1));
	ck_assert(!word_cache_get(&cache, CODE, HASH_KEY_2, &value));
}

START_TEST(it_keeps_the_call_sites_of_a_large_program)
{
	const unsigned sites = 30000, spacing = 37;
	unsigned found = 0;

	for (unsigned i = 0; i < sites; i++)
		put(CODE + i * spacing);
	for (unsigned i = 0; i < sites; i++)
		found += holds(CODE + i * spacing);
	ck_assert_uint_gt(found, sites - sites / 100);
}

START_TEST(when_full_it_keeps_the_newest_and_gives_no_wrong_value)
{
	for (uintptr_t address = CODE; address < CODE + 1000000; address++) {
		put(address);
		if (!holds(address))
			ck_abort_msg("%#zx was not kept", (size_t) address);
		holds(CODE + (address - CODE) / 2);
	}
}

START_TEST(a_torn_entry_matches_no_key)
{
	put(CODE);
	word_cache_home(&cache, CODE)->value = value_for(CODE + 1);
	ck_assert(!holds(CODE) && !holds(CODE + 1));
}

/* All these addresses map to the same entry of the direct-mapped table. */
static void *fight_over_entries(void *seed)
{
	for (int i = 0; i < 300000; i++) {
		uintptr_t address = CODE + seeded_below(seed, 16) * WORD_CACHE_DIRECT * 4;

		holds(address);
		put(address);
	}
	return NULL;
}

START_TEST(racing_threads_see_no_wrong_value)
{
	uint64_t seeds[] = { 1, 2 };
	pthread_t other;

	ck_assert_int_eq(pthread_create(&other, NULL, fight_over_entries, &seeds[0]), 0);
	fight_over_entries(&seeds[1]);
	pthread_join(other, NULL);
}

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, a_value_is_found_only_by_its_address_and_salt);
	tcase_add_test(tests, it_keeps_the_call_sites_of_a_large_program);
	tcase_add_test(tests, when_full_it_keeps_the_newest_and_gives_no_wrong_value);
	tcase_add_test(tests, a_torn_entry_matches_no_key);
	tcase_add_test(tests, racing_threads_see_no_wrong_value);
}
