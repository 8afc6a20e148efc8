/* SPDX-License-Identifier: MIT */
// Work for the compiler. It is compiled and never run.
#include <map>
#include <regex>
#include <string>
#include <vector>

std::map<std::string, std::vector<long>> index_words(const std::string &text)
{
	const std::regex word("[a-z]+");
	std::map<std::string, std::vector<long>> places;

	for (std::sregex_iterator match(text.begin(), text.end(), word), end; match != end; ++match)
		places[match->str()].push_back(match->position());
	return places;
}
