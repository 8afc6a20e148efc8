/* SPDX-License-Identifier: MIT */
#include "tool/symbol/elf_info.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/symbol/dwarf/dwarf_sections.h"

static char *hexadecimal(struct cursor bytes)
{
	char *text = xcalloc(cursor_left(&bytes) + 1, 2);

	for (size_t i = 0; i < cursor_left(&bytes); i++)
		sprintf(text + 2 * i, "%02x", bytes.next[i]);
	return text;
}

/* .debug_sup (section 7.3.6 of DWARF 5), or its forerunner .gnu_debugaltlink. */
static void read_supplement_link(struct elf_info *info, Elf_Scn *section, bool is_standard)
{
	const Elf_Data *data;
	struct cursor link;

	elf_compress(section, 0, 0); /* fails, and does no harm, if it is not compressed */
	data = elf_getdata(section, NULL);
	if (!data || !data->d_buf || info->supplement_id)
		return;
	link = cursor_over(data->d_buf, data->d_size);
	/* The version, and which of the two files this is. */
	cursor_take(&link, is_standard ? 3 : 0);
	info->supplement_name = take_string(&link);
	info->supplement_id =
		hexadecimal(is_standard ? cursor_take(&link, cursor_uleb(&link)) : link);
}

static bool is_in_note_segment(Elf *elf, const GElf_Shdr *section)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type == PT_NOTE &&
		    section->sh_addr - segment.p_vaddr < segment.p_memsz)
			return true;
	}
	return false;
}

static void read_needed(struct elf_info *info, Elf_Scn *section, const GElf_Shdr *header)
{
	Elf_Data *data = elf_getdata(section, NULL);
	GElf_Dyn entry;

	info->is_loader = true; /* until something says otherwise */
	for (int i = 0; data && gelf_getdyn(data, i, &entry); i++) {
		const char *name = entry.d_tag == DT_NEEDED ? elf_strptr(info->elf, header->sh_link,
									 entry.d_un.d_val)
							    : NULL;

		if (name)
			vector_push(&info->needed, xstrdup(name));
		if (entry.d_tag == DT_FLAGS_1 && entry.d_un.d_val & DF_1_PIE)
			info->is_loader = false;
	}
}

static void read_sections(struct elf_info *info)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(info->elf, &names))
		return;
	while ((section = elf_nextscn(info->elf, section)) && gelf_getshdr(section, &header)) {
		const char *name = elf_strptr(info->elf, names, header.sh_name);

		if (!name || header.sh_type == SHT_NOBITS)
			continue;
		if (header.sh_type == SHT_DYNAMIC)
			read_needed(info, section, &header);
		info->has_symtab |= header.sh_type == SHT_SYMTAB;
		/* Four bytes are the terminator alone. */
		info->has_eh_frame |= !strcmp(name, ".eh_frame") && header.sh_size > 4;
		info->has_debug_info |=
			!strcmp(name, ".debug_info") || !strcmp(name, ".zdebug_info");
		info->has_debug_link |= !strcmp(name, ".gnu_debuglink");
		if (!strcmp(name, ".gnu_debugaltlink") || !strcmp(name, ".debug_sup"))
			read_supplement_link(info, section, name[1] == 'd');
		if (!strcmp(name, ".gnu_debugdata"))
			info->mini_symbols = elf_rawdata(section, NULL);
		if (!strcmp(name, ".note.gnu.build-id"))
			info->has_loaded_build_id = is_in_note_segment(info->elf, &header);
		info->is_go |= !strcmp(name, ".go.buildinfo") ||
			       !strcmp(name, ".note.go.buildid") || !strcmp(name, ".gopclntab");
	}
}

static void read_segments(struct elf_info *info)
{
	GElf_Phdr header;

	for (int i = 0; gelf_getphdr(info->elf, i, &header); i++) {
		Elf_Data *data;
		const unsigned char *bytes;

		if (header.p_type != PT_INTERP && header.p_type != PT_GNU_EH_FRAME)
			continue;
		data = elf_getdata_rawchunk(info->elf, header.p_offset, header.p_filesz,
					    ELF_T_BYTE);
		if (!data || data->d_size < 4)
			continue;
		bytes = data->d_buf;
		if (header.p_type == PT_GNU_EH_FRAME) {
			info->has_eh_frame = true;
			info->has_eh_frame_table =
				bytes[2] != DW_EH_PE_omit && bytes[3] != DW_EH_PE_omit;
		} else if (!info->interpreter) {
			info->interpreter = xstrndup(data->d_buf, data->d_size);
		}
	}
}

static char *read_build_id(Elf *elf)
{
	const void *bytes = NULL;
	ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);

	return hexadecimal(length > 0 ? cursor_over(bytes, length) : (struct cursor){ 0 });
}

/* Debuggers follow the loading of libraries through these, in glibc and in musl. */
static bool is_loader_hook(const struct elf_symbol *symbol, void *unused)
{
	(void) unused;
	return symbol->is_dynamic && symbol->is_defined &&
	       (!strcmp(symbol->name, "_r_debug") || !strcmp(symbol->name, "_dl_debug_state"));
}

bool elf_info_init(struct elf_info *info, const char *path)
{
	struct stat status;
	GElf_Ehdr header;
	bool is_read;
	int fd;

	/* The path may come from a trace, and name a pipe or a device. */
	if (stat(path, &status))
		return false;
	if (!S_ISREG(status.st_mode)) {
		errno = ENOEXEC;
		return false;
	}
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	elf_version(EV_CURRENT);
	*info = (struct elf_info){ .path = xstrdup(path),
				   .elf = elf_begin(fd, ELF_C_READ_MMAP, NULL) };
	/* A program may have more .dwo files than we may have descriptors. */
	is_read = gelf_getehdr(info->elf, &header) && !elf_cntl(info->elf, ELF_C_FDREAD);
	close(fd);
	if (!is_read) {
		elf_info_deinit(info);
		errno = ENOEXEC;
		return false;
	}
	info->bits = header.e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32;
	info->machine = header.e_machine;
	info->build_id = read_build_id(info->elf);
	info->has_loaded_build_id = *info->build_id;
	read_sections(info);
	read_segments(info);
	info->is_static = !info->interpreter && !info->needed.count;
	info->is_loader = info->is_loader && info->is_static &&
			  elf_info_find_symbol(info, is_loader_hook, NULL);
	info->is_static &= !info->is_loader;
	return true;
}

void elf_info_deinit(struct elf_info *info)
{
	vector_for_each(name, &info->needed)
		free(*name);
	vector_deinit(&info->needed);
	free(info->interpreter);
	free(info->build_id);
	free(info->supplement_id);
	free(info->path);
	elf_end(info->elf);
}

struct elf_info *elf_info_create(const char *path)
{
	struct elf_info *info = xcalloc(1, sizeof(*info));

	if (elf_info_init(info, path))
		return info;
	free(info);
	return NULL;
}

void elf_info_destroy(struct elf_info *info)
{
	if (info)
		elf_info_deinit(info);
	free(info);
}

const char *elf_info_identity(const struct elf_info *info)
{
	return info->supplement_name && !*info->supplement_name ? info->supplement_id
								: info->build_id;
}

bool elf_info_find_symbol(const struct elf_info *info,
			  bool (*visit)(const struct elf_symbol *symbol, void *data), void *data)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(info->elf, section)) && gelf_getshdr(section, &header)) {
		bool is_table = header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM;
		Elf_Data *table = is_table ? elf_getdata(section, NULL) : NULL;
		GElf_Sym entry;

		for (int i = 0; table && gelf_getsym(table, i, &entry); i++) {
			int type = GELF_ST_TYPE(entry.st_info);
			struct elf_symbol symbol = {
				.name = elf_strptr(info->elf, header.sh_link, entry.st_name),
				.is_defined = entry.st_shndx != SHN_UNDEF,
				.is_function = type == STT_FUNC || type == STT_GNU_IFUNC,
				.is_dynamic = header.sh_type == SHT_DYNSYM,
			};

			if (symbol.name && *symbol.name && type != STT_FILE && visit(&symbol, data))
				return true;
		}
	}
	return false;
}
