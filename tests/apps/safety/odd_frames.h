/* Frames that no compiler makes, from odd_frames.S. Each calls its first argument. */
#ifndef TESTS_ODD_FRAMES_H
#define TESTS_ODD_FRAMES_H

#include <stdint.h>

typedef void callback(void);

/* Without CFI: one keeps a frame pointer, and one puts any value there. */
void bare_with_frame_pointer(callback *function);
void bare_with_fp(callback *function, uintptr_t fp);
/* With CFI that puts the CFA 16 above the frame pointer, or at the address that this points to. */
void cfa_from_fp(callback *function, uintptr_t fp);
void cfa_through_fp(callback *function, uintptr_t fp);
/* With true CFI whose CFA is in another register, as that of x86-64's lazy binder is. */
void cfa_from_other_register(callback *function);
/* Its last instruction is the call, and the next function is starts_with_a_trap. */
void ends_with_a_call(callback *function);
void starts_with_a_trap(void);
/* Switch to a stack. The CFI of the first ends there, and that of the second knows of no switch. */
void switch_and_end(callback *function, char *stack_top);
void switch_unawares(callback *function, char *stack_top);
/* Its CFI leads back to the first stack. */
void switch_and_link(callback *function, char *stack_top);

#endif
