/* Frames that are easy to misname. The tests find each line by the word in its comment. */
#include <signal.h>
#include <unistd.h>

#include "common.h"

static inline __attribute__((always_inline)) void innermost(void)
{
	used(malloc(111)); /* innermost */
}

static inline __attribute__((always_inline)) void middle(void)
{
	innermost(); /* middle */
}

APART static void holder(void)
{
	middle(); /* holder */
}

APART static _Noreturn void never_returns(void)
{
	used(malloc(222)); /* never_returns */
	_exit(0);
}

APART static void ends_in_call(void)
{
	never_returns(); /* ends_in_call */
}

APART static void handler(int number)
{
	(void) number;
	used(malloc(333)); /* handler */
	ends_in_call();	   /* handler goes on */
	STAY();
}

/* Its first instruction faults, so the address before that belongs to another function. */
APART static int faults_at_once(const volatile int *nothing)
{
	return *nothing; /* faults_at_once */
}

int main(void)
{
	signal(SIGSEGV, handler);	       /* NOLINT(bugprone-signal-handler) */
	holder();			       /* main */
	return faults_at_once(used(NULL)) + 1; /* main faults */
}
