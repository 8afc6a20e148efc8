#include "stack_ids.h"

#include <uthash.h>

#include "common.h"

struct definition {
	uint64_t id;
	UT_hash_handle hh;
	char stack[];
};

static struct definition *definitions;

const char *stack_of_id(uint64_t id)
{
	struct definition *found;

	HASH_FIND(hh, definitions, &id, sizeof(id), found);
	return found ? found->stack : NULL;
}

/* Returns the start of the word after count frames. An end mark is no frame. */
static const char *skip_frames(const char *words, unsigned long count)
{
	while (count--) {
		REQUIRE(*words == '0' || *words == '<');
		words += strcspn(words, " ");
		words += *words == ' ';
	}
	return words;
}

static char *append(char *end, const char *limit, const char *words, size_t length)
{
	length -= length && words[length - 1] == ' ';
	REQUIRE(length && end + length + 1 < limit);
	end = mempcpy(end, words, length);
	*end = ' ';
	return end + 1;
}

static const char *define(uint64_t id, const char *stack)
{
	const char *known = stack_of_id(id);
	struct definition *added;

	if (known && !is(known, stack)) {
		fprintf(stderr, "two stacks share an id:\n%s\n%s\n", known, stack);
		exit(1);
	}
	if (known)
		return known;
	added = malloc(sizeof(*added) + strlen(stack) + 1);
	REQUIRE(added);
	added->id = id;
	memcpy(added->stack, stack, strlen(stack) + 1);
	HASH_ADD(hh, definitions, id, sizeof(id), added);
	return added->stack;
}

const char *stack_of_id_text(const char *value)
{
	static char stack[32 * KIB];
	const char *limit = stack + sizeof(stack);
	char *end = stack, *word;
	uint64_t id = strtoull(value + 1, &word, 10);

	while (*(word += strspn(word, " "))) {
		const char *lender;

		if (*word != '@') {
			end = append(end, limit, word, strcspn(word, " "));
			word += strcspn(word, " ");
			continue;
		}
		lender = stack_of_id(strtoull(word + 1, &word, 10));
		if (!lender)
			return stack_of_id(id);
		REQUIRE(*word == ':');
		lender = skip_frames(lender, strtoul(word + 1, &word, 10));
		REQUIRE(*word == ':');
		end = append(end, limit, lender,
			     skip_frames(lender, strtoul(word + 1, &word, 10)) - lender);
	}
	if (end == stack)
		return stack_of_id(id);
	end[-1] = '\0';
	return define(id, stack);
}
