/* SPDX-License-Identifier: MIT */
#include "tool/symbol/dwarf/early_sections.h"

#include "tool/base/util/second_thread.h"

static void *read_sections(void *data)
{
	struct early_sections *early = data;

	early->failure = dwarf_sections_init(&early->sections, early->sections.elf, false);
	return NULL;
}

void early_sections_start(struct early_sections *early, Elf *elf)
{
	early->sections.elf = elf;
	early->is_started = second_thread_start(&early->thread, read_sections, early);
}

void early_sections_deinit(struct early_sections *early)
{
	if (!early->is_started)
		return;
	pthread_join(early->thread, NULL);
	dwarf_sections_deinit(&early->sections);
}

const char *early_sections_take(struct early_sections *early, Elf *elf, struct dwarf_sections *ret)
{
	if (!early->is_started)
		return dwarf_sections_init(ret, elf, false);
	pthread_join(early->thread, NULL);
	early->is_started = false;
	*ret = early->sections;
	return early->failure;
}
