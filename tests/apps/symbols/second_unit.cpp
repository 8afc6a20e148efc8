#include "shared.h"

long store::sum_of_squares(int count)
{
	Stack<long> squares;
	Stack<char> signs;
	long sum = 0;

	for (long i = 0; i < count; i++) {
		squares.push(i * i);
		signs.push(static_cast<char>(rand() % 2));
	}
	for (unsigned i = 0; i < squares.count; i++)
		sum += signs.items[i] ? squares.items[i] : -squares.items[i];
	return sum;
}
