#include <stdlib.h>

static void *volatile kept;

void plugin_entry(void);

__attribute__((constructor)) static void plugin_constructor(void)
{
	kept = malloc(5001);
}

void plugin_entry(void)
{
	kept = malloc(5002);
}
