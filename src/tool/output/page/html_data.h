/*
 * The data that the HTML page shows. Every part has a fixed budget, so the page's size has a bound
 * whatever the trace, and every part says how much it left out.
 */
#ifndef TOOL_OUTPUT_PAGE_HTML_DATA_H
#define TOOL_OUTPUT_PAGE_HTML_DATA_H

#include "tool/output/json.h"
#include "tool/output/report.h"

struct html_data {
	struct report *report;
	struct json json;
	VECTOR(enum quantity) measures;
	struct string_pool texts; /* the page refers to them by number */
	size_t text_bytes;	  /* at least what they take in the page */
};

/* Cuts a long text short. Returns its number. */
uint32_t html_data_text(struct html_data *data, const char *text, size_t longest);

/* Likewise for a function's name, and for its source file or else its module. */
uint32_t html_data_name(struct html_data *data, const struct function *function);
uint32_t html_data_file(struct html_data *data, const struct place *place);
uint32_t html_data_root(struct html_data *data, enum stack_root root);

/* Each writes members of the open object, and adds at most about text_budget bytes of texts. */
void html_write_tree(struct html_data *data, size_t text_budget);
void html_write_sites(struct html_data *data, size_t text_budget);

#endif
