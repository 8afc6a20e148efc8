/* Frames that no compiler makes, from odd_frames.S. Each calls its first argument. x86-64 only. */
#ifndef TESTS_ODD_FRAMES_H
#define TESTS_ODD_FRAMES_H

#include <stdint.h>

typedef void callback(void);

/* Without CFI: one keeps a frame pointer, and one puts any value in rbp. */
void bare_with_frame_pointer(callback *function);
void bare_with_rbp(callback *function, uintptr_t rbp);
/* With CFI that puts the CFA at rbp + 16, or at the address that rbp points to. */
void cfa_from_rbp(callback *function, uintptr_t rbp);
void cfa_through_rbp(callback *function, uintptr_t rbp);
/* With true CFI whose CFA is in rbx, as the lazy binder's is. */
void cfa_from_rbx(callback *function);
/* Its last instruction is the call, and the next function is starts_with_a_trap. */
void ends_with_a_call(callback *function);
void starts_with_a_trap(void);
/* Switch to a stack. The CFI of the first ends there, and that of the second knows of no switch. */
void switch_and_end(callback *function, char *stack_top);
void switch_unawares(callback *function, char *stack_top);
/* Its CFI leads back to the first stack. */
void switch_and_link(callback *function, char *stack_top);

#endif
