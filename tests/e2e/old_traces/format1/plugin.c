#include <stdlib.h>

void *plugin_allocate(void);

void *plugin_allocate(void)
{
	return calloc(3, 10);
}
