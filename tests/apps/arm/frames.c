/*
 * Usage: frames FILE
 * Prints what src/stack/arm finds in a file of 32-bit ARM code, on any machine. Each line of the
 * input is a return address and a 0, or else an interrupted instruction and its CPSR, in hex.
 */
#include <elf.h>
#include <fcntl.h>

#include "provider/common.h"
#include "stack/arm/frame.h"

static const char *const evidence_names[] = { "none", "guessed", "deduced", "certain" };

/* Returns the bias. */
static uintptr_t load(const char *path, struct arm_module *ret)
{
	const int file = open(path, O_RDONLY);
	char *image =
		mmap(NULL, 256 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	Elf32_Ehdr elf;
	Elf32_Phdr header;

	REQUIRE(image != MAP_FAILED && read(file, &elf, sizeof(elf)) == sizeof(elf));
	for (int i = 0; i < elf.e_phnum; i++) {
		uintptr_t start;

		REQUIRE(pread(file, &header, sizeof(header), elf.e_phoff + i * sizeof(header)) > 0);
		start = (uintptr_t) image + header.p_vaddr;
		if (header.p_type == PT_ARM_EXIDX)
			ret->index = cursor_over((void *) start, header.p_memsz);
		if (header.p_type != PT_LOAD)
			continue;
		REQUIRE(pread(file, (void *) start, header.p_filesz, header.p_offset) >= 0);
		if (header.p_flags & PF_X)
			ret->code = (struct cfi_span){ start, start + header.p_memsz };
	}
	ret->descriptions = (struct cfi_span){ (uintptr_t) image, (uintptr_t) image + (256 << 20) };
	return (uintptr_t) image;
}

int main(int count, char **words)
{
	struct arm_module module = { 0 };
	const uintptr_t bias = load(words[1], &module);
	unsigned address, status;

	while (scanf("%x %x", &address, &status) == 2) {
		struct arm_frame frame = { 0 };
		enum arm_evidence evidence = ARM_NO_EVIDENCE;

		if (status)
			evidence =
				arm_frame_at_instruction(&module, bias + address, status, &frame);
		else if (arm_ends_in_call(arm_code_word(module.code, bias + (address & ~1) - 4),
					  address & 1))
			evidence = arm_frame_at_call(&module, bias + address, &frame);
		printf("%s %d %d %d %d %d\n", evidence_names[evidence], frame.cfa_register,
		       frame.cfa_offset, frame.depths[0], frame.depths[1], frame.depths[2]);
	}
	return 0;
}
