/* Resolves values of the id form by doc/trace-format.md alone, sharing no code with the product. */
#ifndef TESTS_STACK_IDS_H
#define TESTS_STACK_IDS_H

#include <stdint.h>

/* Both return the stack as the user form spells it, or NULL while it is unknown. */
const char *stack_of_id(uint64_t id);
/* Exits if the value is malformed, or gives a known id to another stack. */
const char *stack_of_id_text(const char *value);

#endif
