// Functions with like names, each leaking a size of its own.
#include <cstdlib>

#define OWN_FRAME __attribute__((noinline))

static void *volatile kept;

OWN_FRAME static void leak(size_t size)
{
	kept = std::malloc(size);
}

#define LEAK(size) (leak(size), kept = kept)

struct Parser {
	OWN_FRAME Parser()
	{
		LEAK(4001);
	}
	OWN_FRAME void parse(int)
	{
		LEAK(4002);
	}
	OWN_FRAME void parse(const char *) const
	{
		LEAK(4003);
	}
	OWN_FRAME void parse_more()
	{
		LEAK(4004);
	}
};

template <typename Item> struct Queue {
	OWN_FRAME void push(Item)
	{
		LEAK(4005);
	}
};

extern "C" OWN_FRAME void parse()
{
	LEAK(4006);
}

extern "C" OWN_FRAME void reparse()
{
	LEAK(4007);
}

static inline __attribute__((always_inline)) void inlined()
{
	LEAK(4008);
}

extern "C" OWN_FRAME void *lend(size_t size)
{
	return kept = std::malloc(size);
}

int main(int argc, char **argv)
{
	Parser parser;

	parser.parse(argc);
	parser.parse(*argv);
	parser.parse_more();
	Queue<int>().push(argc);
	parse();
	reparse();
	inlined();
	std::free(lend(4009));
	kept = std::realloc(lend(4010), 400000);
	lend(4011);
}
