// Each argument names a case in which a word may or may not be a pointer, or a child loses a block.
#include <cstdint>
#include <cstring>
#include <random>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

#include "report/common.h"

namespace
{
struct Row {
	int id;
	~Row()
	{
		STAY();
	}
};

void *volatile kept[20];

APART void drop(size_t size)
{
	used(malloc(size));
}

// Half of the vectors are full, and half have room left.
APART void behind_vectors()
{
	auto *rows = new std::vector<int>[100];

	for (int i = 0; i < 100; i++) {
		rows[i].reserve(16);
		rows[i].resize(i % 2 ? 16 : 5);
		drop(64);
	}
	kept[0] = rows;
}

// Three pointers that look like a full vector, and are not one.
APART void two_buffers()
{
	static void *volatile buffers[3];

	buffers[0] = malloc(4096);
	buffers[1] = malloc(4096);
	buffers[2] = buffers[1];
}

APART void empty_arrays()
{
	for (size_t i = 0; i < 10; i++) {
		kept[2 * i] = new Row[reinterpret_cast<size_t>(used(nullptr))];
		kept[2 * i + 1] = calloc(1, 8);
	}
}

APART void zero_before_a_kept_block()
{
	used(calloc(1, 8));
	kept[0] = calloc(1, 8);
}

APART void tag(uint64_t high_bits)
{
	static volatile uint64_t word;

	word = reinterpret_cast<uintptr_t>(malloc(1000)) | high_bits << 48;
}

// Every word leads into the block, once its high bits are dropped.
APART void among_random_words()
{
	const size_t size = 1 << 20;
	const uint64_t block = reinterpret_cast<uintptr_t>(used(malloc(size)));
	auto *words = static_cast<uint64_t *>(kept[0] = malloc(1000 * sizeof(uint64_t)));
	std::mt19937_64 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)

	for (int i = 0; i < 1000; i++)
		words[i] = (block + 64 + random() % (size / 2)) | (random() % 0x7f00 | 1) << 48;
}

APART void load()
{
	kept[0] = malloc(5000);
}

// The parent then frees its own, and the address is used again.
APART void in_children(int count)
{
	load();
	for (int i = 0; i < count; i++) {
		if (!fork()) {
			kept[0] = nullptr;
			exit(0);
		}
	}
	free(kept[0]);
	kept[0] = malloc(4999);
	while (wait(nullptr) > 0)
		continue;
}

APART void in_grandchild()
{
	load();
	if (!fork()) {
		if (!fork())
			kept[0] = nullptr;
		wait(nullptr);
		exit(0);
	}
	wait(nullptr);
}
} // namespace

int main(int, char **words)
{
	const struct {
		const char *name;
		void (*run)();
	} cases[] = {
		{ "behind_vectors", behind_vectors },
		{ "two_buffers", two_buffers },
		{ "empty_arrays", empty_arrays },
		{ "zero_before_a_kept_block", zero_before_a_kept_block },
		{ "in_nan", [] { tag(0xfffa); } },
		{ "with_counter", [] { tag(0x1234); } },
		{ "among_random_words", among_random_words },
		{ "in_child", [] { in_children(1); } },
		{ "in_three_children", [] { in_children(3); } },
		{ "in_grandchild", in_grandchild },
	};

	for (const auto &each : cases) {
		if (!strcmp(each.name, words[1]))
			each.run();
	}
	return 0;
}
