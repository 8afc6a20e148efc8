/* SPDX-License-Identifier: MIT */
/*
 * Reads DWARF call frame information (CFI) from .eh_frame. This reader is safe on malformed data.
 *
 * CFI describes a table with a row for each instruction and a column for each register. A row gives
 * the canonical frame address (CFA), which is the caller's stack pointer at the call, and where
 * each of the caller's registers is saved. The table is encoded as a program: each function has a
 * frame description entry (FDE), whose instructions follow those of a shared common information
 * entry (CIE).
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
	/*
	 * Set for the return address of a function that throws an exception. Such a function
	 * overwrites its return address with the address of the exception's handler.
	 */
	bool may_be_replaced;
};

/* A value of the form reg + offset or, if is_loaded is set, *(reg + offset) + addend. */
struct cfi_value {
	int32_t offset;
	int32_t addend;
	uint16_t reg;
	bool is_loaded;
	bool is_known;
};

enum cfi_column {
	CFI_RETURN_ADDRESS,
	CFI_TRACKED, /* the tracked_register that was passed to cfi_find_row */
	CFI_STACK_POINTER,
	CFI_COLUMNS,
};

struct cfi_row {
	struct cfi_value cfa;
	struct cfi_location saved[CFI_COLUMNS];
};

/*
 * The address of an entry in .eh_frame. A post-link optimiser may leave a module with several such
 * sections, in different segments.
 */
struct cfi_entry {
	uintptr_t address; /* 0 if there is none */
	/*
	 * The header has no search table. address is the first entry, and the section must be
	 * scanned from there.
	 */
	bool is_first;
};

/* Searches the .eh_frame_hdr section in header for the entry that may cover pc. */
struct cfi_entry cfi_find_entry(struct cursor header, uintptr_t pc);

/* Parses the FDE that covers pc, given cfi_find_entry's result. Reads only within the section. */
bool cfi_find_function(struct cfi_entry entry, struct cfi_span section, uintptr_t pc,
		       struct cfi_function *ret);

/* Computes the row for pc, by running the function's CFI instructions up to that address. */
bool cfi_find_row(const struct cfi_function *function, uintptr_t pc, unsigned tracked_register,
		  struct cfi_row *ret);

/*
 * Reduces a DWARF expression, evaluated at pc, to a struct cfi_value. If the expression does not
 * have that form, is_known is false.
 */
struct cfi_value cfi_reduce_expression(struct cursor expression, uintptr_t pc);

uintptr_t cfi_read_pointer(struct cursor *cursor, uint8_t encoding);

static inline bool cfi_fits_offset(uint64_t offset)
{
	return offset + (UINT64_C(1) << 31) <= UINT32_MAX;
}

#endif
