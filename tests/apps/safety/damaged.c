/*
 * Emits below frames that lead anywhere. The label names the damage, and the number is the index of
 * the wild value. Each comes after an intact event from the same place.
 */
#include <alloca.h>
#include <sys/syscall.h>

#include "mark.h"
#include "odd_frames.h"
#include "processor.h"
#include "provider/common.h"
#include "refuse.h"

enum {
	PAGE = 4096
};

static const char *volatile label;
static uintptr_t wild[64], trampoline;
static size_t wild_count, current;

FRAME static void emit(void)
{
	MARK(label, current);
}

static void add_wild(uintptr_t value)
{
	wild[wild_count++] = value;
}

static void collect_wild_values(void)
{
	static const uintptr_t numbers[] = { 0,
					     1,
					     PAGE,
					     0x4141414141414141,
					     0x7ffffffffff8,
					     0x800000000000,
					     0xffffffff81000000,
					     0xffffffffff600000, /* vsyscall: execute-only */
					     -16,
					     -8,
					     -1 };
	static uintptr_t loop[4] = { (uintptr_t) loop, (uintptr_t) loop, (uintptr_t) loop };
	/* Far from where the kernel puts mappings, so that no later one fills the hole. */
	char *pages = mmap((void *) 0x200000000000, 5 * PAGE, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
	int empty_file = memfd_create("empty", 0);

	for (size_t i = 0; i < LENGTH(numbers); i++)
		add_wild(numbers[i]);
	/* Junk, a forbidden page, junk, a hole, and a page of a file that raises SIGBUS. */
	REQUIRE(pages != MAP_FAILED);
	memset(pages, 0x5a, 5 * PAGE);
	REQUIRE(mprotect(pages + PAGE, PAGE, PROT_NONE) == 0);
	REQUIRE(munmap(pages + 3 * PAGE, PAGE) == 0);
	REQUIRE(mmap(pages + 4 * PAGE, PAGE, PROT_READ, MAP_SHARED | MAP_FIXED, empty_file, 0) !=
		MAP_FAILED);
	for (int page = 1; page < 5; page++) {
		for (int offset = -16; offset <= 8; offset += 4)
			add_wild((uintptr_t) (pages + page * PAGE + offset));
	}
	add_wild((uintptr_t) loop);
	add_wild((uintptr_t) bare_with_fp + 1); /* code, but not after a call */
	add_wild((uintptr_t) switch_and_end + 1);
	add_wild((uintptr_t) "constant data");
	add_wild((uintptr_t) __builtin_frame_address(0) - 512 * KIB);
	add_wild((uintptr_t) __builtin_frame_address(0) + 4096 * KIB);
}

FRAME static void smash(int slot, uintptr_t value, const char *damage)
{
	volatile uintptr_t *frame = __builtin_frame_address(0);
	uintptr_t intact = frame[slot];

	for (volatile int pass = 0; pass < 3; pass++) {
		label = pass == 1 ? damage : "intact";
		frame[slot] = pass == 1 ? value : intact;
		emit();
	}
}

FRAME static void victim(int slot, uintptr_t value, const char *damage)
{
	USE(alloca(slot + 1)); /* so that this frame is found through the frame pointer */
	smash(slot, value, damage);
	STAY();
}

/* What follows the trampoline's address is taken for the interrupted registers. */
FRAME static void forge_signal_frame(uintptr_t value)
{
	volatile uintptr_t registers[128];

	for (size_t i = 0; i < LENGTH(registers); i++)
		registers[i] = value;
	smash(1, trampoline, "forged signal frame");
	STAY();
}

FRAME static void on_signal(int number, siginfo_t *info, void *context)
{
	uintptr_t intact = INTERRUPTED_SP(context);

	trampoline = (uintptr_t) __builtin_return_address(0);
	label = "interrupted sp";
	INTERRUPTED_SP(context) = wild[current];
	emit();
	INTERRUPTED_SP(context) = intact;
}

FRAME static void *each_damage(void *unused)
{
	pid_t pid = getpid();

	register_with_lttng();
	refuse_system_calls();
	for (current = 0; current < wild_count; current++) {
		victim(1, wild[current], "return address");
		victim(0, wild[current], "saved fp");
		label = "bare";
		bare_with_fp(emit, wild[current]);
		label = "cfa";
		cfa_from_fp(emit, wild[current]);
		label = "loaded cfa";
		cfa_through_fp(emit, wild[current]);
		REQUIRE(syscall(SYS_tgkill, pid, gettid(), SIGUSR1) == 0);
		forge_signal_frame(wild[current]);
	}
	return NULL;
}

int main(void)
{
	collect_wild_values();
	handle_signal(SIGUSR1, on_signal, 0);
	join(start_thread(each_damage, NULL));
	each_damage(NULL);
	return 0;
}
