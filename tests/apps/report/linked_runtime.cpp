/* Makes the C++ runtime allocate for itself, and leaks 40 bytes of its own. */
#include <iostream>
#include <locale>
#include <stdexcept>
#include <thread>

#include "common.h"

int main()
{
	std::ios::sync_with_stdio(false);
	std::locale::global(std::locale("C.UTF-8"));
	std::cout << "through iostream" << std::endl;
	std::thread([] { STAY(); }).join();
	try {
		throw std::runtime_error("thrown");
	} catch (const std::exception &error) {
		std::cout << error.what() << std::endl;
	}
	used(new int[10]);
	return 0;
}
