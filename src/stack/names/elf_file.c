/* SPDX-License-Identifier: MIT */
#include "stack/names/elf_file.h"

#include <sys/param.h>

#include "common/system/system.h"

bool is_passing_failure(long result)
{
	switch (-result) {
	case EAGAIN:
	case EINTR:
	case EIO:
	case EMFILE:
	case ENFILE:
	case ENOMEM:
	case ESTALE:
	case ETIMEDOUT:
		return true;
	default:
		return false;
	}
}

bool elf_file_read(struct elf_file *file, uint64_t offset, void *out, uint64_t size)
{
	if (offset > file->size || size > file->size - offset)
		return false;
	/*
	 * No other code uses this file descriptor, so lseek is safe. It avoids pread, whose raw
	 * arguments differ between architectures.
	 */
	if (system_call(SYS_lseek, file->descriptor, (long) offset, (long) SEEK_SET) < 0)
		return false;
	while (size) {
		long done = system_call(SYS_read, file->descriptor, out, (size_t) size);

		file->may_succeed_later |= is_passing_failure(done);
		if (done <= 0)
			return false;
		out = (char *) out + done;
		size -= done;
	}
	return true;
}

bool elf_file_init(struct elf_file *file, long descriptor)
{
	/* lseek fails on a pipe or a socket, so we never consume data from one. */
	long size = system_call(SYS_lseek, descriptor, 0L, (long) SEEK_END);

	*file = (struct elf_file){ .descriptor = descriptor,
				   .size = MAX(size, 0),
				   .may_succeed_later = is_passing_failure(size) };
	return elf_file_read(file, 0, &file->header, sizeof(file->header)) &&
	       !__builtin_memcmp(file->header.e_ident, ELFMAG, SELFMAG) &&
	       file->header.e_ident[EI_CLASS] == (sizeof(uintptr_t) == 8 ? ELFCLASS64 : ELFCLASS32);
}

static bool holds_bytes(struct elf_file *file, uint64_t offset, const void *expected, size_t size,
			char *buffer, size_t buffer_size)
{
	for (size_t done = 0; done < size; done += buffer_size) {
		size_t part = MIN(buffer_size, size - done);

		if (!elf_file_read(file, offset + done, buffer, part))
			return false;
		for (size_t i = 0; i < part; i++) {
			if (buffer[i] != ((const char *) expected)[done + i])
				return false;
		}
	}
	return true;
}

bool elf_file_matches(struct elf_file *file, const struct loaded_module *module, char *buffer,
		      size_t buffer_size)
{
	struct cursor build_id = module_build_id(module);
	bool has_compared = false;

	if (!holds_bytes(file, file->header.e_phoff, module->headers,
			 module->header_count * sizeof(*module->headers), buffer, buffer_size))
		return false;
	for (unsigned i = 0; i < module->header_count; i++) {
		const ElfW(Phdr) *header = &module->headers[i];
		const uint8_t *start = (const uint8_t *) (module->bias + header->p_vaddr);
		uintptr_t id_offset = (uintptr_t) build_id.next - (uintptr_t) start;

		if (header->p_type != PT_LOAD)
			continue;
		if (cursor_left(&build_id)) {
			if (id_offset < header->p_filesz)
				return holds_bytes(file, header->p_offset + id_offset,
						   build_id.next, cursor_left(&build_id), buffer,
						   buffer_size);
		} else if ((header->p_flags & (PF_R | PF_W)) == PF_R) {
			if (!holds_bytes(file, header->p_offset, start, header->p_filesz, buffer,
					 buffer_size))
				return false;
			has_compared = true;
		}
	}
	return has_compared;
}
