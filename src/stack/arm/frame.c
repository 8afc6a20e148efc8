/* SPDX-License-Identifier: MIT */
#include "stack/arm/frame.h"

#include <sys/param.h>

#include "common/base/compiler.h"
#include "stack/arm/exidx.h"
#include "stack/arm/literals.h"

enum {
	/*
	 * A "way" is one execution path through the code. Each way takes different branches, and
	 * all the ways of a search share one budget of instructions: QUICK_SEARCH or
	 * THOROUGH_SEARCH.
	 */
	MAX_WAYS = 128,
	MAX_LAPS = 3,
	QUICK_SEARCH = 600,
	THOROUGH_SEARCH = 12000,
	/*
	 * One way is not enough, because a way may take a branch that the real program never can,
	 * and the compiler may let such a branch lead anywhere.
	 */
	WAYS_TO_COMPARE = 4,
	LONGEST_FUNCTION = 64 << 10,
	/*
	 * How many bytes of code may precede a function's push. That code reserves stack space for
	 * the arguments in r0 to r3.
	 */
	LONGEST_PREAMBLE = 24,
};

static const uint8_t saved_registers[ARM_SAVED_COUNT] = { ARM_LR, ARM_THUMB_FP, ARM_FP };
/*
 * The registers on which a CFA can be based. A call preserves other registers too, but the walker
 * tracks only these from frame to frame.
 */
static const uint8_t base_registers[ARM_SAVED_COUNT] = { ARM_SP, ARM_THUMB_FP, ARM_FP };

enum code_stretch {
	ANYWHERE,
	IN_PROLOGUE, /* up to the function's first call */
	IN_BODY,
};

/*
 * The state of a function at its first call: where it has saved each of saved_registers, and the
 * value of each of base_registers.
 */
struct prologue {
	uintptr_t start; /* 0 if none was found */
	uint8_t depths[ARM_SAVED_COUNT];
	struct arm_value bases[ARM_SAVED_COUNT];
};

struct search {
	struct cfi_span code;
	unsigned ways;
	unsigned instructions;
	unsigned max_instructions;
	unsigned way_length;
	unsigned laps;	      /* how often this way has returned to a checkpoint */
	uintptr_t checkpoint; /* an earlier pc of this way: see goes_in_circles */
	struct arm_machine machine;
};

static uint32_t status_at(uintptr_t address)
{
	return address & 1 ? ARM_STATUS_THUMB : 0;
}

static void search_begin(struct search *search)
{
	search->ways = search->instructions = 0;
}

static bool start_way(struct search *search, uintptr_t address, uint32_t status)
{
	arm_machine_init(&search->machine, search->code, address & ~(uintptr_t) 1, status,
			 search->ways);
	search->way_length = search->laps = search->checkpoint = 0;
	return search->ways++ < MAX_WAYS && search->instructions < search->max_instructions;
}

static bool start_way_after_call(struct search *search, uintptr_t return_address)
{
	const bool may_go_on = start_way(search, return_address, status_at(return_address));

	arm_machine_return_from_call(&search->machine);
	return may_go_on;
}

/* Whether the instruction looks like push, or like str or strd with "[sp, #-n]!". */
static bool may_push(struct cfi_span code, uintptr_t address)
{
	const uint32_t half = arm_code_half(code, address & 1 ? address - 1 : address + 2);

	if (address & 1)
		return half >> 8 == 0xb5 || half == 0xe92d || half == 0xf84d || half == 0xe96d;
	return half == 0xe92d || half == 0xe52d || half == 0xe16d;
}

static uintptr_t address_of(const struct arm_machine *machine)
{
	return machine->pc | machine->is_thumb;
}

/* Whether a way that began at the start of a function has run into another function. */
static bool has_strayed(const struct arm_machine *machine, enum code_stretch stretch)
{
	const struct arm_value sp = machine->registers[ARM_SP];

	/* The function has popped its frame, so what follows is a tail call. */
	if (sp.kind == ARM_SUM && sp.reg == ARM_SP && sp.offset == 0 && machine->store_count)
		return true;
	/* After a call that never returns, the way can fall into the next function's prologue. */
	return stretch == IN_BODY && may_push(machine->code, address_of(machine));
}

/*
 * Detects a way that is stuck in a loop, which would use up the budget of the other ways. This is
 * Brent's cycle detection: the checkpoint moves to pc whenever the way's length is a power of two.
 */
static bool goes_in_circles(struct search *search)
{
	const unsigned length = ++search->way_length;

	if (search->machine.pc == search->checkpoint)
		return ++search->laps > MAX_LAPS;
	if (!(length & (length - 1)))
		search->checkpoint = search->machine.pc;
	return false;
}

static enum arm_outcome run_to_call_or_return(struct search *search, enum code_stretch stretch)
{
	while (search->instructions++ < search->max_instructions && !goes_in_circles(search)) {
		enum arm_outcome outcome;

		if (stretch != ANYWHERE && has_strayed(&search->machine, stretch))
			break;
		outcome = arm_machine_step(&search->machine);
		if (outcome != ARM_GOES_ON)
			return outcome;
	}
	return ARM_STUCK;
}

static unsigned depth_of(struct arm_value value, unsigned reg, struct arm_value cfa)
{
	const int32_t distance = cfa.offset - value.offset;

	if (arm_same(value, arm_sum(reg, 0)))
		return 0;
	if (value.kind != ARM_LOADED || value.reg != cfa.reg || distance <= 0 ||
	    distance % ARM_WORD)
		return ARM_DEPTH_LOST;
	return MIN(distance / ARM_WORD, ARM_DEPTH_LOST);
}

/* Call this after the machine has returned. Derives the layout of the frame that it started in. */
static bool read_frame(const struct arm_machine *machine, struct arm_frame *ret)
{
	const struct arm_value cfa = machine->registers[ARM_SP];

	ret->cfa_offset = cfa.offset;
	ret->cfa_register = cfa.reg;
	for (unsigned i = 0; i < ARM_SAVED_COUNT; i++) {
		const unsigned reg = saved_registers[i];

		ret->depths[i] =
			depth_of(machine->registers[reg == ARM_LR ? ARM_PC : reg], reg, cfa);
	}
	return cfa.kind == ARM_SUM && cfa.offset % ARM_WORD == 0 &&
	       ret->depths[ARM_SAVED_RETURN_ADDRESS] != ARM_DEPTH_LOST;
}

/*
 * The inverse of read_frame: given the frame's layout at the call where the machine has stopped,
 * makes the machine return from that frame.
 */
static void leave_frame(struct arm_machine *machine, const struct arm_frame *frame)
{
	const struct arm_value cfa =
		arm_plus(machine->registers[frame->cfa_register], frame->cfa_offset);

	for (unsigned i = 0; i < ARM_SAVED_COUNT; i++) {
		struct arm_value *value = &machine->registers[saved_registers[i]];

		if (frame->depths[i] == ARM_DEPTH_LOST)
			*value = (struct arm_value){ 0 };
		else if (frame->depths[i])
			*value = arm_machine_load(
				machine, arm_plus(cfa, -(int64_t) frame->depths[i] * ARM_WORD));
	}
	machine->registers[ARM_SP] = cfa;
	machine->registers[ARM_PC] = machine->registers[ARM_LR];
}

static bool read_frame_at_call(const struct arm_machine *machine, struct arm_frame *ret)
{
	return read_frame(machine, ret) &&
	       (ret->cfa_register == ARM_SP || ret->cfa_register == ARM_THUMB_FP ||
		ret->cfa_register == ARM_FP);
}

static bool are_same(const struct arm_frame *a, const struct arm_frame *b)
{
	return a->cfa_register == b->cfa_register && a->cfa_offset == b->cfa_offset &&
	       !__builtin_memcmp(a->depths, b->depths, sizeof(a->depths));
}

/*
 * Tries further ways until one reaches a return, and derives the frame from it. The result can be
 * wrong if the way passed a call that never returns.
 */
static bool find_return(struct search *search, uintptr_t return_address, struct arm_frame *ret)
{
	while (start_way_after_call(search, return_address)) {
		enum arm_outcome outcome;

		while ((outcome = run_to_call_or_return(search, ANYWHERE)) == ARM_CALLS)
			arm_machine_return_from_call(&search->machine);
		if (outcome == ARM_RETURNS && read_frame_at_call(&search->machine, ret))
			return true;
	}
	return false;
}

/* Returns how many bytes below the initial sp the register's initial value was saved, or 0. */
static int32_t stored_depth(const struct arm_machine *machine, unsigned reg)
{
	for (unsigned i = 0; i < machine->store_count; i++) {
		const struct arm_value address = machine->stores[i].address;

		if (arm_same(machine->stores[i].value, arm_sum(reg, 0)) && address.reg == ARM_SP &&
		    address.offset < 0)
			return -address.offset;
	}
	return 0;
}

/*
 * Runs from start to the first call, and leaves the machine there. Returns whether the code saved
 * the return address on the way, as a prologue does.
 */
static bool run_prologue(struct search *search, uintptr_t start)
{
	search_begin(search);
	while (start_way(search, start, status_at(start))) {
		if (run_to_call_or_return(search, IN_PROLOGUE) == ARM_CALLS)
			return stored_depth(&search->machine, ARM_LR);
	}
	return false;
}

/* Whether the code at start reserves stack space, and then leads straight to the push. */
static bool is_preamble(struct search *search, uintptr_t start, uintptr_t push)
{
	struct arm_machine *machine = &search->machine;
	const struct arm_value *sp = &machine->registers[ARM_SP];

	search_begin(search);
	start_way(search, start, status_at(start));
	for (uintptr_t last = 0; machine->pc < (push & ~(uintptr_t) 1);) {
		if (machine->pc <= last)
			return false;
		last = machine->pc;
		if (arm_machine_step(machine) != ARM_GOES_ON || sp->kind != ARM_SUM ||
		    sp->reg != ARM_SP || sp->offset >= 0 || sp->offset < -4 * ARM_WORD)
			return false;
	}
	return machine->pc == (push & ~(uintptr_t) 1);
}

/* Returns the address of the nearest prologue before a call, or 0 if none is found above floor. */
static uintptr_t find_prologue(struct search *search, uintptr_t return_address, uintptr_t floor)
{
	const unsigned step = return_address & 1 ? 2 : 4;
	const uintptr_t reach = MIN(return_address - floor, LONGEST_FUNCTION);

	for (uintptr_t distance = step; distance <= reach; distance += step) {
		const uintptr_t push = return_address - distance;

		if (!may_push(search->code, push) || !run_prologue(search, push) ||
		    !arm_is_instruction(search->code, push))
			continue;
		for (unsigned before = step; before <= MIN(LONGEST_PREAMBLE, push - floor);
		     before += step) {
			if (is_preamble(search, push - before, push) &&
			    arm_is_instruction(search->code, push - before))
				return push - before;
		}
		return push;
	}
	return 0;
}

/* The combined result of running many ways from a function's prologue to one of its calls. */
struct frame_survey {
	bool has_reached; /* some way reached the call */
	/* Whether each of base_registers differed there from its value after the prologue. */
	bool has_moved[ARM_SAVED_COUNT];
};

static void note_arrival(struct frame_survey *survey, const struct arm_machine *machine,
			 const struct prologue *prologue)
{
	survey->has_reached = true;
	for (unsigned i = 0; i < ARM_SAVED_COUNT; i++)
		survey->has_moved[i] |=
			!arm_same(machine->registers[base_registers[i]], prologue->bases[i]);
}

static struct frame_survey survey_call(struct search *search, const struct prologue *prologue,
				       uintptr_t return_address)
{
	struct arm_machine *machine = &search->machine;
	struct frame_survey survey = { 0 };

	search_begin(search);
	while (start_way(search, prologue->start, status_at(prologue->start))) {
		for (enum code_stretch stretch = IN_PROLOGUE;
		     run_to_call_or_return(search, stretch) == ARM_CALLS; stretch = IN_BODY) {
			if (address_of(machine) == return_address)
				note_arrival(&survey, machine, prologue);
			arm_machine_return_from_call(machine);
		}
	}
	return survey;
}

static void read_prologue(const struct arm_machine *machine, struct prologue *ret)
{
	for (unsigned i = 0; i < ARM_SAVED_COUNT; i++) {
		ret->depths[i] =
			MIN(stored_depth(machine, saved_registers[i]) / ARM_WORD, ARM_DEPTH_LOST);
		ret->bases[i] = machine->registers[base_registers[i]];
	}
}

static struct arm_value base_of(const struct prologue *prologue, unsigned reg)
{
	return prologue->bases[reg == ARM_SP	     ? 0
			       : reg == ARM_THUMB_FP ? ARM_SAVED_THUMB_FP
						     : ARM_SAVED_FP];
}

/* Whether the frame has exactly the layout that the prologue creates. */
static bool prologue_makes(const struct prologue *prologue, const struct arm_frame *frame)
{
	return prologue->start &&
	       !__builtin_memcmp(prologue->depths, frame->depths, sizeof(frame->depths)) &&
	       arm_same(arm_plus(base_of(prologue, frame->cfa_register), frame->cfa_offset),
			arm_sum(ARM_SP, 0));
}

/*
 * Derives the frame from the prologue alone, as is necessary for a function that never returns. A
 * function that sets up a frame pointer may move sp at any time, so its CFA is based on fp.
 */
static enum arm_evidence judge_by_prologue(struct search *search, const struct prologue *prologue,
					   uintptr_t return_address, struct arm_frame *ret)
{
	const struct frame_survey survey = survey_call(search, prologue, return_address);
	const unsigned fp = return_address & 1 ? ARM_SAVED_THUMB_FP : ARM_SAVED_FP;
	const struct arm_value pointer = prologue->bases[fp];
	const bool has_fp = pointer.kind == ARM_SUM && pointer.reg == ARM_SP &&
			    pointer.offset % ARM_WORD == 0 && !survey.has_moved[fp];
	const unsigned base = has_fp ? fp : 0;

	ret->cfa_register = base_registers[base];
	ret->cfa_offset = -prologue->bases[base].offset;
	__builtin_memcpy(ret->depths, prologue->depths, sizeof(ret->depths));
	if (!prologue_makes(prologue, ret) || ret->cfa_offset % ARM_WORD ||
	    ret->depths[ARM_SAVED_RETURN_ADDRESS] == ARM_DEPTH_LOST)
		return ARM_NO_EVIDENCE;
	return survey.has_reached && !survey.has_moved[base] ? ARM_DEDUCED : ARM_GUESSED;
}

bool arm_ends_in_call(uint32_t code, bool is_thumb)
{
	const uint32_t first = code & 0xffff, last = code >> 16;

	/* blx to a register, or bl or blx to an address */
	if (is_thumb)
		return (last & 0xff87) == 0x4780 || (first >> 11 == 0x1e && last >> 14 == 3);
	return (code & 0x0ffffff0) == 0x012fff30 || (code >> 24 & 15) == 0xb || code >> 25 == 0x7d;
}

bool arm_is_call_of(struct cfi_span code, uintptr_t function, uintptr_t return_address)
{
	struct search search;

	search.code = code;
	search.max_instructions = QUICK_SEARCH;
	return survey_call(&search, &(struct prologue){ .start = function }, return_address)
		.has_reached;
}

static bool read_table(struct search *search, const struct arm_module *module,
		       struct exidx_entry entry, struct arm_frame *ret)
{
	search_begin(search);
	start_way_after_call(search, entry.start);
	return exidx_unwind(entry.description, module->descriptions, &search->machine) &&
	       read_frame_at_call(&search->machine, ret);
}

static enum arm_evidence find_at_call(const struct arm_module *module, uintptr_t return_address,
				      unsigned effort, struct arm_frame *ret)
{
	const struct exidx_entry entry = exidx_find(module->index, return_address - 2);
	struct prologue prologue = { 0 };
	struct arm_frame tabled;
	struct search search;
	bool has_table, has_return = false;

	search.code = module->code;
	search.max_instructions = effort;
	has_table = read_table(&search, module, entry, &tabled);
	prologue.start =
		find_prologue(&search, return_address, MAX(entry.start, module->code.start));
	if (prologue.start && run_prologue(&search, prologue.start))
		read_prologue(&search.machine, &prologue);
	if (has_table && prologue_makes(&prologue, &tabled)) {
		*ret = tabled;
		return ARM_CERTAIN;
	}
	search_begin(&search);
	for (unsigned found = 0; found < WAYS_TO_COMPARE; found++) {
		struct arm_frame returned;

		if (!find_return(&search, return_address, &returned))
			break;
		*ret = returned;
		has_return = true;
		if (has_table && are_same(&tabled, ret))
			return ARM_CERTAIN;
		if (prologue_makes(&prologue, ret))
			return ARM_DEDUCED;
	}
	if (prologue.start)
		return judge_by_prologue(&search, &prologue, return_address, ret);
	return has_return ? ARM_GUESSED : ARM_NO_EVIDENCE;
}

enum arm_evidence arm_frame_at_call(const struct arm_module *module, uintptr_t return_address,
				    struct arm_frame *ret)
{
	return find_at_call(module, return_address, THOROUGH_SEARCH, ret);
}

/* Caches the frame at the last call that a way reached, since most ways reach the same call. */
struct known_call {
	uintptr_t return_address;
	enum arm_evidence evidence;
	struct arm_frame frame;
};

/* Runs one way from an interrupted instruction, to a return or to a call whose frame is known. */
static enum arm_evidence follow_way(const struct arm_module *module, struct search *search,
				    struct known_call *call, struct arm_frame *ret)
{
	struct arm_machine *machine = &search->machine;
	const enum arm_outcome outcome = run_to_call_or_return(search, ANYWHERE);
	enum arm_evidence evidence = outcome == ARM_RETURNS ? ARM_CERTAIN : ARM_NO_EVIDENCE;

	if (outcome == ARM_CALLS && call->return_address != address_of(machine)) {
		/*
		 * The nested search has its own budget. Charge part of ours for it, to bound the
		 * total work.
		 */
		search->instructions += search->max_instructions / (2 * WAYS_TO_COMPARE);
		call->return_address = address_of(machine);
		call->evidence = find_at_call(module, call->return_address,
					      search->max_instructions, &call->frame);
	}
	if (outcome == ARM_CALLS && (evidence = call->evidence))
		leave_frame(machine, &call->frame);
	return evidence && read_frame(machine, ret) ? evidence : ARM_NO_EVIDENCE;
}

/*
 * Whether two frames disagree. If their CFAs are based on different registers, only the depths of
 * the return address can be compared.
 */
static bool contradict(const struct arm_frame *a, const struct arm_frame *b)
{
	return a->depths[ARM_SAVED_RETURN_ADDRESS] != b->depths[ARM_SAVED_RETURN_ADDRESS] ||
	       (a->cfa_register == b->cfa_register && a->cfa_offset != b->cfa_offset);
}

static enum arm_evidence find_at_instruction(const struct arm_module *module, uintptr_t pc,
					     uint32_t status, unsigned effort,
					     struct arm_frame *ret)
{
	enum arm_evidence best = ARM_NO_EVIDENCE;
	struct known_call call = { 0 };
	struct search search;

	search.code = module->code;
	search.max_instructions = effort;
	search_begin(&search);
	for (unsigned found = 0; found < WAYS_TO_COMPARE && start_way(&search, pc, status);) {
		struct arm_frame frame;
		const enum arm_evidence evidence = follow_way(module, &search, &call, &frame);

		if (!evidence)
			continue;
		found++;
		if (MIN(evidence, best) > ARM_GUESSED && contradict(ret, &frame))
			return ARM_NO_EVIDENCE;
		if (evidence > best) {
			best = evidence;
			*ret = frame;
		}
	}
	return best;
}

/*
 * Tries a quick search first. Most CPU samples interrupt an instruction that has no cached rule
 * yet, so the cost of this function matters.
 */
enum arm_evidence arm_frame_at_instruction(const struct arm_module *module, uintptr_t pc,
					   uint32_t status, struct arm_frame *ret)
{
	const enum arm_evidence evidence =
		find_at_instruction(module, pc, status, QUICK_SEARCH, ret);

	return evidence > ARM_GUESSED
		       ? evidence
		       : find_at_instruction(module, pc, status, THOROUGH_SEARCH, ret);
}
