/*
 * The oracle's walk on 32-bit ARM. There libgcc does not tell of signal frames, nor of the frame at
 * which it stops, and it must start beyond lttng-ust.
 */
#include <sys/mman.h>

#include "mark_site.h"

enum {
	SITE_REACH = 16 << 10,
	LONGEST_ENTRY_CODE = 64,
};

typedef void frame_visitor(void *argument, uintptr_t address, bool is_interrupted);

static __thread __attribute__((tls_model("initial-exec"))) struct arm_walk {
	frame_visitor *visit;
	void *argument;
	unsigned count;
	uintptr_t last;
} * current_walk;

static _Unwind_Ptr (*find_in_libc)(_Unwind_Ptr, int *);

/* Its table tells libgcc that its caller has these registers: r4 to r11, sp and pc. */
__attribute__((visibility("hidden"))) void backtrace_from(const uintptr_t registers[10],
							  _Unwind_Trace_Fn trace);
__asm__(".pushsection .text.backtrace_from, \"ax\"; .syntax unified; .p2align 2\n"
	".type backtrace_from, %function; backtrace_from: .fnstart\n"
	"push {r4-r10, lr}\n"
	"ldm r0, {r0, r2-r10}\n"
	"push {r0, r2-r10}\n"
	".unwind_raw 40, 0x8a, 0xff\n" /* pop r4 to r11, sp and pc */
	"mov r0, r1\n"
	"bl _Unwind_Backtrace\n"
	"add sp, #40\n"
	"pop {r4-r10, pc}\n"
	".fnend; .popsection");

/* glibc's trampolines begin with "mov.w r7, #SYS_sigreturn" or the same for SYS_rt_sigreturn. */
static bool is_trampoline(uintptr_t address)
{
	return !memcmp((void *) address, "\x4f\xf0\x77\x07\x00\xdf", 6) ||
	       !memcmp((void *) address, "\x4f\xf0\xad\x07\x00\xdf", 6);
}

/* libgcc asks this for each frame's table, by its address less 2. The first is backtrace_from's. */
_Unwind_Ptr __gnu_Unwind_Find_exidx(_Unwind_Ptr instruction, int *ret_count)
{
	struct arm_walk *walk = current_walk;

	if (walk && walk->count++) {
		const uintptr_t address = (instruction + 2) & ~(uintptr_t) 1;

		walk->visit(walk->argument, address, walk->last && is_trampoline(walk->last));
		walk->last = address;
	}
	if (!find_in_libc)
		find_in_libc = dlsym(RTLD_NEXT, "__gnu_Unwind_Find_exidx");
	return find_in_libc(instruction, ret_count);
}

static _Unwind_Reason_Code go_on(struct _Unwind_Context *frame, void *unused)
{
	return current_walk->count <= MAX_FRAMES + 1 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static const struct mark_site *find_site(uintptr_t from)
{
	for (uintptr_t place = from; place < from + SITE_REACH; place += sizeof(uintptr_t)) {
		const struct mark_site *site = (const struct mark_site *) place;
		unsigned char is_resident;

		if ((uintptr_t) &site->seal % 4096 == 0 &&
		    mincore((void *) &site->seal, 1, &is_resident))
			break;
		if (site->seal == MARK_SITE_SEAL(site))
			return site;
	}
	return NULL;
}

/* Returns whether it reached the program's entry. An event that is no MARK gets one frame. */
static bool walk_from_site(const struct lttng_ust_probe_ctx *probe, frame_visitor *visit,
			   void *argument)
{
	const struct mark_site *site = find_site((uintptr_t) probe - sizeof(site->registers));
	struct arm_walk walk = { visit, argument }, *outer = current_walk;
	uintptr_t registers[10] = { [9] = (uintptr_t) probe->ip };

	if (!site) {
		visit(argument, registers[9] & ~(uintptr_t) 1, false);
		return false;
	}
	memcpy(registers, site->registers, sizeof(site->registers));
	current_walk = &walk;
	backtrace_from(registers, go_on);
	current_walk = outer;
	return walk.last - getauxval(AT_ENTRY) < LONGEST_ENTRY_CODE;
}
