/* enter calls back from under a function that only .symtab names. As C or as C++. */
#ifndef HIDDEN
#define HIDDEN hidden
#endif

#ifdef __cplusplus
extern "C" void enter(void (*callback)(void), int depth);
#endif

#define NO_TAIL_CALL() __asm__ volatile("")

/* An exported function on each side, whose name a careless lookup would give. */
int neighbour_before(int number)
{
	return number + 1;
}

/* Leaves depth frames of itself. */
__attribute__((noinline, used)) static void HIDDEN(void (*callback)(void), int depth)
{
	if (depth > 1)
		HIDDEN(callback, depth - 1);
	else
		callback();
	NO_TAIL_CALL();
}

void enter(void (*callback)(void), int depth)
{
	HIDDEN(callback, depth);
	NO_TAIL_CALL();
}
