#include "mark.h"

int main(void)
{
	MARK("between", 1);
	return 0;
}
