// Emits below each shape of frame that is peculiar to C++. The label names the shape.
#include "common.h"
#include "mark.h"

FRAME static void emit(const char *label)
{
	MARK(label, 0);
}

struct Noisy {
	const char *label;

	FRAME ~Noisy()
	{
		emit(label);
		STAY();
	}
};

struct Left {
	virtual ~Left() = default;
	long padding = 0;
};

struct Right {
	virtual ~Right() = default;
	virtual void act() = 0;
};

struct Both : Left, Right {
	FRAME void act() override
	{
		emit("thunk");
		STAY();
	}
};

template <int levels> FRAME void nested()
{
	Noisy guard{ "unwinding" };
	alignas(64) char aligned[levels * 64 + 1];

	USE(aligned);
	if constexpr (levels > 0)
		nested<levels - 1>();
	else
		throw 1;
}

FRAME static int initialize()
{
	emit("static");
	return 1;
}

FRAME static void *all_shapes(void *)
{
	static int once = initialize();
	thread_local Noisy at_thread_exit{ "thread_local" };
	Both both;
	Right *volatile right = &both;

	USE(&once);
	right->act();
	[]() FRAME {
		emit("lambda");
		STAY();
	}();
	try {
		nested<3>();
	} catch (int) {
		emit("catch");
	}
	return nullptr;
}

int main()
{
	static Noisy at_exit{ "exit" };

	for (int round = 0; round < 3; round++)
		all_shapes(nullptr);
	join(start_thread(all_shapes, nullptr));
	return 0;
}
