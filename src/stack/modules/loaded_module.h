/* SPDX-License-Identifier: MIT */
/*
 * Finds and reads the modules of this process. A module is a loaded ELF object: the program, a
 * shared library or the vDSO. A "permanent" module can never be unloaded, so cached data about it
 * stays valid. Any other module is "unloadable", and may be replaced by another at the same
 * address.
 *
 * No function here allocates, and none takes a lock unless its comment says so.
 */
#ifndef STACK_MODULES_LOADED_MODULE_H
#define STACK_MODULES_LOADED_MODULE_H

#include <link.h>

#include "stack/arm/frame.h"
#include "stack/cfi/cfi.h"

struct loaded_module {
	uintptr_t start;
	uintptr_t end;
	uintptr_t bias; /* an address in memory minus the same address in the file */
	const ElfW(Phdr) * headers;
	const char *path; /* the loader's name: empty for the program, and possibly relative */
	uint16_t header_count;
	bool is_loader;
	bool is_permanent; /* never unloaded: see module_permanent.c */
};

/* A module's part in tracing, which decides whether its frames are dropped from a stack. */
enum tracing_role {
	MODULE_APPLICATION,
	MODULE_TRACER,	/* lttng-ust itself, which probes call */
	MODULE_WRAPPER, /* any other of the tracer's libraries, such as LTTng's libc wrapper */
	MODULE_HOOKS,	/* the recorder or the preload library: see is_hook_library */
};

/*
 * Finds the permanent modules. This takes the loader's lock, so call it from a constructor. Until
 * it has run, no module counts as permanent.
 */
void permanent_modules_init(void);
const struct loaded_module *permanent_modules(size_t *ret_count);
const struct loaded_module *permanent_module_at(uintptr_t address);

/*
 * Finds the module that holds an address. The result is valid only while the module stays loaded,
 * which a module with a frame on the current stack does.
 */
bool module_find(uintptr_t address, struct loaded_module *ret);

/* Like module_find, for an address that is known not to be in a permanent module. */
bool module_find_unloadable(uintptr_t address, struct loaded_module *ret);

/* This reads none of the module's memory, so it is safe while the module is being unloaded. */
bool module_is_loaded_at(uintptr_t address);

/* All the modules in our link-map namespace, in the loader's order. */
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

/* Returns the code segment and the unwind tables for an instruction on 32-bit ARM. */
struct arm_module module_arm_parts(const struct loaded_module *module, uintptr_t instruction);

/* Empty if the module has none. */
struct cursor module_build_id(const struct loaded_module *module);
struct cursor notes_find_build_id(struct cursor notes, size_t alignment);

/*
 * Returns a hash that distinguishes this module from any other that has been loaded at the same
 * address. The hash is reliable (*ret_is_certain) only if the module has a build ID. Without one,
 * it covers only the path, the address range and the program headers.
 */
uint64_t module_identity(const struct loaded_module *module, bool *ret_is_certain);

const ElfW(Dyn) * module_dynamic_section(const struct loaded_module *module);
const char *module_dynamic_strings(const struct loaded_module *module);
const char *module_soname(const struct loaded_module *module);

enum tracing_role module_tracing_role(const struct loaded_module *module);

#endif
