/* SPDX-License-Identifier: MIT */
/*
 * Call frame information: the tables in .eh_frame that say, for each instruction, where the
 * caller's registers are. The CFA is the stack pointer at the call. Any bytes are safe to read as
 * CFI.
 */
#ifndef STACK_CFI_CFI_H
#define STACK_CFI_CFI_H

#include "common/base/cursor.h"

/* Readable memory that a table must stay within. */
struct cfi_span {
	uintptr_t start;
	uintptr_t end;
};

/* A function's FDE, with what it inherits from its CIE. */
struct cfi_function {
	uintptr_t start;
	uintptr_t size;
	struct cursor initial_instructions;
	struct cursor instructions;
	uint64_t code_alignment;
	uint64_t data_alignment;
	uint16_t return_column;
	uint8_t pointer_encoding;
	bool has_augmentation_data;
	bool is_signal_frame;
};

enum cfi_place {
	CFI_UNCHANGED,
	CFI_UNDEFINED,
	CFI_AT_CFA,	 /* in memory at CFA + offset */
	CFI_AT_REGISTER, /* in memory at reg + offset */
	CFI_IN_REGISTER,
	CFI_UNSUPPORTED,
};

struct cfi_location {
	int32_t offset;
	uint16_t reg;
	uint8_t place;
	/* Of the return address: the function throws, by writing a handler's address over it. */
	bool may_be_replaced;
};

/* reg + offset, or *(reg + offset) + addend. */
struct cfi_value {
	int32_t offset;
	int32_t addend;
	uint16_t reg;
	bool is_loaded;
	bool is_known;
};

enum cfi_column {
	CFI_RETURN_ADDRESS,
	CFI_TRACKED, /* the one register that the reader was asked for */
	CFI_STACK_POINTER,
	CFI_COLUMNS,
};

struct cfi_row {
	struct cfi_value cfa;
	struct cfi_location saved[CFI_COLUMNS];
};

/* A place in .eh_frame, of which a post-linker may leave several, in different segments. */
struct cfi_entry {
	uintptr_t address; /* 0 if there is none */
	bool is_first;	   /* the header has no table, so any later entry may be the one */
};

/* Where the .eh_frame_hdr at header says to look for the function at pc. */
struct cfi_entry cfi_find_entry(struct cursor header, uintptr_t pc);

/* Reads nothing outside the section. */
bool cfi_find_function(struct cfi_entry entry, struct cfi_span section, uintptr_t pc,
		       struct cfi_function *ret);

/* Runs the function's instructions up to pc. */
bool cfi_find_row(const struct cfi_function *function, uintptr_t pc, unsigned tracked_register,
		  struct cfi_row *ret);

/* Reduces a DWARF expression, as evaluated at pc, to a value of the form above if it has one. */
struct cfi_value cfi_reduce_expression(struct cursor expression, uintptr_t pc);

uintptr_t cfi_read_pointer(struct cursor *cursor, uint8_t encoding);

static inline bool cfi_fits_offset(uint64_t offset)
{
	return offset + (UINT64_C(1) << 31) <= UINT32_MAX;
}

#endif
