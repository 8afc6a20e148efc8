/* SPDX-License-Identifier: MIT */
/* Our CFI reader against readelf's, on every column of every row of real libraries. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../unit.h"
#include "stack/arch/arch.h"
#include "stack/unwind/walk.h"

enum {
	MAX_COLUMNS = 80,
	LINE_SIZE = 2048,
	RETURN_COLUMN = -1
};

static const char *const libraries[] = { "libc.so.6", "libstdc++.so.6" };

/* The FDE that readelf is listing. A row is checked once the next one shows where it ends. */
struct listing {
	struct loaded_module module;
	size_t start, end; /* both 0 in a CIE */
	int columns[MAX_COLUMNS];
	unsigned column_count;
	char row[LINE_SIZE];
	unsigned rows_checked;
};

static int register_number(const char *name)
{
#ifdef __x86_64__
	static const char *const names[] = {
		"rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp"
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(name, names[i]))
			return i;
	}
#endif
	if (!strcmp(name, "ra"))
		return RETURN_COLUMN;
	if (!strcmp(name, "sp"))
		return ARCH_SP;
	if (!strchr("rxv", name[0]) || name[1] < '0' || name[1] > '9')
		ck_abort_msg("unknown register %s", name);
	return atoi(name + 1) + (name[0] == 'v' ? 64 : 0);
}

static bool is_same_cfa(const struct cfi_value *cfa, char *cell)
{
	char *sign = strpbrk(cell, "+-");
	long offset;

	if (!strcmp(cell, "exp"))
		return cfa->is_known;
	offset = strtol(sign, NULL, 10);
	*sign = '\0';
	return cfa->is_known && !cfa->is_loaded && cfa->offset == offset &&
	       cfa->reg == register_number(cell);
}

/* readelf writes "u" both for a register that is undefined and for one with no rule. */
static bool is_same_location(const struct cfi_location *location, const char *cell, int own)
{
	bool is_unchanged = location->place == CFI_UNCHANGED ||
			    (location->place == CFI_IN_REGISTER && location->reg == own);

	switch (cell[0]) {
	case 'u':
		return is_unchanged || location->place == CFI_UNDEFINED;
	case 's':
		return is_unchanged;
	case 'c':
		return location->place == CFI_AT_CFA && location->offset == atoi(cell + 1);
	case 'r':
		return location->place == CFI_IN_REGISTER && location->reg == atoi(cell + 1);
	case 'e':
		return location->place == CFI_AT_REGISTER;
	default:
		return location->place == CFI_UNSUPPORTED;
	}
}

/* Steps over the name that follows a register's number, as in "r9 (r9)". */
static char *next_cell(char **rest)
{
	char *cell = strtok_r(NULL, " \n", rest);

	return cell && cell[0] == '(' ? strtok_r(NULL, " \n", rest) : cell;
}

static struct cfi_function find_function(const struct listing *listing, size_t address)
{
	uintptr_t bias = listing->module.bias;
	struct cfi_function function;

	if (!module_find_function(&listing->module, bias + address, &function) ||
	    function.start != bias + listing->start ||
	    function.size != listing->end - listing->start)
		ck_abort_msg("no FDE, or the wrong one, at %zx", address);
	return function;
}

static void check_row_at(const struct listing *listing, size_t address)
{
	struct cfi_function function = find_function(listing, address);
	uintptr_t pc = listing->module.bias + address;
	char text[LINE_SIZE], *rest;
	struct cfi_row row;

	strtok_r(memcpy(text, listing->row, sizeof(text)), " ", &rest);
	if (!cfi_find_row(&function, pc, ARCH_FP, &row) || !is_same_cfa(&row.cfa, next_cell(&rest)))
		ck_abort_msg("the CFA differs at %zx: %s", address, listing->row);
	for (unsigned i = 0; i < listing->column_count; i++) {
		bool is_return = listing->columns[i] == RETURN_COLUMN;
		int reg = is_return ? function.return_column : listing->columns[i];

		if (!cfi_find_row(&function, pc, is_return ? ARCH_FP : reg, &row) ||
		    !is_same_location(&row.saved[is_return ? CFI_RETURN_ADDRESS : CFI_TRACKED],
				      next_cell(&rest), reg))
			ck_abort_msg("register %d differs at %zx: %s", reg, address, listing->row);
	}
}

static void finish_row(struct listing *listing, size_t end)
{
	size_t start = strtoull(listing->row, NULL, 16);

	if (listing->row[0] && start < end) {
		check_row_at(listing, start);
		check_row_at(listing, end - 1);
		listing->rows_checked++;
	}
	listing->row[0] = '\0';
}

static void read_line(struct listing *listing, char line[LINE_SIZE])
{
	char *range = strstr(line, " pc="), *rest;

	if (range || strstr(line, " CIE") || strstr(line, " ZERO") || strstr(line, "Contents")) {
		finish_row(listing, listing->end);
		listing->start = range ? strtoull(range + strlen(" pc="), &rest, 16) : 0;
		listing->end = range ? strtoull(rest + strlen(".."), NULL, 16) : 0;
		if (listing->start < listing->end)
			find_function(listing, listing->end - 1);
	} else if (listing->end && strstr(line, " LOC ")) {
		strtok_r(strstr(line, "CFA"), " \n", &rest);
		listing->column_count = 0;
		for (char *name; listing->column_count < MAX_COLUMNS && (name = next_cell(&rest));)
			listing->columns[listing->column_count++] = register_number(name);
	} else if (listing->end && line[0] != '\n') {
		finish_row(listing, strtoull(line, NULL, 16));
		memcpy(listing->row, line, LINE_SIZE);
	}
}

START_TEST(every_row_is_as_readelf_has_it)
{
	void *handle = dlopen(libraries[_i], RTLD_NOW);
	struct listing listing = { 0 };
	char line[LINE_SIZE];
	struct link_map *map;
	FILE *readelf;

	ck_assert_msg(handle, "%s", dlerror());
	ck_assert_int_eq(dlinfo(handle, RTLD_DI_LINKMAP, &map), 0);
	ck_assert(module_find((uintptr_t) map->l_ld, &listing.module));
	/*
	 * Pass a file descriptor, because under an emulator readelf would find another file at this
	 * path.
	 */
	snprintf(
		line, sizeof(line),
		"LC_ALL=C readelf --debug-dump=no-follow-links --debug-dump=frames-interp /dev/fd/%d",
		open(map->l_name, O_RDONLY));
	readelf = popen(line, "r");
	ck_assert_ptr_nonnull(readelf);
	while (fgets(line, sizeof(line), readelf))
		read_line(&listing, line);
	finish_row(&listing, listing.end);
	ck_assert_int_eq(pclose(readelf), 0);
	ck_assert_uint_gt(listing.rows_checked, 10000);
	printf("%s: %u rows agree with readelf\n", libraries[_i], listing.rows_checked);
	fflush(stdout);
}

void unit_add_tests(TCase *tests)
{
	unwind_init();
	tcase_add_loop_test(tests, every_row_is_as_readelf_has_it, 0, ARRAY_SIZE(libraries));
}
