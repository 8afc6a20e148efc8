/* Runs a program whose system calls are refused from its first instruction. */
#include "provider/common.h"
#include "refuse.h"

int main(int argc, char **argv)
{
	refuse_system_calls();
	REQUIRE(execv(argv[1], argv + 1) == 0);
}
