/* Makes libc load and unload its iconv modules, which it does without dlopen and dlclose. */
#include <iconv.h>

#include "provider/common.h"

int main(void)
{
	/* The module of each of these allocates when it starts. */
	static const char *const encodings[] = { "UTF-16", "UTF-32", "UNICODE", "UTF-7",
						 "ISO-2022-JP" };
	unsigned seed = 0;

	for (int i = 0; i < 100; i++) {
		iconv_t converter =
			iconv_open(encodings[next_random(&seed) % LENGTH(encodings)], "UTF-8");

		REQUIRE(converter != (iconv_t) -1);
		iconv_close(converter);
	}
	return 0;
}
