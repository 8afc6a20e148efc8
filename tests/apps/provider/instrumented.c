/* For -finstrument-functions. When optimizing, gcc leaves inner() by a jump to the exit hook. */
#include "common.h"

FRAME static void inner(void)
{
	STAY();
}

FRAME static int outer(int number)
{
	inner();
	return number + 1;
}

int main(int argc, char **argv)
{
	return outer(argc) != argc + 1;
}
