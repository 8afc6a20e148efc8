/*
 * Emits below hand-written and generated code that is sound. The label names it. With
 * $BEYOND_LIBGCC, adds the kinds on which libgcc's unwinder crashes.
 */
#include <setjmp.h>

#include "mark.h"
#include "odd_frames.h"
#include "processor.h"
#include "provider/common.h"

static const char *volatile label;
static jmp_buf way_back;

FRAME static void emit(void)
{
	MARK(label, 0);
}

FRAME static void emit_and_leave(void)
{
	emit();
	longjmp(way_back, 1);
}

FRAME static void on_trap(int number, siginfo_t *info, void *context)
{
	emit();
	INTERRUPTED_PC(context) += TRAP_SIZE;
}

FRAME static void on_null_call(int number, siginfo_t *info, void *context)
{
	if (!is(label, "null call"))
		abort();
	emit_and_leave();
	STAY();
}

FRAME static void on_first_signal(int number, siginfo_t *info, void *context)
{
	raise(SIGUSR2);
	STAY();
}

FRAME static void on_second_signal(int number, siginfo_t *info, void *context)
{
	emit();
	STAY();
}

/* The same address is a return address in one stack and an interrupted instruction in the next. */
FRAME static void share_an_address(void)
{
	label = "ends with a call";
	if (!setjmp(way_back))
		ends_with_a_call(emit_and_leave);
	label = "starts with a trap";
	starts_with_a_trap();
	STAY();
}

FRAME static void run_generated_code(const char *code, size_t size, int protection)
{
	/* At the start of a page, so that looking back for a call instruction can go too far. */
	char *pages = map_memory(2 * getpagesize()), *page = pages + getpagesize();

	place_code(page, code, size);
	REQUIRE(mprotect(pages, getpagesize(), PROT_NONE) == 0);
	REQUIRE(mprotect(page, getpagesize(), protection) == 0);
	((void (*)(callback *)) page)(emit);
	munmap(pages, 2 * getpagesize());
}

FRAME static void generated(void)
{
	static const char framed[] = CALL_FIRST_WITH_FRAME, frameless[] = CALL_FIRST_WITHOUT_FRAME;

	label = "generated";
	run_generated_code(framed, sizeof(framed), PROT_READ | PROT_EXEC);
	label = "generated without a frame";
	run_generated_code(frameless, sizeof(frameless), PROT_READ | PROT_EXEC);
	label = "generated and unreadable";
	if (getenv("BEYOND_LIBGCC"))
		run_generated_code(framed, sizeof(framed), PROT_EXEC);
	STAY();
}

FRAME static void each_kind(void)
{
	static char other_stack[256 * KIB] __attribute__((aligned(16)));
	callback *volatile nowhere = NULL;

	share_an_address();
	generated();
	label = "frame pointer only";
	bare_with_frame_pointer(emit);
	label = "cfa in another register";
	cfa_from_other_register(emit);
	label = "linked stack";
	switch_and_link(emit, other_stack + sizeof(other_stack));
	label = "two signals";
	raise(SIGUSR1);
	label = "null call";
	if (getenv("BEYOND_LIBGCC") && !setjmp(way_back))
		nowhere(); /* NOLINT(clang-analyzer-core.CallAndMessage) */
	STAY();
}

int main(void)
{
	handle_signal(SIGILL, on_trap, 0);
	handle_signal(SIGUSR1, on_first_signal, 0);
	handle_signal(SIGUSR2, on_second_signal, 0);
	for (int round = 0; round < 3; round++) {
		handle_signal(SIGSEGV, on_null_call, SA_NODEFER | SA_RESETHAND);
		each_kind();
	}
	return 0;
}
