/* SPDX-License-Identifier: MIT */
#include "tool/read/metadata/tsdl_tokens.h"

#include <errno.h>
#include <string.h>

static bool is_digit(char character)
{
	return character >= '0' && character <= '9';
}

static bool is_letter(char character)
{
	return character == '_' || ((character | ' ') >= 'a' && (character | ' ') <= 'z');
}

static const char *skip_space(const char *at)
{
	for (;;) {
		const char *end;

		at += strspn(at, " \t\r\n");
		if (at[0] == '/' && at[1] == '/')
			at = strchrnul(at, '\n');
		else if (at[0] == '/' && at[1] == '*' && (end = strstr(at + 2, "*/")))
			at = end + 2;
		else
			return at;
	}
}

/* What cannot be a token becomes a sign of one character, which no rule accepts. */
static struct token scan(const char *from)
{
	struct token token = { TOKEN_SIGN, skip_space(from), 1, 0 };
	const char *at = token.start;
	char *end;

	if (!*at)
		return (struct token){ TOKEN_END, at, 0, 0 };
	if (is_letter(*at)) {
		while (is_letter(*at) || is_digit(*at) || *at == '.')
			at++;
		return (struct token){ TOKEN_WORD, token.start, at - token.start, 0 };
	}
	if (is_digit(at[*at == '-'])) {
		errno = 0;
		token.number = strtoull(at, &end, 0);
		return errno ? token : (struct token){ TOKEN_NUMBER, at, end - at, token.number };
	}
	if (*at == '"') {
		for (at++; *at && *at != '"'; at++)
			at += *at == '\\' && at[1];
		return *at ? (struct token){ TOKEN_STRING, token.start, at + 1 - token.start, 0 }
			   : token;
	}
	token.length = !strncmp(at, "...", 3) ? 3 : !strncmp(at, ":=", 2) ? 2 : 1;
	return token;
}

void tokens_begin(struct token_reader *tokens, struct trace_class *trace, const char *text)
{
	*tokens = (struct token_reader){ trace, scan(text) };
}

struct token tokens_after_next(const struct token_reader *tokens)
{
	return scan(tokens->trace->verdict ? "" : tokens->next.start + tokens->next.length);
}

struct token tokens_take(struct token_reader *tokens)
{
	struct token taken = tokens->next;

	tokens->next = tokens_after_next(tokens);
	return taken;
}

bool token_is(struct token token, const char *spelling)
{
	return token.length == strlen(spelling) && !memcmp(token.start, spelling, token.length);
}

bool tokens_accept(struct token_reader *tokens, const char *spelling)
{
	bool is_there = token_is(tokens->next, spelling);

	if (is_there)
		tokens_take(tokens);
	return is_there;
}

void tokens_object(struct token_reader *tokens)
{
	const char *start = tokens->next.start;
	size_t length = strcspn(start, "\n");

	trace_class_object(tokens->trace, METADATA_FOREIGN, "the words '%.*s'",
			   length < 40 ? (int) length : 40, start);
	tokens_take(tokens);
}

void tokens_expect(struct token_reader *tokens, const char *spelling)
{
	if (!tokens_accept(tokens, spelling))
		tokens_object(tokens);
}

struct token tokens_expect_kind(struct token_reader *tokens, enum token_kind kind)
{
	if (tokens->next.kind != kind)
		tokens_object(tokens);
	return tokens_take(tokens);
}

static void unquote(struct trace_class *trace, char *text)
{
	static const char escapes[] = "nt\\\"'", meanings[] = "\n\t\\\"'";
	char *out = text;

	for (const char *at = text + 1; at[1]; at++) {
		const char *escape = *at == '\\' ? strchr(escapes, at[1]) : NULL;

		if (*at == '\\' && !escape)
			trace_class_object(trace, METADATA_FOREIGN,
					   "an unusual escape in a string");
		*out++ = escape ? meanings[escape - escapes] : *at;
		at += escape != NULL;
	}
	*out = '\0';
}

const char *token_text(struct trace_class *trace, struct token token)
{
	char *text = xstrndup(token.start, token.length);
	const char *kept;

	if (token.kind == TOKEN_STRING)
		unquote(trace, text);
	kept = string_pool_intern(&trace->strings, text);
	free(text);
	return kept;
}
