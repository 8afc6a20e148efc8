/* SPDX-License-Identifier: MIT */
#include "recorder/rebind/branch_guard.h"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>

#if defined(__aarch64__) && defined(PROT_BTI)

struct property {
	uint32_t type, size, words[];
};

/* The segment has one note, whose name "GNU" is followed by the properties. */
static bool asks_for_guard(const ElfW(Nhdr) * note, size_t segment_size)
{
	const char *at = (const char *) (note + 1) + sizeof(ELF_NOTE_GNU);
	const char *end = (const char *) note + segment_size;

	while (at + sizeof(struct property) + sizeof(uint32_t) <= end) {
		const struct property *property = (const struct property *) at;

		if (property->type == GNU_PROPERTY_AARCH64_FEATURE_1_AND)
			return property->words[0] & GNU_PROPERTY_AARCH64_FEATURE_1_BTI;
		at += sizeof(*property) + roundup((size_t) property->size, sizeof(uintptr_t));
	}
	return false;
}

/* Only /proc shows a page's protection, so this repeats the loader's decision instead. */
long branch_guard_of(const struct dynamic_module *module)
{
	for (unsigned i = 0; i < module->loaded.header_count; i++) {
		const ElfW(Phdr) *header = &module->loaded.headers[i];

		if (header->p_type == PT_GNU_PROPERTY && header->p_align == sizeof(uintptr_t) &&
		    getauxval(AT_HWCAP2) & HWCAP2_BTI &&
		    asks_for_guard((const ElfW(Nhdr) *) (module->loaded.bias + header->p_vaddr),
				   header->p_memsz))
			return PROT_BTI;
	}
	return 0;
}

#else

long branch_guard_of(const struct dynamic_module *module)
{
	(void) module;
	return 0;
}

#endif
