/* SPDX-License-Identifier: MIT */
/* The ELF objects in this process. Nothing here allocates, and nothing locks but where it says so.
 */
#ifndef STACK_MODULES_LOADED_MODULE_H
#define STACK_MODULES_LOADED_MODULE_H

#include <link.h>

#include "stack/arm/frame.h"
#include "stack/cfi/cfi.h"

struct loaded_module {
	uintptr_t start;
	uintptr_t end;
	uintptr_t bias;
	const ElfW(Phdr) * headers;
	const char *path; /* as the loader has it: empty for the program, and maybe relative */
	uint16_t header_count;
	bool is_loader;
	bool is_permanent; /* loaded at start-up, and so never unloaded */
};

enum tracing_role {
	MODULE_APPLICATION,
	MODULE_TRACER,	/* lttng-ust itself, which probes call */
	MODULE_WRAPPER, /* a library that holds its own probes and that the application calls */
	MODULE_HOOKS,	/* one of ours that hooks other libraries' functions */
};

/* Takes the loader's lock, so call it from a constructor. Until then no module is permanent. */
void permanent_modules_init(void);
const struct loaded_module *permanent_modules(size_t *ret_count);
const struct loaded_module *permanent_module_at(uintptr_t address);

/* The result is valid while the module stays loaded, as one with a frame on the stack does. */
bool module_find(uintptr_t address, struct loaded_module *ret);

/* The same, for an address that is known to be in no permanent module. */
bool module_find_unloadable(uintptr_t address, struct loaded_module *ret);

/* Reads nothing of the module, so this is safe while it is being unloaded. */
bool module_is_loaded_at(uintptr_t address);

/* All that our namespace has loaded, in the loader's order. */
struct module_listing {
	const struct link_map *first_map;
	const struct loaded_module *modules;
	size_t count;
	size_t start_up_count;
};

/* Part of permanent_modules_init: call it under the loader's lock. */
void module_find_init(const struct module_listing *listing);

void module_describe(const struct dl_phdr_info *info, struct loaded_module *ret);

/* The loaded segment with all of these PF_ flags that holds the address. Empty if there is none. */
struct cfi_span module_segment(const struct loaded_module *module, uintptr_t address,
			       unsigned flags);

bool module_find_function(const struct loaded_module *module, uintptr_t pc,
			  struct cfi_function *ret);

/* What describes an instruction of 32-bit ARM. */
struct arm_module module_arm_parts(const struct loaded_module *module, uintptr_t instruction);

/* Empty if the module has none. */
struct cursor module_build_id(const struct loaded_module *module);
struct cursor notes_find_build_id(struct cursor notes, size_t alignment);

/*
 * Tells this module at this address from any other that has been loaded there. It is certain only
 * for a module with a build ID; without one, it goes by the path and the layout.
 */
uint64_t module_identity(const struct loaded_module *module, bool *ret_is_certain);

const ElfW(Dyn) * module_dynamic_section(const struct loaded_module *module);
const char *module_dynamic_strings(const struct loaded_module *module);
const char *module_soname(const struct loaded_module *module);

enum tracing_role module_tracing_role(const struct loaded_module *module);

#endif
