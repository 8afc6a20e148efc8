/* SPDX-License-Identifier: MIT */
/* Follows section 6.2 of DWARF 5, and reads versions 2 to 5. */
#include "tool/symbol/dwarf/line_table.h"

#include <dwarf.h>
#include <string.h>

struct line_program {
	const struct dwarf_sections *sections;
	unsigned version, offset_size;
	uint8_t instruction_size, line_range, opcode_base;
	int8_t line_base;
	struct cursor operand_counts, header, code;
};

static uint64_t take_sized(const struct line_program *program, struct cursor *cursor, uint64_t size)
{
	return dwarf_sections_number(program->sections, cursor, size);
}

/* Leaves program->header at the list of directories. */
static bool read_header(struct line_program *program, uint64_t offset)
{
	struct cursor rest = dwarf_sections_from(program->sections, SECTION_LINE, offset);
	struct cursor *code = &program->code, *header = &program->header;
	uint64_t length = take_sized(program, &rest, 4);

	program->offset_size = length == UINT32_MAX ? 8 : 4;
	*code = cursor_take(&rest, length == UINT32_MAX ? take_sized(program, &rest, 8) : length);
	program->version = take_sized(program, code, 2);
	cursor_take(code, program->version >= 5 ? 2 : 0); /* the sizes of addresses and segments */
	*header = cursor_take(code, take_sized(program, code, program->offset_size));
	program->instruction_size = cursor_u8(header);
	cursor_take(header, program->version >= 4 ? 2 : 1); /* VLIW bundles, and is_stmt */
	program->line_base = (int8_t) cursor_u8(header);
	program->line_range = cursor_u8(header);
	program->opcode_base = cursor_u8(header);
	program->operand_counts = cursor_take(header, program->opcode_base - 1);
	return !header->failed && program->version >= 2 && program->version <= 5 &&
	       program->line_range;
}

static uint64_t take_field(struct line_program *program, uint64_t form, const char **ret_text)
{
	struct cursor *header = &program->header, text;

	switch (form) {
	case DW_FORM_string:
		*ret_text = take_string(header);
		return 0;
	case DW_FORM_strp:
	case DW_FORM_line_strp:
		text = dwarf_sections_from(program->sections,
					   form == DW_FORM_strp ? SECTION_STR : SECTION_LINE_STR,
					   take_sized(program, header, program->offset_size));
		*ret_text = take_string(&text);
		return 0;
	case DW_FORM_udata:
		return cursor_uleb(header);
	case DW_FORM_data1:
		return cursor_u8(header);
	case DW_FORM_data2:
		return take_sized(program, header, 2);
	case DW_FORM_data4:
		return take_sized(program, header, 4);
	case DW_FORM_data8:
		return take_sized(program, header, 8);
	case DW_FORM_data16:
	case DW_FORM_block:
		cursor_take(header, form == DW_FORM_block ? cursor_uleb(header) : 16);
		return 0;
	default:
		cursor_fail(header);
		return 0;
	}
}

static void read_described_list(struct line_program *program, line_file_list *list)
{
	struct cursor *header = &program->header;
	unsigned field_count = cursor_u8(header);
	const struct cursor fields = *header;

	for (unsigned i = 0; i < 2 * field_count; i++)
		cursor_uleb(header);
	for (uint64_t left = cursor_uleb(header); left && !header->failed; left--) {
		struct cursor field = fields;
		struct line_file file = { 0 };

		for (unsigned i = 0; i < field_count; i++) {
			const char *text = NULL;
			uint64_t kind = cursor_uleb(&field);
			uint64_t number = take_field(program, cursor_uleb(&field), &text);

			if (kind == DW_LNCT_path)
				file.name = text;
			else if (kind == DW_LNCT_directory_index)
				file.directory = number;
		}
		if (!file.name)
			cursor_fail(header);
		vector_push(list, file);
	}
}

/* Before DWARF 5 the lists count from 1, and directory 0 is that of the build. */
static void read_plain_lists(struct line_table *table, struct cursor *header)
{
	const char *name;

	vector_push(&table->directories, (struct line_file){ .name = table->build_directory });
	while ((name = take_string(header)) && *name)
		vector_push(&table->directories, (struct line_file){ .name = name });
	vector_push(&table->files, (struct line_file){ 0 });
	while ((name = take_string(header)) && *name) {
		vector_push(&table->files,
			    (struct line_file){ .name = name, .directory = cursor_uleb(header) });
		cursor_uleb(header); /* the time */
		cursor_uleb(header); /* the size */
	}
}

enum step {
	STEP_MOVES,
	STEP_ADDS_ROW,
	STEP_ENDS_SEQUENCE,
};

static enum step step_extended(struct line_program *program, struct line_row *row)
{
	struct cursor operands = cursor_take(&program->code, cursor_uleb(&program->code));
	unsigned opcode = cursor_u8(&operands);

	if (opcode == DW_LNE_set_address)
		row->address = take_sized(program, &operands, cursor_left(&operands));
	return opcode == DW_LNE_end_sequence ? STEP_ENDS_SEQUENCE : STEP_MOVES;
}

static enum step step(struct line_program *program, struct line_row *row)
{
	struct cursor *code = &program->code;
	unsigned opcode = cursor_u8(code), special = opcode - program->opcode_base;
	uint64_t unit = program->instruction_size;

	if (opcode >= program->opcode_base) {
		row->address += special / program->line_range * unit;
		row->line += program->line_base + special % program->line_range;
		return STEP_ADDS_ROW;
	}
	switch (opcode) {
	case 0:
		return step_extended(program, row);
	case DW_LNS_copy:
		return STEP_ADDS_ROW;
	case DW_LNS_advance_pc:
		row->address += cursor_uleb(code) * unit;
		break;
	case DW_LNS_advance_line:
		row->line += cursor_sleb(code);
		break;
	case DW_LNS_set_file:
		row->file = cursor_uleb(code);
		break;
	case DW_LNS_const_add_pc:
		row->address += (255U - program->opcode_base) / program->line_range * unit;
		break;
	case DW_LNS_fixed_advance_pc:
		row->address += take_sized(program, code, 2);
		break;
	default:
		for (unsigned i = 0; i < program->operand_counts.next[opcode - 1]; i++)
			cursor_uleb(code);
	}
	return STEP_MOVES;
}

static void read_sequence(struct line_table *table, struct line_program *program,
			  const range_set *code)
{
	struct line_row row = { .file = 1, .line = 1 };
	uint64_t first = table->rows.count;
	enum step done = STEP_MOVES;

	while (done != STEP_ENDS_SEQUENCE && cursor_left(&program->code)) {
		done = step(program, &row);
		if (done == STEP_ADDS_ROW)
			vector_push(&table->rows, row);
	}
	if (done == STEP_ENDS_SEQUENCE && table->rows.count > first &&
	    ranges_find(code, table->rows.items[first].address))
		vector_push(&table->sequences,
			    (struct range){ .start = table->rows.items[first].address,
					    .end = row.address,
					    .value = first << 32 | (table->rows.count - first) });
	else
		table->rows.count = first;
}

bool line_table_read(struct line_table *table, const struct dwarf_sections *sections,
		     uint64_t offset, const char *build_directory, const range_set *code)
{
	struct line_program program = { .sections = sections };

	table->build_directory = build_directory;
	if (!read_header(&program, offset))
		return false;
	if (program.version >= 5) {
		read_described_list(&program, &table->directories);
		read_described_list(&program, &table->files);
	} else {
		read_plain_lists(table, &program.header);
	}
	while (cursor_left(&program.code))
		read_sequence(table, &program, code);
	ranges_sort(&table->sequences);
	return !program.header.failed && !program.code.failed;
}

void line_table_deinit(struct line_table *table)
{
	vector_for_each(file, &table->files)
		free(file->path);
	vector_deinit(&table->files);
	vector_deinit(&table->directories);
	vector_deinit(&table->rows);
	vector_deinit(&table->sequences);
}

const char *line_table_path(struct line_table *table, uint64_t number)
{
	struct line_file *file = number < table->files.count ? &table->files.items[number] : NULL;
	const char *directory, *root = table->build_directory;

	if (!file || !file->name)
		return NULL;
	if (file->path || *file->name == '/')
		return file->path ?: file->name;
	directory = file->directory < table->directories.count
			    ? table->directories.items[file->directory].name
			    : NULL;
	if (!directory || !*directory)
		directory = root;
	if (!directory || !*directory)
		return file->name;
	file->path = *directory != '/' && root && *root == '/'
			     ? xformat("%s/%s/%s", root, directory, file->name)
			     : xformat("%s/%s", directory, file->name);
	return file->path;
}

/* The last row at or before the address. With is_first, the first row with that row's address. */
static const struct line_row *row_at(const struct line_table *table, const struct range *sequence,
				     uint64_t address, bool is_first)
{
	const struct line_row *first = &table->rows.items[sequence->value >> 32], *row = first;

	for (size_t count = (uint32_t) sequence->value; count > 1; count -= count / 2) {
		if (row[count / 2].address <= address)
			row += count / 2;
	}
	while (is_first && row > first && row[-1].address == row->address)
		row--;
	return row;
}

/* A function's first row is in the file that declares it, at that line or soon after. */
static uint64_t distance_from(struct line_table *table, const struct range *sequence,
			      const struct function_start *function)
{
	const struct line_row *row = row_at(table, sequence, function->address, true);
	const char *path = line_table_path(table, row->file);
	uint64_t is_elsewhere = row->address != function->address;
	uint64_t is_other_file = path && function->path && strcmp(path, function->path) != 0;

	return is_elsewhere << 33 | is_other_file << 32 | (uint32_t) (row->line - function->line);
}

const struct line_row *line_table_find(struct line_table *table, uint64_t address,
				       const struct function_start *function)
{
	const struct range *best = ranges_find(&table->sequences, address), *other = best;

	while (other && (other = ranges_find_next(&table->sequences, other, address))) {
		if (!function)
			return NULL;
		if (distance_from(table, other, function) < distance_from(table, best, function))
			best = other;
	}
	return best ? row_at(table, best, address, false) : NULL;
}
