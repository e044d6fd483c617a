/* Shares from a CSV file. */
#include "read/csv/csv.h"

#include "share/tree.h"

/* They are checked here, where an error can name the line. */
static Span
read_share_options(Reader *reader)
{
	Span text = csv_cell(reader, ROLE_OPTIONS);

	if (text.length == 0)
		return span_of("{}");
	share_settings_apply(&DEFAULT_SHARE_SETTINGS, json_parse_argument(span_copy(text), "options"));
	return text;
}

/* Columns such as gpu_min or "GPU quota" would otherwise be passed over in silence. */
static void
note_unread_quotas(const Csv *csv)
{
	static const char *const signs[] = {"MIN",		 "MAX",	  "LEND", "QUOTA",
										"GUARANTEE", "LIMIT", "GPU",  "GPUS"};
	const Table *table = &csv->reader->table;

	for (int column = 0; column < table->names.count; column++)
	{
		char *heading = pstrdup(span_upper(table->names.items[column])), *rest = NULL;
		bool telling = false;

		for (char *word = strtok_r(heading, " _-", &rest); word;
			 word = strtok_r(NULL, " _-", &rest))
			for (size_t i = 0; i < lengthof(signs); i++)
				telling |= strcmp(word, signs[i]) == 0;
		if (telling && !csv->known[column])
			reader_note(csv->reader, NOTE_UNREAD_QUOTA, table->names.items[column]);
	}
}

ShareRecords
csv_read_shares(Reader *reader)
{
	ShareRecords shares = {0};
	Csv csv;

	if (!csv_open(&csv, reader, SUBJECT_SHARES, ~(Roles) 0))
		return shares;

	bool *seen = new_array(bool, reader->table.names.count);

	if (reader->options.resources)
		note_unread_quotas(&csv);
	while (csv_next(&csv))
	{
		Span name = csv_cell(reader, ROLE_NAME), parent = csv_cell(reader, ROLE_PARENT);
		ShareRecord *share = vector_push(shares);

		*share =
			plain_share(name, parent, cell_number(&reader->cells, csv_cell(reader, ROLE_WEIGHT)));
		share->options = read_share_options(reader);

		Period dates = csv_dates(reader, ROLE_VALID_FROM, ROLE_VALID_TO, false);

		share->valid_from = dates.start;
		share->valid_to = dates.end;
		csv_note_unread_dates(&csv, ROLE_VALID_FROM, ROLE_VALID_TO, NOTE_UNREAD_SHARE_DATES, seen);
	}
	csv_close(reader);
	return shares;
}
