/* SPDX-License-Identifier: MIT */
/* The words of TSDL, the language of CTF 1.8's metadata. After an objection there are none left. */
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

/* Takes the next token if it is spelt so. */
bool tokens_accept(struct token_reader *tokens, const char *spelling);
void tokens_expect(struct token_reader *tokens, const char *spelling);
struct token tokens_expect_kind(struct token_reader *tokens, enum token_kind kind);

/* Objects to the next token. */
void tokens_object(struct token_reader *tokens);

bool token_is(struct token token, const char *spelling);

/* In the trace's strings. A string loses its quotes and escapes. */
const char *token_text(struct trace_class *trace, struct token token);

#endif
