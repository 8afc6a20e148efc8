// Emits from Boost.Context fibers that take turns, on stacks that are unmapped when they end.
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include "mark.h"
#include "provider/common.h"

using boost::context::fiber;

extern "C" FRAME void emit(const char *label)
{
	MARK(label, 0);
}

extern "C" FRAME void work_in_fiber()
{
	emit("fiber");
	STAY();
}

static fiber take_turns(fiber &&scheduler)
{
	for (int turn = 0; turn < 3; turn++) {
		work_in_fiber();
		scheduler = std::move(scheduler).resume();
	}
	return std::move(scheduler);
}

int main()
{
	for (size_t round = 1; round <= 10; round++) {
		fiber fibers[3];

		for (fiber &each : fibers) {
			boost::context::protected_fixedsize_stack stack(round * 64 * KIB);

			each = fiber(std::allocator_arg, stack, take_turns);
		}
		while (fibers[0]) {
			for (fiber &each : fibers)
				each = std::move(each).resume();
			emit("scheduler");
		}
	}
	return 0;
}
