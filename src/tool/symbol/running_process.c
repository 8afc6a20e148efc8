#include "tool/symbol/running_process.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

/* A path is the process's own, and may be another file here. A deleted one is read from memory. */
static int find_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
		     char **ret_path, Elf **ret_elf)
{
	char *path = xformat("/proc/%d/root%s", (int) (intptr_t) *data, name);
	struct stat status;
	int file = !stat(path, &status) && S_ISREG(status.st_mode)
			   ? open(path, O_RDONLY | O_CLOEXEC)
			   : -1;

	free(path);
	return file >= 0 ? file
			 : dwfl_linux_proc_find_elf(module, data, name, base, ret_path, ret_elf);
}

static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			      const char *path, const char *link, GElf_Word checksum,
			      char **ret_path)
{
	(void) module, (void) data, (void) name, (void) base, (void) path, (void) link;
	(void) checksum, (void) ret_path;
	return -1;
}

struct listing {
	struct process_view *view;
	pid_t pid;
};

static int add_module(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr start,
		      void *context)
{
	const struct listing *listing = context;
	Dwarf_Addr end;

	*data = (void *) (intptr_t) listing->pid;
	dwfl_module_info(module, NULL, NULL, &end, NULL, NULL, NULL, NULL);
	vector_push(&listing->view->modules, (struct process_module){ name, start, end, module });
	return DWARF_CB_OK;
}

static void open_view(struct process_view *view, pid_t pid)
{
	static const Dwfl_Callbacks callbacks = { .find_elf = find_file,
						  .find_debuginfo = find_no_debug_file };

	*view = (struct process_view){ .handle = dwfl_begin(&callbacks) };
	if (!view->handle || dwfl_linux_proc_report(view->handle, pid) ||
	    dwfl_report_end(view->handle, NULL, NULL))
		return;
	dwfl_getmodules(view->handle, add_module, &(struct listing){ view, pid }, 0);
	dwfl_linux_proc_attach(view->handle, pid, true);
}

static void close_view(struct process_view *view)
{
	dwfl_end(view->handle);
	vector_deinit(&view->modules);
	view->handle = NULL;
}

static uintptr_t find_function(const struct process_module *module, const char *name)
{
	int count = dwfl_module_getsymtab(module->handle);
	size_t length = strlen(name);

	for (int i = dwfl_module_getsymtab_first_global(module->handle); i < count; i++) {
		GElf_Addr address;
		GElf_Sym symbol;
		const char *found = dwfl_module_getsym_info(module->handle, i, &symbol, &address,
							    NULL, NULL, NULL);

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
static unsigned read_stack(const struct process_view *view, pid_t thread, uintptr_t *frames,
			   unsigned most)
{
	struct frame_list list = { frames, 0, most };

	return dwfl_getthread_frames(view->handle, thread, add_frame, &list) ? 0 : list.count;
}

const struct process_reader running_process_reader = { open_view, close_view, find_function,
						       read_stack };
