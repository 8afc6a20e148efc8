/*
 * A provider inside the test program. With $app.hook:before and $app.hook:after on either side of
 * the product's contexts, the program gets control just before and after each of its callbacks.
 */
#ifndef TESTS_HOOK_H
#define TESTS_HOOK_H

enum hook_phase {
	HOOK_FILTER,
	HOOK_SIZE,
	HOOK_RECORD
};

/* The program defines these. LTTng calls the product with the same stack pointer as `stack`. */
void hook_before(enum hook_phase phase, char *stack);
void hook_after(enum hook_phase phase, char *stack);

#endif
