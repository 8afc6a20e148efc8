/* SPDX-License-Identifier: MIT */
/*
 * One walk up the stack. All of it is async-signal-safe.
 *
 * A walk can log every word of the stack that it depended on. While those words and its modules
 * stay the same, so does the walk, which is what src/stack/cache builds on.
 */
#ifndef STACK_UNWIND_WALK_H
#define STACK_UNWIND_WALK_H

#include <limits.h>

#include "common/format/stack_text.h"
#include "stack/arch/arch.h"
#include "stack/unwind/rule.h"

/* The registers of a frame. The frame pointer is loaded only if a rule uses it. */
struct frame_state {
	uintptr_t pc_slot; /* where raw_pc was read */
	uintptr_t raw_pc;
	uintptr_t sp;
	uintptr_t fp_slot; /* always readable */
#if ARCH_HAS_SECOND_FP
	uintptr_t second_fp_slot;
#endif
};

/* A word, other than a return address, that the step from a frame to its caller read. */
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
	WALK_OPEN,
	WALK_COMPLETE,
	WALK_LOST,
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
	unsigned first_unproven; /* the first frame that may be junk, or WALK_NEVER */
	enum walk_end end;
	bool is_unrepeatable;	/* it depended on more than the log holds */
	bool has_unlisted_code; /* generated, or in a module that the list had no room for */
	uint64_t salt;		/* rule_salt as the walk began */
	uintptr_t barrier_sp;	/* where it first met, or may have skipped, a signal frame; or 0 */
	uintptr_t last_sp;
	/* The same only for the same modules with no library come or gone since, or 0. */
	uint64_t modules_stamp;
	struct walk_module modules[WALK_MAX_MODULES]; /* in the order of their first frames */
};

enum {
	SIGNAL_STACK_PAGES = 8
};

/*
 * Spares a handler on an alternate stack its probes. Each key stands for a page that a walk needed
 * after exactly the same frames at exactly the same place, and that then proved to lie between
 * those frames and the kernel's signal frame.
 */
struct signal_stack_pages {
	uint64_t keys[SIGNAL_STACK_PAGES];
	unsigned next;
};

/* Where a walk stands: the frame that comes next, and what may be read. */
struct walker {
	struct frame_state frame;
	uintptr_t context; /* the ucontext_t that holds this frame's registers, or 0 */
	uintptr_t floor;   /* memory from here up to ceiling is readable */
	uintptr_t ceiling;
	bool is_on_own_stack;
	bool by_frame_pointer;
	bool sp_is_loose; /* frame.sp is only a lower bound, so only the frame pointer can lead on
			   */

	/* The innermost frame since which all registers are known or saved, for rules that need
	 * more. */
	struct frame_state origin;
	uintptr_t origin_context;

	struct signal_stack_pages *known_pages; /* or NULL */
	unsigned probed_count;
	uint64_t probed_keys[2];
};

/* Once, from a constructor. */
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
 * The rule for the frame that will be addresses[count], from the cache if it can be trusted. Lists
 * the frame's module. *ret_module is that entry if the module's rules are cached under it, else
 * NULL.
 */
rule_t walk_find_rule(struct walk *walk, uintptr_t pc, uint32_t interruption,
		      struct walk_module **ret_module);

/*
 * The module of a frame, if it is safe to read. A true frame keeps its module loaded, but junk can
 * point into one that another thread is unloading.
 */
bool walk_find_module(const struct walk *walk, unsigned frame, uintptr_t instruction,
		      struct loaded_module *ret);

/* NULL if no listed module holds the address. */
struct walk_module *walk_module_at(const struct walk *walk, uintptr_t address);

static inline bool walk_is_short_of(const struct walk *walk, unsigned limit)
{
	return walk->end == WALK_OPEN && walk->count < limit;
}

/* Whether it passed through code that may be gone, or be other code, by the next walk. */
static inline bool walk_has_transient_code(const struct walk *walk)
{
	return walk->module_count || walk->has_unlisted_code;
}

#if NATIVE_WALKER
/* The address that a frame's rule is found by. */
static inline uintptr_t rule_address(uintptr_t raw_pc)
{
	return ARCH_HAS_MODES ? raw_pc : arch_strip(raw_pc);
}
#endif

/* The address by which a frame's function and module are found. */
static inline uintptr_t frame_instruction(const uintptr_t *addresses, unsigned index)
{
	return addresses[index] - (index == 0 || addresses[index - 1] != STACK_ADDRESS_SIGNAL);
}

#endif
