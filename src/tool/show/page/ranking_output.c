/* SPDX-License-Identifier: MIT */
/* Writes the rankings of stretches. Each list of figures has an item for each shown column. */
#include "tool/show/page/rankings.h"

enum {
	KINDS_SHOWN = 300,
	LONGEST_KIND = 300,
	LONGEST_FIELDS = 240,
};

struct ranking_writer {
	struct page_data *page;
	struct json *json;
	enum stretch_column columns[STRETCH_COLUMNS];
	size_t column_count;
};

/* The duration comes first, and then the report's own measure. */
static void write_columns(struct ranking_writer *writer, const struct page_ranking *ranking)
{
	const struct report *report = writer->page->report;

	writer->columns[0] = COLUMN_DURATION;
	writer->column_count = 1;
	for (enum stretch_column i = 0; ranking->each && i < STRETCH_COLUMNS; i++) {
		if (measure_of_column(i, report->measure) != MEASURE_DURATION &&
		    report_has_column(report, i))
			writer->columns[writer->column_count++] = i;
	}
	json_open(writer->json, "columns", '[');
	for (size_t i = 0; i < writer->column_count; i++) {
		const enum quantity measure =
			measure_of_column(writer->columns[i], report->measure);

		json_open(writer->json, NULL, '{');
		json_text(writer->json, "name", measures[measure]->name);
		json_text(writer->json, "unit", unit_name(report_measure(report, measure)->unit));
		json_close(writer->json, '}');
	}
	json_close(writer->json, ']');
}

static void write_figures(struct ranking_writer *writer, const char *key,
			  const struct stretch_figures *figures)
{
	struct json *json = writer->json;

	json_open(json, key, '{');
	json_number(json, "count", figures->count);
	json_open(json, "spreads", '[');
	for (size_t i = 0; i < writer->column_count; i++) {
		const struct spread *spread = &figures->spreads[writer->columns[i]];

		json_open(json, NULL, '[');
		json_number(json, NULL, spread->median);
		json_number(json, NULL, spread->percentile_99);
		json_number(json, NULL, spread->maximum);
		json_close(json, ']');
	}
	json_close(json, ']');
	json_close(json, '}');
}

static void write_kind(struct ranking_writer *writer, const char *name)
{
	json_number(writer->json, "kind",
		    page_short_name(writer->page, &(struct function){ NULL, name, name },
				    LONGEST_KIND));
}

static void write_row(struct ranking_writer *writer, const char *key, const struct stretch_row *row)
{
	json_open(writer->json, key, '{');
	if (row->name)
		write_kind(writer, row->name);
	write_figures(writer, "after", &row->after);
	if (writer->page->report->base)
		write_figures(writer, "before", &row->before);
	json_close(writer->json, '}');
}

static void write_stretch(struct ranking_writer *writer, const struct listed_stretch *listed,
			  const char *fields)
{
	struct json *json = writer->json;

	json_open(json, NULL, '{');
	json_number(json, "start", listed->stretch.start - writer->page->report->trace->first_time);
	json_number(json, "thread", listed->stretch.thread->number - 1);
	json_boolean(json, "hasEnded", listed->stretch.has_ended);
	json_number(json, "fields",
		    page_text(writer->page, fields ?: "[left out]", LONGEST_FIELDS));
	if (listed->kind)
		write_kind(writer, listed->kind);
	json_open(json, "amounts", '[');
	for (size_t i = 0; i < writer->column_count; i++)
		json_number(json, NULL, listed->columns[writer->columns[i]]);
	json_close(json, ']');
	json_close(json, '}');
}

static void write_ranking(struct ranking_writer *writer, const struct rankings *rankings,
			  const struct page_ranking *ranking)
{
	const size_t kind_count = ranking->each ? ranking->each->rows.count : 0;
	struct json *json = writer->json;

	json_open(json, NULL, '{');
	json_number(json, "from", page_text(writer->page, ranking->opening, LONGEST_LABEL));
	json_number(json, "to", page_text(writer->page, ranking->closing, LONGEST_LABEL));
	write_columns(writer, ranking);
	write_row(writer, "whole", &ranking->whole);
	json_number(json, "kindCount", (int64_t) kind_count);
	json_open(json, "kinds", '[');
	for (size_t i = 0; i < MIN(kind_count, KINDS_SHOWN); i++)
		write_row(writer, NULL, &ranking->each->rows.items[i]);
	json_close(json, ']');
	json_open(json, "bins", '[');
	vector_for_each(bin, &ranking->bins) {
		json_number(json, NULL, bin->limit);
		json_number(json, NULL, bin->count);
	}
	json_close(json, ']');
	json_open(json, "worst", '[');
	vector_for_each(listed, &ranking->worst)
		write_stretch(writer, listed, rankings_fields_of(rankings, &listed->stretch));
	json_close(json, ']');
	json_close(json, '}');
}

void rankings_write(const struct rankings *rankings, struct page_data *page)
{
	struct ranking_writer writer = { .page = page, .json = &page->json };

	json_open(&page->json, "rankings", '[');
	vector_for_each(ranking, &rankings->list)
		write_ranking(&writer, rankings, ranking);
	json_close(&page->json, ']');
}
