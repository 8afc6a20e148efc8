#include "tool/output/page/html_data.h"

#include <string.h>

#include "tool/model/short_name.h"
#include "tool/output/escape.h"

enum {
	SITES_PER_MEASURE = 300,
	LONGEST_NAME = 300,
	LONGEST_ESCAPE = 6, /* \u003c */
};

uint32_t html_data_text(struct html_data *data, const char *text, size_t longest)
{
	char *plain = plain_text(text);
	size_t count = data->texts.strings.count;
	uint32_t number;

	if (strlen(plain) > longest) {
		for (longest -= strlen("..."); (plain[longest] & 0xc0) == 0x80;)
			longest--;
		memcpy(plain + longest, "...", sizeof("..."));
	}
	number = string_pool_add(&data->texts, plain);
	if (data->texts.strings.count > count) {
		data->text_bytes += strlen("\"\",");
		for (const char *at = plain; *at; at++)
			data->text_bytes += strchr("<\"\\", *at) ? LONGEST_ESCAPE : 1;
	}
	free(plain);
	return number;
}

uint32_t html_data_name(struct html_data *data, const struct function *function)
{
	const char *name = report_function_name(data->report, function);
	char *shortened =
		strlen(name) > LONGEST_NAME ? name_without_templates(name, "<...>") : NULL;
	uint32_t number = html_data_text(data, shortened ?: name, LONGEST_NAME);

	free(shortened);
	return number;
}

/* A frame of a comparison stands for both builds, whose files may differ. */
uint32_t html_data_file(struct html_data *data, const struct place *place)
{
	const char *file = place->file ?: place->module ? place->module->name : "";

	return html_data_text(data, data->report->base ? "" : file, LONGEST_NAME);
}

uint32_t html_data_root(struct html_data *data, enum stack_root root)
{
	return html_data_text(data, text_of_root(root, false), LONGEST_NAME);
}

/* The innermost line of the program's own code, with the sums of all the stacks that end there. */
struct call_site {
	const struct place *place; /* or NULL */
	enum stack_root root;	   /* if there is no place */
	int64_t sums[MEASURE_COUNT];
	bool is_shown;
};

struct site_table {
	VECTOR(struct call_site) sites;
	struct hash_map by_identity; /* index + 1 */
};

static void add_sites(struct site_table *table, struct named_stacks *named, const struct sums *sums,
		      int sign)
{
	vector_for_each(site, &sums->sites) {
		uint32_t stack = report_call_site(named, named_stacks_add_site(named, site));
		const struct place *place = is_root(stack) ? NULL : named_stacks_top(named, stack);
		bool has_line = place && named->grain == BY_LINE;
		uint64_t identity[] = { place ? (uintptr_t) place->function->name : stack,
					has_line ? (uintptr_t) place->file : 0,
					has_line ? place->line : 0,
					has_line && place->module ? place->module->number : 0 };
		uint32_t *number = hash_map_slot(&table->by_identity,
						 hash_buffer(identity, sizeof(identity), 0));

		if (!*number || !table->sites.items) {
			vector_push(&table->sites, (struct call_site){ .place = place,
								       .root = place ? 0 : stack });
			*number = table->sites.count;
		}
		for (int i = 0; i < MEASURE_COUNT; i++)
			table->sites.items[*number - 1].sums[i] += sign * site->sums[i];
	}
}

static int compare_sites(const void *left, const void *right, void *measure)
{
	int64_t a = llabs(((const struct call_site *) left)->sums[*(enum quantity *) measure]);
	int64_t b = llabs(((const struct call_site *) right)->sums[*(enum quantity *) measure]);

	return (a < b) - (a > b);
}

/* Its function, file, line and module, then its amount for each measure. */
static void write_site(struct html_data *data, const struct call_site *site)
{
	const struct place *place = site->place;
	bool has_line = place && place->file && !data->report->base;
	struct json *json = &data->json;

	json_open(json, NULL, '[');
	json_number(json, NULL,
		    place ? html_data_name(data, place->function)
			  : html_data_root(data, site->root));
	json_number(json, NULL, place ? html_data_file(data, place) : 0);
	json_number(json, NULL, has_line ? place->line : 0);
	json_number(json, NULL,
		    has_line && place->module
			    ? html_data_text(data, place->module->name, LONGEST_NAME)
			    : 0);
	vector_for_each(measure, &data->measures)
		json_number(json, NULL, site->sums[*measure]);
	json_close(json, ']');
}

void html_write_sites(struct html_data *data, size_t text_budget)
{
	struct site_table table = { 0 };
	struct named_stacks named;
	size_t left_out = 0;

	report_name_callers(data->report, BY_LINE, &named);
	add_sites(&table, &named, data->report->sums, 1);
	if (data->report->base)
		add_sites(&table, &named, data->report->base, -1);
	json_open(&data->json, "sites", '[');
	vector_for_each(measure, &data->measures) {
		size_t text_limit = data->text_bytes + text_budget / data->measures.count;

		if (table.sites.count)
			qsort_r(table.sites.items, table.sites.count, sizeof(struct call_site),
				compare_sites, measure);
		for (size_t i = 0; i < table.sites.count && i < SITES_PER_MEASURE &&
				   data->text_bytes < text_limit;
		     i++) {
			struct call_site *site = &table.sites.items[i];

			if (!site->is_shown && site->sums[*measure])
				write_site(data, site);
			site->is_shown |= site->sums[*measure] != 0;
		}
	}
	json_close(&data->json, ']');
	vector_for_each(site, &table.sites) {
		bool has_amount = false;

		vector_for_each(measure, &data->measures)
			has_amount |= site->sums[*measure] != 0;
		left_out += has_amount && !site->is_shown;
	}
	json_number(&data->json, "sitesLeftOut", left_out);
	vector_deinit(&table.sites);
	hash_map_deinit(&table.by_identity);
	named_stacks_deinit(&named);
}
