/* The plainest leak, whose address stays behind in a frame that has ended. */
#include <stdlib.h>

int main(int count, char **arguments)
{
	void *volatile copies[32];

	(void) arguments;
	copies[0] = malloc(1001);
	for (int i = 1; i < 32; i++)
		copies[i] = count > 1 ? NULL : copies[0];
	copies[0] = NULL;
	if (count > 1)
		exit(0);
	return 0;
}
