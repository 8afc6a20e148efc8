/* SPDX-License-Identifier: MIT */
#include "tool/symbol/running_process.h"

#include <elfutils/libdwfl.h>
#include <string.h>
#include <unistd.h>

struct running_view {
	Dwfl *session;
	VECTOR(Dwfl_Module *) modules;
	int memory;
	const struct thread_registers *registers;
};

static int find_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
		     char **ret_path, Elf **ret_elf)
{
	(void) module, (void) name, (void) base, (void) ret_path, (void) ret_elf;
	return ((const struct process_module *) *data)->file;
}

static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			      const char *path, const char *link, GElf_Word checksum,
			      char **ret_path)
{
	(void) module, (void) data, (void) name, (void) base, (void) path, (void) link;
	(void) checksum, (void) ret_path;
	return -1;
}

/* libdwfl is shown one thread: whichever we have been given the registers of. */
static pid_t next_thread(Dwfl *session, void *view, void **thread)
{
	(void) session;
	if (*thread)
		return 0;
	*thread = view;
	return 1;
}

/* Strips pointer authentication, as not every libdwfl does. No other needed word has those bits. */
static bool read_word(Dwfl *session, Dwarf_Addr address, Dwarf_Word *ret, void *handle)
{
	const struct running_view *view = handle;

	(void) session;
	if (pread(view->memory, ret, sizeof(*ret), (off_t) address) != sizeof(*ret))
		return false;
	*ret &= ~view->registers->signature_bits;
	return true;
}

static bool give_registers(Dwfl_Thread *thread, void *view)
{
	const struct thread_registers *registers = ((struct running_view *) view)->registers;

	dwfl_thread_state_register_pc(thread, registers->instruction);
	return dwfl_thread_state_registers(thread, 0, registers->count, registers->values);
}

static void *open_view(const process_module_list *modules, int memory)
{
	static const Dwfl_Callbacks callbacks = { .find_elf = find_file,
						  .find_debuginfo = find_no_debug_file };
	static const Dwfl_Thread_Callbacks of_threads = { .next_thread = next_thread,
							  .memory_read = read_word,
							  .set_initial_registers = give_registers };
	struct running_view *view = xcalloc(1, sizeof(*view));

	*view = (struct running_view){ .session = dwfl_begin(&callbacks), .memory = memory };
	vector_for_each(module, modules) {
		Dwfl_Module *reported =
			dwfl_report_module(view->session, module->path, module->start, module->end);
		void **data;

		if (dwfl_module_info(reported, &data, NULL, NULL, NULL, NULL, NULL, NULL))
			*data = module;
		vector_push(&view->modules, reported);
	}
	dwfl_report_end(view->session, NULL, NULL);
	dwfl_attach_state(view->session, NULL, 1, &of_threads, view);
	return view;
}

static uintptr_t find_function(void *view, size_t index, const char *name)
{
	Dwfl_Module *module = ((struct running_view *) view)->modules.items[index];
	int count = dwfl_module_getsymtab(module);
	size_t length = strlen(name);

	for (int i = dwfl_module_getsymtab_first_global(module); i < count; i++) {
		GElf_Addr address;
		GElf_Sym symbol;
		const char *found =
			dwfl_module_getsym_info(module, i, &symbol, &address, NULL, NULL, NULL);

		if (found && !strncmp(found, name, length) &&
		    (!found[length] || found[length] == '@') && symbol.st_shndx != SHN_UNDEF &&
		    GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
		    GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
			return address;
	}
	return 0;
}

struct frame_list {
	uintptr_t *frames;
	unsigned count, most;
};

static int add_frame(Dwfl_Frame *frame, void *context)
{
	struct frame_list *list = context;
	Dwarf_Addr address;

	if (list->count == list->most || !dwfl_frame_pc(frame, &address, NULL))
		return DWARF_CB_ABORT;
	list->frames[list->count++] = address;
	return DWARF_CB_OK;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): add_frame writes to it. */
static unsigned read_stack(void *handle, const struct thread_registers *registers,
			   uintptr_t *frames, unsigned most)
{
	struct frame_list list = { frames, 0, most };
	struct running_view *view = handle;

	view->registers = registers;
	return dwfl_getthread_frames(view->session, 1, add_frame, &list) ? 0 : list.count;
}

const struct process_reader running_process_reader = { open_view, find_function, read_stack };
