/* As many distinct stacks as there are numbers: each level takes one of four calls. */
#ifndef TESTS_BRANCHES_H
#define TESTS_BRANCHES_H

#include "common.h"

#define BRANCH(digit) \
	case digit: \
		branch_out(path / 4, levels - 1, leaf); \
		__asm__ volatile("/* " #digit " */"); /* so that the four calls are not merged */ \
		break;

FRAME static void branch_out(unsigned long path, int levels, void (*leaf)(void))
{
	if (!levels) {
		leaf();
		STAY();
		return;
	}
	switch (path % 4) {
		BRANCH(0)
		BRANCH(1)
		BRANCH(2)
		BRANCH(3)
	}
}

#endif
