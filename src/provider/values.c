/* SPDX-License-Identifier: MIT */
#include "provider/values.h"

#include "common/format/encode.h"
#include "stack/names/labels.h"

#define LONGEST_ADDRESSES(depth) \
	(ENCODE_LONGEST_ID + ENCODE_LONGEST_BORROW + (depth) *ENCODE_LONGEST_ADDRESS + \
	 ENCODE_LONGEST_END)

_Static_assert(LONGEST_ADDRESSES(STACK_DEFAULT_DEPTH) <= LONGEST_LABELS &&
		       LONGEST_LABELS + ENCODE_OVERRUN < TEXT_SMALL_SIZE,
	       "a small text holds any value at the default depth");
_Static_assert(LONGEST_ADDRESSES(STACK_MAX_DEPTH) <= LONGEST_DEEP_LABELS &&
		       LONGEST_DEEP_LABELS + ENCODE_OVERRUN < TEXT_LARGE_SIZE,
	       "a large text holds any value");

static enum nesting nesting_of(const struct walk *walk)
{
	if (walk->barrier_sp || !walk->last_sp)
		return NESTING_POSSIBLE;
	return walk->end == WALK_COMPLETE ? NESTING_NONE : NESTING_UNLIKELY;
}

static char *write_labels(struct workspace *workspace, const struct stack *stack,
			  enum context_form form, char *out, size_t longest,
			  bool *ret_is_provisional)
{
	struct label_request request = { stack->walk,
					 stack->frames,
					 stack->count,
					 form == CONTEXT_FORM_NAMES,
					 &workspace->path_buffer,
					 stack->first,
					 false };
	bool is_whole =
		labels_write(&request, &out, out + longest - ENCODE_LONGEST_END) == stack->count;

	*ret_is_provisional = request.is_provisional;
	return encode_end(out, is_whole || stack->end == STACK_UNSURE ? stack->end : STACK_CUT);
}

struct text *value_spell(struct workspace *workspace, const struct claim *claim,
			 const struct context_options *options, uint32_t second)
{
	const struct stack *stack = &workspace->lookup.stack;
	bool is_large = options->depth > STACK_DEFAULT_DEPTH;
	uint64_t content = USES(SHORTCUT_TEXT_REUSE) && options->form != CONTEXT_FORM_ID
				   ? workspace->lookup.checksum
				   : 0;
	struct text *text = pending_claim_text(&workspace->pending, claim, nesting_of(stack->walk),
					       content, is_large);
	bool is_provisional = false;
	char *start, *end;

	if (unlikely(!text) || (content && text->content == content))
		return text;
	start = text_bytes(text);
	if (options->form == CONTEXT_FORM_USER)
		end = encode_end(encode_addresses(start, stack->frames, stack->count), stack->end);
	else if (options->form == CONTEXT_FORM_ID)
		end = id_write_definition(&workspace->ids, claim->field, second, start);
	else
		end = write_labels(workspace, stack, options->form, start,
				   is_large ? LONGEST_DEEP_LABELS : LONGEST_LABELS,
				   &is_provisional);
	/* The tag overwrites the space that the encoder put before the first word. */
	*start = UST_TAG_STRING;
	*end++ = '\0';
	text->size = end - start;
	text->content = is_provisional ? 0 : content;
	return text;
}
