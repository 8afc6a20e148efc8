/* Code that both units inline, so that dwz finds something to share. */
#ifndef TESTS_SYMBOLS_SHARED_H
#define TESTS_SYMBOLS_SHARED_H

#include <cstdlib>

namespace store
{

template <typename Item> struct Stack {
	Item *items = nullptr;
	unsigned count = 0, room = 0;

	~Stack()
	{
		free(items);
	}

	void grow()
	{
		room = 2 * room + 1;
		items = static_cast<Item *>(realloc(items, room * sizeof(Item)));
		if (!items)
			throw room;
	}

	void push(Item item)
	{
		if (__builtin_expect(count == room, 0))
			grow();
		items[count++] = item;
	}
};

long sum_of_squares(int count);

} // namespace store

#endif
