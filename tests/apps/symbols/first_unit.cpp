/* With second_unit.cpp: inlined functions, lambdas and cold parts, which all need range lists. */
#include "shared.h"

__attribute__((noinline)) static long fill(int count)
{
	store::Stack<long> numbers;
	auto add = [&](long number) { numbers.push(number + rand()); };

	for (int i = 0; i <= count; i++)
		add(i);
	return numbers.items[count];
}

int main(int count, char **)
{
	try {
		return fill(count) == store::sum_of_squares(count);
	} catch (unsigned room) {
		return static_cast<int>(room);
	}
}
