/* Plenty of inlining and long names. */
#include <algorithm>
#include <functional>
#include <map>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#include "common.h"

namespace text
{
struct Parser {
	std::map<std::string, std::vector<std::string>> words;
	std::unordered_map<std::string, int> counts;

	APART void parse(const char *input)
	{
		std::istringstream stream(input);

		for (std::string word; stream >> word;) {
			words[word.substr(0, 1)].push_back(word);
			counts[word]++;
		}
		for (auto &entry : words)
			std::stable_sort(entry.second.begin(), entry.second.end(),
					 [](auto &a, auto &b) { return a.size() < b.size(); });
	}
};

template <typename Table> APART void keep(const Table &)
{
	used(malloc(444));
}
} // namespace text

int main()
{
	text::Parser parser;

	parser.parse("some words that are sorted by their first letter");
	text::keep(parser.words);
	return 0;
}
