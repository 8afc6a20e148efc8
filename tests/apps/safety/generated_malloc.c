/* Generated code calls malloc. Prints the address that it returns to. */
#include "processor.h"
#include "provider/common.h"

int main(void)
{
	char *page = map_memory(getpagesize());

	place_code(page, CALL_SECOND, sizeof(CALL_SECOND));
	REQUIRE(mprotect(page, getpagesize(), PROT_READ | PROT_EXEC) == 0);
	free(((void *(*) (size_t, void *(*) (size_t))) page)(4321, malloc));
	printf("%p\n", page + CALL_SECOND_RETURNS_TO);
	return 0;
}
