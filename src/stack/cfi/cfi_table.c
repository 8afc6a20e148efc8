/* SPDX-License-Identifier: MIT */
/* Finds a function's entry in .eh_frame, and parses it. */
#include "stack/cfi/cfi.h"

enum {
	FORMAT_NATIVE = 0x00,
	FORMAT_ULEB = 0x01,
	FORMAT_U16 = 0x02,
	FORMAT_U32 = 0x03,
	FORMAT_U64 = 0x04,
	FORMAT_SLEB = 0x09,
	FORMAT_S16 = 0x0a,
	FORMAT_S32 = 0x0b,
	FORMAT_S64 = 0x0c,
	FORMAT_MASK = 0x0f,
	BASE_PC = 0x10,
	BASE_DATA = 0x30,
	ENCODING_OMITTED = 0xff,
};

/*
 * A row of the search table in .eh_frame_hdr. Both members are offsets from that section's start.
 */
struct search_row {
	int32_t function;
	int32_t entry;
};

static uint64_t read_number(struct cursor *cursor, uint8_t encoding)
{
	switch (encoding & FORMAT_MASK) {
	case FORMAT_NATIVE:
		return sizeof(uintptr_t) == 8 ? cursor_u64(cursor) : cursor_u32(cursor);
	case FORMAT_ULEB:
		return cursor_uleb(cursor);
	case FORMAT_SLEB:
		return cursor_sleb(cursor);
	case FORMAT_U16:
		return cursor_u16(cursor);
	case FORMAT_S16:
		return (int16_t) cursor_u16(cursor);
	case FORMAT_U32:
		return cursor_u32(cursor);
	case FORMAT_S32:
		return (int32_t) cursor_u32(cursor);
	case FORMAT_U64:
	case FORMAT_S64:
		return cursor_u64(cursor);
	default:
		cursor_fail(cursor);
		return 0;
	}
}

uintptr_t cfi_read_pointer(struct cursor *cursor, uint8_t encoding)
{
	uintptr_t here = (uintptr_t) cursor->next;
	uintptr_t number = read_number(cursor, encoding);

	if ((encoding & ~FORMAT_MASK) == BASE_PC)
		return here + number;
	if (encoding & ~FORMAT_MASK)
		cursor_fail(cursor);
	return number;
}

/* Returns a cursor over the CIE or FDE at address, without its length field. */
static struct cursor open_entry(struct cfi_span section, uintptr_t address)
{
	struct cursor rest;
	uint64_t length;

	if (address < section.start || address >= section.end)
		return (struct cursor){ .failed = true };
	rest = cursor_over((const void *) address, section.end - address);
	length = cursor_u32(&rest);
	if (length == UINT32_MAX)
		length = cursor_u64(&rest);
	if (length == 0)
		cursor_fail(&rest);
	return cursor_take(&rest, length);
}

static bool parse_augmentation(const uint8_t *letters, struct cursor data,
			       struct cfi_function *function)
{
	for (; *letters; letters++) {
		switch (*letters) {
		case 'R':
			function->pointer_encoding = cursor_u8(&data);
			break;
		case 'P':
			read_number(&data, cursor_u8(&data));
			break;
		case 'L':
			cursor_u8(&data);
			break;
		case 'S':
			function->is_signal_frame = true;
			break;
		case 'B': /* aarch64: signed with the B key */
		case 'G': /* aarch64: a tagged stack frame */
			break;
		default:
			return false;
		}
	}
	return !data.failed;
}

static bool parse_cie(struct cursor cie, struct cfi_function *ret)
{
	uint32_t id = cursor_u32(&cie);
	uint8_t version = cursor_u8(&cie);
	const uint8_t *letters = cie.next;

	while (cursor_u8(&cie))
		continue;
	if (cie.failed || id != 0 || (version != 1 && version != 3))
		return false;
	*ret = (struct cfi_function){ .has_augmentation_data = *letters == 'z' };
	ret->code_alignment = cursor_uleb(&cie);
	ret->data_alignment = cursor_sleb(&cie);
	ret->return_column = version == 1 ? cursor_u8(&cie) : cursor_uleb(&cie);
	if (ret->has_augmentation_data) {
		if (!parse_augmentation(letters + 1, cursor_take(&cie, cursor_uleb(&cie)), ret))
			return false;
	} else if (*letters) {
		return false;
	}
	ret->initial_instructions = cie;
	return !cie.failed;
}

static bool parse_fde_covering(struct cfi_span section, struct cursor fde, uintptr_t pc,
			       struct cfi_function *ret)
{
	uintptr_t here = (uintptr_t) fde.next;
	uint32_t back_to_cie = cursor_u32(&fde);

	if (back_to_cie == 0 || !parse_cie(open_entry(section, here - back_to_cie), ret))
		return false;
	ret->start = cfi_read_pointer(&fde, ret->pointer_encoding);
	ret->size = read_number(&fde, ret->pointer_encoding);
	if (ret->has_augmentation_data)
		cursor_take(&fde, cursor_uleb(&fde));
	ret->instructions = fde;
	return !fde.failed && pc - ret->start < ret->size;
}

static bool scan_section(struct cfi_span section, uintptr_t address, uintptr_t pc,
			 struct cfi_function *ret)
{
	for (;;) {
		struct cursor entry = open_entry(section, address);

		if (entry.failed)
			return false;
		if (parse_fde_covering(section, entry, pc, ret))
			return true;
		address = (uintptr_t) entry.end;
	}
}

static struct search_row row_at(struct cursor table, size_t index)
{
	struct search_row row;

	__builtin_memcpy(&row, table.next + index * sizeof(row), sizeof(row));
	return row;
}

struct cfi_entry cfi_find_entry(struct cursor header, uintptr_t pc)
{
	uintptr_t base = (uintptr_t) header.next;
	uint8_t version = cursor_u8(&header), section_encoding = cursor_u8(&header);
	uint8_t count_encoding = cursor_u8(&header), row_encoding = cursor_u8(&header);
	uintptr_t section = cfi_read_pointer(&header, section_encoding);
	size_t low = 0, count;

	if (version != 1 || header.failed)
		return (struct cfi_entry){ 0 };
	if (count_encoding == ENCODING_OMITTED || row_encoding != (BASE_DATA | FORMAT_S32))
		return (struct cfi_entry){ .address = section, .is_first = true };
	count = cfi_read_pointer(&header, count_encoding);
	if (count == 0 || count > cursor_left(&header) / sizeof(struct search_row))
		return (struct cfi_entry){ 0 };
	while (count > 1) {
		size_t half = count / 2;

		if (base + row_at(header, low + half).function <= pc)
			low += half;
		count -= half;
	}
	return (struct cfi_entry){ .address = base + row_at(header, low).entry };
}

bool cfi_find_function(struct cfi_entry entry, struct cfi_span section, uintptr_t pc,
		       struct cfi_function *ret)
{
	return entry.is_first
		       ? scan_section(section, entry.address, pc, ret)
		       : parse_fde_covering(section, open_entry(section, entry.address), pc, ret);
}
