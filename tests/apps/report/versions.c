/* Two builds of one program: -DSECOND moves every line and address, and changes two amounts. */
#include "common.h"

#ifdef SECOND
#line 100
#define GROWING 500
#else
#define GROWING 100
#endif

APART static void steady(void)
{
	used(malloc(64));
}

APART static void growing(void)
{
	used(malloc(GROWING));
}

#ifndef SECOND
APART static void removed(void)
{
	used(malloc(30));
}
#endif

int main(void)
{
	steady();
	growing();
#ifndef SECOND
	removed();
#endif
	return 0;
}
