/* SPDX-License-Identifier: MIT */
/* Each unit program adds its tests to the one case that main runs. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <check.h>

void unit_add_tests(TCase *tests);

#endif
