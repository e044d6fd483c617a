/* The time for which a row of grants, shares or nodes holds. */
#include "read/csv/csv.h"

#include "read/slurm/node_state.h"

static bool
looks_like_date(Span text)
{
	int runs_of_digits = 0;

	for (int i = 0; i < text.length; i++)
		runs_of_digits += is_digit(text.data[i]) && (i == 0 || !is_digit(text.data[i - 1]));
	return runs_of_digits >= 3 && is_digit(text.data[0]);
}

/* Without the brackets and quotes that a range has around it. */
static Span
bare_bound(Span text)
{
	while (text.length > 0 && strchr("{[(\" ", text.data[0]))
		text = (Span){text.data + 1, text.length - 1};
	while (text.length > 0 && strchr("}])\" ", text.data[text.length - 1]))
		text.length--;
	return text;
}

/* Of one date, a range of them, or several. */
static bool
has_date(Span text)
{
	if (text.length == 0)
		return false;

	Span first = bare_bound(span_split(&text, ','));

	return looks_like_date(first) || looks_like_date(bare_bound(text));
}

bool
is_range_of_dates(Span text)
{
	Span upper = text;

	if (text.length < 2 || !strchr("[(", text.data[0]) || !strchr("])", text.data[text.length - 1]))
		return false;
	span_split(&upper, ',');
	return upper.length > 0 && !span_contains(upper, ",") && has_date(text);
}

/* A date alone stands for its whole day. */
static TimestampTz
read_bound(Reader *reader, Span bound, bool is_after)
{
	return is_after ? cell_end_time(&reader->cells, bound) : cell_time(&reader->cells, bound);
}

Period
csv_dates(Reader *reader, Role from, Role to, bool includes_day)
{
	Span first = csv_cell(reader, from), upper = first;
	Period dates;

	if (is_range_of_dates(first))
	{
		dates.start = read_bound(reader, bare_bound(span_split(&upper, ',')), first.data[0] == '(');
		dates.end = read_bound(reader, bare_bound(upper), first.data[first.length - 1] == ']');
	}
	else
		dates = (Period){cell_time(&reader->cells, first), NO_TIME};

	TimestampTz end = read_bound(reader, csv_cell(reader, to), includes_day);

	if (end != NO_TIME)
		dates.end = end;
	return dates;
}

/* Tables of shares and nodes have many dates that say nothing of when a row holds, such as that of its last change. */
static bool
suggests_validity(Span heading)
{
	static const RoleChoices none = {0};

	return role_find(ROLE_GRANT_FROM, &heading, 1, &none) >= 0 ||
		   role_find(ROLE_GRANT_TO, &heading, 1, &none) >= 0 || node_is_retired(heading);
}

void
csv_note_unread_dates(const Csv *csv, Role from, Role to, NoteKind kind, bool *seen)
{
	const Table *table = &csv->reader->table;

	if (table_has(table, from) && table_has(table, to))
		return;
	for (int column = 0; column < table->names.count; column++)
	{
		Span cell = cell_trim(table->fields[column]), heading = table->names.items[column];

		if (csv->known[column] || seen[column] || !has_date(cell))
			continue;
		seen[column] = true;
		if (!table_reads(table, column) &&
			(from == ROLE_GRANT_FROM || is_range_of_dates(cell) || suggests_validity(heading)))
			reader_note(csv->reader, kind, heading);
	}
}
