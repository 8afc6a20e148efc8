/* SPDX-License-Identifier: MIT */
/*
 * Splits TSDL, the language of CTF 1.8's metadata, into tokens. Once the metadata has been
 * rejected, every token is TOKEN_END, so that the parser's loops end.
 */
#ifndef TOOL_READ_METADATA_TSDL_TOKENS_H
#define TOOL_READ_METADATA_TSDL_TOKENS_H

#include "tool/read/metadata/trace_class.h"

enum token_kind {
	TOKEN_END,
	TOKEN_WORD, /* with any dots: "clock.monotonic.value" */
	TOKEN_NUMBER,
	TOKEN_STRING,
	TOKEN_SIGN,
};

struct token {
	enum token_kind kind;
	const char *start;
	size_t length;
	uint64_t number; /* with its sign extended */
};

struct token_reader {
	struct trace_class *trace;
	struct token next;
};

void tokens_begin(struct token_reader *tokens, struct trace_class *trace, const char *text);
struct token tokens_take(struct token_reader *tokens);
struct token tokens_after_next(const struct token_reader *tokens);

/* Takes the next token if it has that spelling, and returns whether it did. */
bool tokens_accept(struct token_reader *tokens, const char *spelling);
void tokens_expect(struct token_reader *tokens, const char *spelling);
struct token tokens_expect_kind(struct token_reader *tokens, enum token_kind kind);

/* Rejects the metadata, and quotes the text from the next token on as the reason. */
void tokens_object(struct token_reader *tokens);

bool token_is(struct token token, const char *spelling);

/* Returns the token's text, kept in the trace's strings. A string loses its quotes and escapes. */
const char *token_text(struct trace_class *trace, struct token token);

#endif
