/* SPDX-License-Identifier: MIT */
#include "stack/unwind/readable.h"

#include <pthread.h>
#include <string.h>

#include "../../unit.h"
#include "common/system/system.h"

enum {
	PAGES = 64 << 10 /* a whole number of pages everywhere */
};

START_TEST(only_readable_memory_is_read)
{
	char *readable = pages_map(3 * PAGES), *forbidden = readable + PAGES;
	char *unmapped = forbidden + PAGES, copy[4];

	memset(forbidden - sizeof(copy), 'x', sizeof(copy));
	mprotect(forbidden, PAGES, PROT_NONE);
	pages_unmap(unmapped, PAGES);
	errno = EDOM;
	ck_assert(!probe_page((uintptr_t) unmapped) && !probe_page((uintptr_t) forbidden) &&
		  !probe_page(0) && !probe_page(-sizeof(uintptr_t)) && errno == EDOM);
	ck_assert(probe_page((uintptr_t) forbidden - sizeof(uintptr_t)));
	ck_assert(!copy_if_readable(copy, (uintptr_t) forbidden - 3, sizeof(copy)));
	ck_assert(copy_if_readable(copy, (uintptr_t) forbidden - 4, sizeof(copy)));
	ck_assert_mem_eq(copy, "xxxx", sizeof(copy));
}

START_TEST(the_main_stack_is_followed_as_it_grows)
{
	char *far_down;

	ck_assert(own_stack_reaches((uintptr_t) __builtin_frame_address(0)));
	far_down = __builtin_alloca(1 << 20);
	memset(far_down, 0, 1 << 20);
	__asm__ volatile("" : : "r"(far_down) : "memory");
	ck_assert(own_stack_reaches((uintptr_t) far_down));
	ck_assert(!own_stack_reaches((uintptr_t) pages_map(PAGES)));
}

static void *compare_bounds(void *unused)
{
	pthread_attr_t attributes;
	void *low;
	size_t size;

	pthread_getattr_np(pthread_self(), &attributes);
	pthread_attr_getstack(&attributes, &low, &size);
	pthread_attr_destroy(&attributes);
	ck_assert(own_stack_reaches((uintptr_t) __builtin_frame_address(0)));
	ck_assert_uint_eq(own_stack.low, (uintptr_t) low);
	ck_assert_uint_le(own_stack.top, (uintptr_t) low + size);
	return unused;
}

START_TEST(a_thread_has_the_stack_that_glibc_gave_it)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	if (_i == 1)
		pthread_attr_setguardsize(&attributes, 0);
	if (_i == 2)
		pthread_attr_setguardsize(&attributes, 4 * PAGES);
	if (_i == 3)
		pthread_attr_setstack(&attributes, pages_map(16 * PAGES), 16 * PAGES);
	ck_assert_int_eq(pthread_create(&thread, &attributes, compare_bounds, NULL), 0);
	pthread_join(thread, NULL);
}

void unit_add_tests(TCase *tests)
{
	readable_init();
	tcase_add_test(tests, only_readable_memory_is_read);
	tcase_add_test(tests, the_main_stack_is_followed_as_it_grows);
	tcase_add_loop_test(tests, a_thread_has_the_stack_that_glibc_gave_it, 0, 4);
}
