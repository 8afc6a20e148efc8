/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/realtime/unsafe_calls.h"

#include <string.h>
#include <time.h>

#include "protocol/events/realtime_events.h"
#include "recorder/hooks/time/realtime/thread_counters.h"
#include "recorder/hooks/time/realtime/unsafe_functions.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"

#define MOST_FUNCTIONS 1024
#define TEXT_OF(number) #number
#define REPEAT(count) ".rept " TEXT_OF(count) ";"

/*
 * A stub puts its own number in a scratch register, and jumps to the thunk. The thunk calls
 * unsafe_call_note, and then jumps to the address which that returns.
 */
/* clang-format off */
#if defined __x86_64__
#define STUB_SIZE 16
#define STUB "endbr64; movl $stub_number, %r11d; jmp unsafe_call_thunk; .p2align 4;"
#define EACH_ARGUMENT(MOVE) \
	MOVE(movaps, xmm0, 0) MOVE(movaps, xmm1, 16) MOVE(movaps, xmm2, 32) MOVE(movaps, xmm3, 48) \
	MOVE(movaps, xmm4, 64) MOVE(movaps, xmm5, 80) MOVE(movaps, xmm6, 96) MOVE(movaps, xmm7, 112) \
	MOVE(mov, rdi, 128) MOVE(mov, rsi, 136) MOVE(mov, rdx, 144) MOVE(mov, rcx, 152) \
	MOVE(mov, r8, 160) MOVE(mov, r9, 168) MOVE(mov, rax, 176)
#define SAVE(move, name, offset) #move " %" #name ", " #offset "(%rsp);"
#define RESTORE(move, name, offset) #move " " #offset "(%rsp), %" #name ";"
#define THUNK \
	"sub $184, %rsp; .cfi_adjust_cfa_offset 184;" EACH_ARGUMENT(SAVE) \
	"mov %r11d, %esi; mov 184(%rsp), %rdx; call unsafe_call_note; mov %rax, %r11;" \
	EACH_ARGUMENT(RESTORE) "add $184, %rsp; .cfi_adjust_cfa_offset -184; jmp *%r11;"
#elif defined __aarch64__
#define STUB_SIZE 12
#define STUB "hint 34; mov x17, stub_number; b unsafe_call_thunk;" /* hint 34 is bti c */
#define EACH_ARGUMENT(move) \
	#move " x0, x1, [sp, 16];" #move " x2, x3, [sp, 32];" #move " x4, x5, [sp, 48];" \
	#move " x6, x7, [sp, 64];" #move " x8, x9, [sp, 80];" #move " q0, q1, [sp, 96];" \
	#move " q2, q3, [sp, 128];" #move " q4, q5, [sp, 160];" #move " q6, q7, [sp, 192];"
#define THUNK \
	"stp x29, x30, [sp, -224]!; .cfi_def_cfa_offset 224; .cfi_offset x29, -224; .cfi_offset x30, -216;" \
	"mov x29, sp;" EACH_ARGUMENT(stp) "mov x1, x17; mov x2, x30; bl unsafe_call_note; mov x16, x0;" \
	EACH_ARGUMENT(ldp) \
	"ldp x29, x30, [sp], 224; .cfi_def_cfa_offset 0; .cfi_restore x29; .cfi_restore x30; br x16;"
#elif defined __arm__
/* ARMv6 cannot load the number at once. None of these functions takes floating-point registers. */
#define STUB_SIZE 12
#define STUB "mov ip, #(stub_number & 255); orr ip, ip, #(stub_number & ~255); b unsafe_call_thunk;"
#define PROLOGUE ".arm; .fnstart;"
#define EPILOGUE ".fnend;"
#define THUNK \
	"push {r0, r1, r2, r3, r4, lr}; .save {r0, r1, r2, r3, r4, lr};" \
	"mov r1, ip; mov r2, lr; bl unsafe_call_note; mov ip, r0;" \
	"pop {r0, r1, r2, r3, r4, lr}; bx ip;"
#endif

#ifndef PROLOGUE
#define PROLOGUE ".cfi_startproc;"
#define EPILOGUE ".cfi_endproc;"
#endif

#define FUNCTION(name, code) \
	".p2align 4; .type " #name ", %function;" PROLOGUE #name ":" code EPILOGUE \
	".size " #name ", . - " #name ";"

#ifdef THUNK
HIDDEN void unsafe_call_stubs(void);
__asm__(".pushsection .text; .set stub_number, 0;"
	FUNCTION(unsafe_call_thunk, THUNK)
	FUNCTION(unsafe_call_stubs, REPEAT(MOST_FUNCTIONS) STUB ".set stub_number, stub_number + 1; .endr;")
	".popsection");
#define STUB_OF(number) ((void *) ((uintptr_t) unsafe_call_stubs + (size_t) (number) * STUB_SIZE))
#else
/* record refuses --realtime on such a processor. */
#define STUB_OF(number) NULL
#endif
/* clang-format on */

static struct unsafe_function {
	void *original;
	const char *name;
	uint8_t kind; /* enum unsafe_call_kind */
	bool reads_clock;
} functions[MOST_FUNCTIONS];

static unsigned function_count;

/* A negative number is the CPU clock of a thread or a process, or a device's clock. */
static bool is_in_vdso(clockid_t clock)
{
	return clock >= 0 && clock != CLOCK_PROCESS_CPUTIME_ID &&
	       clock != CLOCK_THREAD_CPUTIME_ID && clock != CLOCK_REALTIME_ALARM &&
	       clock != CLOCK_BOOTTIME_ALARM;
}

__attribute__((used)) HIDDEN void *unsafe_call_note(long first_argument, unsigned number,
						    void *caller);
void *unsafe_call_note(long first_argument, unsigned number, void *caller)
{
	const struct unsafe_function *function = &functions[number];
	const struct shared_state *state;

	if (function->reads_clock && is_in_vdso((clockid_t) first_argument))
		return function->original;
	state = recording_link_state();
	if (state && state->wants_realtime && !is_tracer_code(caller) &&
	    !is_libpthread_code(caller)) {
		thread_counters_catch_up();
		output_event(&(struct recorded_event){ .type = RECORDED_UNSAFE_CALL,
						       .numbers = { function->kind },
						       .text = function->name },
			     caller);
	}
	return function->original;
}

/* This cuts the list into its names, which must last. */
static void hook_list(struct dynamic_module *libc, char *list, enum unsafe_call_kind kind,
		      bool reads_clock)
{
	for (char *end; STUB_OF(0) && function_count < MOST_FUNCTIONS && (end = strchr(list, ' '));
	     list = end + 1) {
		struct unsafe_function *function = &functions[function_count];
		char *alias;

		*end = '\0';
		if ((alias = strchr(list, '=')))
			*alias++ = '\0';
		*function = (struct unsafe_function){ NULL, alias ?: list, kind, reads_clock };
		if (!rebind_find_in_libc(list))
			continue;
		rebind_definitions(libc, (const struct hook[]){ { list, STUB_OF(function_count),
								  &function->original },
								{ 0 } });
		function_count++;
		if (alias)
			rebind_stored_pointers(libc, list);
	}
}

void unsafe_calls_hook(struct dynamic_module *libc)
{
	static char locking[] = LOCKING_FUNCTIONS INTERNALLY_LOCKING_FUNCTIONS;
	static char waiting[] = WAITING_FUNCTIONS;
	static char entering[] = FILE_FUNCTIONS COMMUNICATING_FUNCTIONS PROCESS_FUNCTIONS;
	static char clocks[] = CLOCK_FUNCTIONS;

	hook_list(libc, locking, UNSAFE_LOCK, false);
	hook_list(libc, waiting, UNSAFE_WAIT, false);
	hook_list(libc, entering, UNSAFE_SYSTEM_CALL, false);
	hook_list(libc, clocks, UNSAFE_SYSTEM_CALL, true);
}
