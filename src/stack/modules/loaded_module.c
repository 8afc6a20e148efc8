/* SPDX-License-Identifier: MIT */
/* Reads a loaded module's headers. */
#include "stack/modules/loaded_module.h"

#include <string.h>
#include <sys/param.h>

#include "common/base/compiler.h"
#include "common/base/hash.h"
#include "common/base/string.h"
#include "common/format/tracer_library.h"
#include "common/system/system.h"

void module_describe(const struct dl_phdr_info *info, struct loaded_module *ret)
{
	*ret = (struct loaded_module){
		.start = UINTPTR_MAX,
		.bias = info->dlpi_addr,
		.headers = info->dlpi_phdr,
		.path = info->dlpi_name ? info->dlpi_name : "",
		.header_count = info->dlpi_phnum,
	};
	for (unsigned i = 0; i < ret->header_count; i++) {
		const ElfW(Phdr) *header = &ret->headers[i];
		uintptr_t start = ret->bias + header->p_vaddr;

		if (header->p_type != PT_LOAD)
			continue;
		ret->start = MIN(ret->start, start & -(uintptr_t) SMALLEST_PAGE);
		ret->end = MAX(ret->end, start + header->p_memsz);
	}
}

struct cfi_span module_segment(const struct loaded_module *module, uintptr_t address,
			       unsigned flags)
{
	for (unsigned i = 0; i < module->header_count; i++) {
		const ElfW(Phdr) *header = &module->headers[i];
		uintptr_t start = module->bias + header->p_vaddr;

		if (header->p_type == PT_LOAD && (header->p_flags & flags) == flags &&
		    address - start < header->p_memsz)
			return (struct cfi_span){ start, start + header->p_memsz };
	}
	return (struct cfi_span){ 0 };
}

/*
 * Returns the contents of a program header's segment, truncated to the part that is mapped and
 * readable.
 */
static struct cursor contents(const struct loaded_module *module, const ElfW(Phdr) * header)
{
	uintptr_t start = module->bias + header->p_vaddr;
	struct cfi_span segment = module_segment(module, start, PF_R);

	if (!segment.end)
		return (struct cursor){ 0 };
	return cursor_over((const void *) start, MIN(header->p_memsz, segment.end - start));
}

bool module_find_function(const struct loaded_module *module, uintptr_t pc,
			  struct cfi_function *ret)
{
	for (unsigned i = 0; i < module->header_count; i++) {
		struct cfi_entry entry;

		if (module->headers[i].p_type != PT_GNU_EH_FRAME)
			continue;
		entry = cfi_find_entry(contents(module, &module->headers[i]), pc);
		return cfi_find_function(entry, module_segment(module, entry.address, PF_R), pc,
					 ret);
	}
	return false;
}

struct arm_module module_arm_parts(const struct loaded_module *module, uintptr_t instruction)
{
	struct arm_module parts = { .code = module_segment(module, instruction, PF_R | PF_X) };

	for (unsigned i = 0; i < module->header_count; i++) {
		if (module->headers[i].p_type == PT_ARM_EXIDX)
			parts.index = contents(module, &module->headers[i]);
	}
	parts.descriptions = module_segment(module, (uintptr_t) parts.index.next, PF_R);
	return parts;
}

struct cursor notes_find_build_id(struct cursor notes, size_t alignment)
{
	enum {
		HEADER_SIZE = sizeof(ElfW(Nhdr))
	};
	uint64_t mask = alignment == 8 ? 7 : 3;

	while (cursor_left(&notes) >= HEADER_SIZE) {
		uint64_t name_size = cursor_u32(&notes);
		uint64_t size = cursor_u32(&notes);
		uint32_t type = cursor_u32(&notes);
		struct cursor name =
			cursor_take(&notes, name_size + (-(HEADER_SIZE + name_size) & mask));
		struct cursor description = cursor_take(&notes, size);

		if (type == NT_GNU_BUILD_ID && name_size == sizeof(ELF_NOTE_GNU) &&
		    !description.failed &&
		    !__builtin_memcmp(name.next, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)))
			return description;
		cursor_take(&notes, -size & mask);
	}
	return (struct cursor){ 0 };
}

/* Whether a build ID of this size is at this offset, in the page that holds the program headers. */
static bool has_build_id_at(const struct loaded_module *module, size_t offset, size_t size)
{
	struct {
		ElfW(Nhdr) header;
		char name[sizeof(ELF_NOTE_GNU)];
	} note;

	if ((uintptr_t) module->headers - module->start >= SMALLEST_PAGE || offset < sizeof(note) ||
	    offset + size > MIN(SMALLEST_PAGE, module->end - module->start))
		return false;
	__builtin_memcpy(&note, (const char *) module->start + offset - sizeof(note), sizeof(note));
	return note.header.n_type == NT_GNU_BUILD_ID && note.header.n_descsz == size &&
	       note.header.n_namesz == sizeof(note.name) &&
	       !__builtin_memcmp(note.name, ELF_NOTE_GNU, sizeof(note.name));
}

struct cursor module_build_id(const struct loaded_module *module)
{
	/*
	 * Every walk through a dlopened library needs its build ID, so cache where that was found.
	 * A hint is offset << 16 | size.
	 */
	static uint32_t hints[256];
	uint32_t *hint = &hints[module->start * HASH_KEY_0 >> 56], place = load_relaxed(hint);
	struct cursor build_id = { 0 };
	uintptr_t offset;

	if (has_build_id_at(module, place >> 16, (uint16_t) place))
		return cursor_over((const char *) module->start + (place >> 16), (uint16_t) place);
	for (unsigned i = 0; i < module->header_count && !cursor_left(&build_id); i++) {
		const ElfW(Phdr) *header = &module->headers[i];

		if (header->p_type == PT_NOTE)
			build_id = notes_find_build_id(contents(module, header), header->p_align);
	}
	offset = (uintptr_t) build_id.next - module->start;
	if (cursor_left(&build_id) && offset < SMALLEST_PAGE &&
	    cursor_left(&build_id) < SMALLEST_PAGE - offset)
		store_relaxed(hint, offset << 16 | cursor_left(&build_id));
	return build_id;
}

uint64_t module_identity(const struct loaded_module *module, bool *ret_is_certain)
{
	enum {
		SHORTEST_TRUSTED_ID = 8
	};
	struct cursor build_id = module_build_id(module);
	uint64_t place = hash_pair(module->start, module->end);

	/*
	 * Include the path: to a user who filters on module names, two copies of one build are
	 * different modules.
	 */
	place = hash_bytes(module->path, strlen(module->path), place);
	*ret_is_certain = cursor_left(&build_id) >= SHORTEST_TRUSTED_ID;
	if (*ret_is_certain)
		return hash_bytes(build_id.next, cursor_left(&build_id), place);
	return hash_bytes(module->headers, module->header_count * sizeof(*module->headers), place);
}

const ElfW(Dyn) * module_dynamic_section(const struct loaded_module *module)
{
	static const ElfW(Dyn) none = { .d_tag = DT_NULL };

	for (unsigned i = 0; i < module->header_count; i++) {
		if (module->headers[i].p_type == PT_DYNAMIC)
			return (const void *) (module->bias + module->headers[i].p_vaddr);
	}
	return &none;
}

const char *module_dynamic_strings(const struct loaded_module *module)
{
	for (const ElfW(Dyn) *entry = module_dynamic_section(module); entry->d_tag != DT_NULL;
	     entry++) {
		uintptr_t address = entry->d_un.d_ptr;

		/* The loader relocates this in place, except where the section is read-only. */
		if (entry->d_tag == DT_STRTAB)
			return (const char *) (module_segment(module, address, PF_R).end
						       ? address
						       : address + module->bias);
	}
	return NULL;
}

const char *module_soname(const struct loaded_module *module)
{
	const char *strings = module_dynamic_strings(module);

	for (const ElfW(Dyn) *entry = module_dynamic_section(module);
	     strings && entry->d_tag != DT_NULL; entry++) {
		if (entry->d_tag == DT_SONAME)
			return strings + entry->d_un.d_val;
	}
	return "";
}

enum tracing_role module_tracing_role(const struct loaded_module *module)
{
	enum tracer_library library = tracer_library_of(module->path);

	if (is_hook_library(module->path))
		return MODULE_HOOKS;
	return library == TRACER_CORE ? MODULE_TRACER
	       : library	      ? MODULE_WRAPPER
				      : MODULE_APPLICATION;
}
