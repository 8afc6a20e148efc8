/* SPDX-License-Identifier: MIT */
/*
 * The stack walker. A walk follows the stack from the innermost frame outward, by applying each
 * frame's rule (see rule.h). struct walk is the result, and struct walker is the current position.
 * Every function but unwind_init is async-signal-safe.
 *
 * A walk can keep a "log" of every stack word that it depended on: the address of each return
 * address (its "slot"), and the address and value of each other word (a "check"). As long as those
 * words and the walk's modules are unchanged, a new walk would give the same result. The caches in
 * src/stack/cache rely on that.
 */
#ifndef STACK_UNWIND_WALK_H
#define STACK_UNWIND_WALK_H

#include <limits.h>

#include "common/format/stack_text.h"
#include "stack/arch/arch.h"
#include "stack/unwind/rule.h"

/*
 * The registers of a frame. For the frame pointer, only the address of its value is kept, and the
 * value is loaded only if a rule uses it.
 */
struct frame_state {
	uintptr_t pc_slot; /* where raw_pc was read */
	uintptr_t raw_pc;
	uintptr_t sp;
	uintptr_t fp_slot; /* always readable */
#if ARCH_HAS_SECOND_FP
	uintptr_t second_fp_slot;
#endif
};

/*
 * A stack word other than a return address, such as a saved frame pointer, that the walk read in
 * order to find the caller of this frame.
 */
struct walk_check {
	uintptr_t slot;
	uintptr_t value;
	uintptr_t frame;
};

/* A module that a walk passed through, and that can be unloaded. */
struct walk_module {
	uintptr_t start;
	uintptr_t end;
	uint64_t identity;
	unsigned first_frame;
	bool is_certain; /* see module_identity */
};

static inline bool walk_module_holds(const struct walk_module *module, uintptr_t address)
{
	return address - module->start < module->end - module->start;
}

enum walk_end {
	WALK_OPEN,     /* there may be more frames */
	WALK_COMPLETE, /* reached the outermost frame */
	WALK_LOST,     /* could not find the next frame */
};

enum {
	WALK_MAX_MODULES = 8,
	/* A walk logs at most this many more checks than frames. */
	WALK_SPARE_CHECKS = 16,
	WALK_NEVER = INT_MAX,
};

struct walk {
	uintptr_t *addresses;
	uintptr_t *slots; /* where each address was read, or NULL if the walk keeps no log */
	struct walk_check *checks;
	unsigned count;
	unsigned check_count;
	unsigned module_count;
	unsigned first_guess;	 /* the first frame whose caller was guessed, or WALK_NEVER */
	unsigned first_unproven; /* the first frame that may be garbage, or WALK_NEVER */
	enum walk_end end;
	bool is_unrepeatable; /* depended on more than the log holds, so it cannot be cached */
	/* A frame is in generated code, or in a module that did not fit in modules. */
	bool has_unlisted_code;
	uint64_t salt; /* rule_salt as the walk began */
	/* The sp at which the walk first crossed, or may have skipped, a signal frame, or 0. */
	uintptr_t barrier_sp;
	uintptr_t last_sp;
	/*
	 * Two walks have the same stamp only if they have the same modules, and no library was
	 * loaded or unloaded between them. 0 means unknown.
	 */
	uint64_t modules_stamp;
	struct walk_module modules[WALK_MAX_MODULES]; /* in the order of their first frames */
};

enum {
	SIGNAL_STACK_PAGES = 8
};

/*
 * A cache that saves the system calls that probe an alternate signal stack. Each key is a hash of a
 * page, the sp and the frames so far. A key is added only after its page has proved to lie between
 * those frames and the kernel's signal frame. A later walk with the same key can then read that
 * page without a probe.
 */
struct signal_stack_pages {
	uint64_t keys[SIGNAL_STACK_PAGES];
	unsigned next;
};

/* The position of a walk: the next frame to add, and the memory that is known to be readable. */
struct walker {
	struct frame_state frame;
	uintptr_t context; /* the ucontext_t that holds this frame's registers, or 0 */
	uintptr_t floor;   /* memory from here up to ceiling is readable */
	uintptr_t ceiling;
	bool is_on_own_stack;
	bool by_frame_pointer;
	/* frame.sp is only a lower bound, so the next step must use the frame pointer. */
	bool sp_is_loose;

	/*
	 * Where the walk began, or the last frame that a signal interrupted. A rule that needs a
	 * register other than sp and fp unwinds again from here: see retrace_register.
	 */
	struct frame_state origin;
	uintptr_t origin_context;

	struct signal_stack_pages *known_pages; /* or NULL */
	unsigned probed_count;
	uint64_t probed_keys[2];
};

/* Call this once, from a constructor. */
void unwind_init(void);

static inline void walk_reset(struct walk *walk)
{
	walk->count = 0;
	walk->check_count = 0;
	walk->module_count = 0;
	walk->first_guess = WALK_NEVER;
	walk->first_unproven = WALK_NEVER;
	walk->end = WALK_OPEN;
	walk->is_unrepeatable = false;
	walk->has_unlisted_code = false;
	walk->salt = load_relaxed(&rule_salt);
	walk->barrier_sp = 0;
	walk->last_sp = 0;
	walk->modules_stamp = 0;
}

/* start must be the caller's own frame, from ARCH_FRAME_HERE. */
void walker_init(struct walker *walker, const struct frame_state *start,
		 struct signal_stack_pages *known_pages);

/* Moves to the frame that a signal interrupted. The context must be readable. */
void walker_enter_context(struct walker *walker, uintptr_t context);

/* Adds frames until the walk ends or has limit of them. */
void walk_advance(struct walk *walk, struct walker *walker, unsigned limit);

/*
 * Returns the rule for the frame that will become addresses[count], from the cache if possible. If
 * the frame's module is unloadable, adds it to walk->modules. *ret_module is set to that entry if
 * the module's rules are cached under its identity, and otherwise to NULL.
 */
rule_t walk_find_rule(struct walk *walk, uintptr_t pc, uint32_t interruption,
		      struct walk_module **ret_module);

/*
 * Finds the module of a frame, but only if that module is safe to read. A real frame keeps its
 * module loaded. A guessed frame may be garbage, and point into a module that another thread is
 * unloading.
 */
bool walk_find_module(const struct walk *walk, unsigned frame, uintptr_t instruction,
		      struct loaded_module *ret);

/* Returns the entry of walk->modules that holds the address, or NULL. */
struct walk_module *walk_module_at(const struct walk *walk, uintptr_t address);

static inline bool walk_is_short_of(const struct walk *walk, unsigned limit)
{
	return walk->end == WALK_OPEN && walk->count < limit;
}

/* Whether the walk passed through code that may be unloaded or replaced before the next walk. */
static inline bool walk_has_transient_code(const struct walk *walk)
{
	return walk->module_count || walk->has_unlisted_code;
}

#if NATIVE_WALKER
/*
 * Returns the address under which a frame's rule is cached. On 32-bit ARM it keeps the Thumb bit.
 */
static inline uintptr_t rule_address(uintptr_t raw_pc)
{
	return ARCH_HAS_MODES ? raw_pc : arch_strip(raw_pc);
}
#endif

/*
 * Returns the address at which to look up a frame's function and module. That is the return address
 * minus 1, which lies in the call, or the exact address of an interrupted instruction.
 */
static inline uintptr_t frame_instruction(const uintptr_t *addresses, unsigned index)
{
	return addresses[index] - (index == 0 || addresses[index - 1] != STACK_ADDRESS_SIGNAL);
}

#endif
