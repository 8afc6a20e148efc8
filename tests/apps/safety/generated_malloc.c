/* Generated code calls malloc. Prints the address that it returns to. x86-64 only. */
#include "provider/common.h"

int main(void)
{
	/* push %rax; call *%rsi; pop %rcx; ret */
	static const unsigned char code[] = { 0x50, 0xff, 0xd6, 0x59, 0xc3 };
	char *page = map_memory(getpagesize());

	memcpy(page, code, sizeof(code));
	REQUIRE(mprotect(page, getpagesize(), PROT_READ | PROT_EXEC) == 0);
	free(((void *(*) (size_t, void *(*) (size_t))) page)(4321, malloc));
	printf("%p\n", page + 3);
	return 0;
}
