/* SPDX-License-Identifier: MIT */
#include "common/format/decode.h"

#include <stdbool.h>
#include <string.h>

#include "common/format/name_escape.h"
#include "common/format/stack_text.h"

/* Parses a number. Returns where its digits end, or NULL if there are none or it overflows. */
static inline const char *take_number(const char *text, const char *end, int base, uint64_t *ret)
{
	const char *first = text;
	uint64_t number = 0;

	for (; text < end; text++) {
		int digit = hex_digit_value(*text);

		if (digit < 0 || digit >= base)
			break;
		if (__builtin_mul_overflow(number, base, &number) ||
		    __builtin_add_overflow(number, digit, &number))
			return NULL;
	}
	*ret = number;
	return text > first ? text : NULL;
}

static bool starts_with(const char *text, const char *end, const char *prefix)
{
	return (size_t) (end - text) >= strlen(prefix) && !memcmp(text, prefix, strlen(prefix));
}

static bool equals(const char *text, const char *end, const char *word)
{
	return (size_t) (end - text) == strlen(word) && starts_with(text, end, word);
}

static bool parse_address(const char *text, const char *end, uint64_t *ret)
{
	return starts_with(text, end, "0x") && take_number(text + 2, end, 16, ret) == end;
}

static bool parse_borrow(const char *text, const char *end, struct stack_word *ret)
{
	uint64_t numbers[3];

	for (int i = 0; i < 3; i++) {
		if (text == end || *text != (i ? ':' : STACK_SIGIL_BORROW))
			return false;
		text = take_number(text + 1, end, 10, &numbers[i]);
		if (!text)
			return false;
	}
	if (text != end || numbers[1] > STACK_MAX_DEPTH ||
	    numbers[2] > STACK_MAX_DEPTH - numbers[1])
		return false;
	ret->id = numbers[0];
	ret->from = numbers[1];
	ret->count = numbers[2];
	return true;
}

static enum stack_word_kind parse_frame(const char *text, const char *end, struct stack_word *ret)
{
	const char *plus;

	if (parse_address(text, end, &ret->address))
		return STACK_WORD_IS_ADDRESS;
	if (*text == '<')
		return equals(text, end, STACK_WORD_SIGNAL) ? STACK_WORD_IS_SIGNAL
							    : STACK_WORD_IS_MALFORMED;
	ret->name = text;
	plus = memrchr(text, '+', end - text);
	ret->name_length = (plus ? plus : end) - text;
	if (!plus)
		return *text == '0' ? STACK_WORD_IS_MALFORMED : STACK_WORD_IS_FUNCTION;
	if (plus > text && parse_address(plus + 1, end, &ret->address))
		return STACK_WORD_IS_OFFSET;
	return STACK_WORD_IS_MALFORMED;
}

static enum stack_word_kind parse_word(const struct stack_decoder *decoder, const char *text,
				       const char *end, struct stack_word *ret)
{
	bool is_last = decoder->next == decoder->end;
	bool is_valid;

	if (text == end)
		return STACK_WORD_IS_MALFORMED;
	if (*text == STACK_SIGIL_ID) {
		is_valid =
			text == decoder->start && take_number(text + 1, end, 10, &ret->id) == end;
		return is_valid ? STACK_WORD_IS_ID : STACK_WORD_IS_MALFORMED;
	}
	if (*text == STACK_SIGIL_BORROW) {
		is_valid = *decoder->start == STACK_SIGIL_ID && parse_borrow(text, end, ret);
		return is_valid ? STACK_WORD_IS_BORROW : STACK_WORD_IS_MALFORMED;
	}
	if (equals(text, end, STACK_WORD_CUT))
		return is_last ? STACK_WORD_IS_CUT : STACK_WORD_IS_MALFORMED;
	if (equals(text, end, STACK_WORD_UNSURE))
		return is_last ? STACK_WORD_IS_UNSURE : STACK_WORD_IS_MALFORMED;
	return parse_frame(text, end, ret);
}

void stack_decoder_init(struct stack_decoder *decoder, const char *text, size_t length)
{
	/*
	 * If the provider loses a value after reporting its size to LTTng, it pads a "?" with
	 * spaces to that size.
	 */
	while (length && text[length - 1] == ' ')
		length--;
	*decoder = (struct stack_decoder){ .start = text, .next = text, .end = text + length };
}

enum stack_word_kind stack_decoder_next(struct stack_decoder *decoder, struct stack_word *ret)
{
	const char *text = decoder->next;
	const char *space;
	enum stack_word_kind kind;

	if (text == decoder->end)
		return STACK_WORD_IS_END;
	if (text == decoder->start && starts_with(text, decoder->end, STACK_ERROR_PREFIX)) {
		ret->name = text + strlen(STACK_ERROR_PREFIX);
		ret->name_length = decoder->end - ret->name;
		decoder->next = decoder->end;
		return STACK_WORD_IS_ERROR;
	}
	space = memchr(text, ' ', decoder->end - text);
	decoder->next = space ? space + 1 : decoder->end;
	kind = parse_word(decoder, text, space ? space : decoder->end, ret);
	if (kind == STACK_WORD_IS_MALFORMED)
		decoder->next = decoder->end;
	return kind;
}
