/* SPDX-License-Identifier: MIT */
// Gives tests/fuzz/dwarf.c its first inputs: namespaces, members, templates and inlined calls.
void consume(long value);

namespace seed
{
template <typename Number> struct Counter {
	Number count;

	void add(Number amount)
	{
		consume(count += amount);
	}
};

void run(long turns)
{
	Counter<long> counter{ 0 };
	auto step = [&](long turn) { counter.add(turn); };

	for (long turn = 0; turn < turns; turn++)
		step(turn);
}
} // namespace seed
