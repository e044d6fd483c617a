#include "read/free_text.h"

#include "read/slurm_duration.h"

#define LONGEST_TIME 40

/* So many columns at a line's start show whether it begins a record. */
#define TELLING_COLUMNS 3

/* How usual the fields must look. A split is sought in this order. */
typedef enum Strictness
{
	NONE_EMPTY,	 /* also: no field with a shape is empty */
	ALL_USUAL,	 /* also: commands, paths and constraints look as they usually do */
	NAMES_USUAL, /* names are words, states are in capitals, and no text begins with the delimiter */
	ANY_VALID,
	STRICTNESSES,
} Strictness;

/*
 * The record is cut at every delimiter, into tokens. A column at `offset` has the token of its own
 * number plus that, since free text before it took so many more.
 */
typedef struct Splitting
{
	Table *table;
	Span *tokens;
	Strictness strictness;
	bool **may_end;	 /* by column of free text, and then offset: the rest fits if it ends there */
	bool **may_pass; /* the same if it ends there or later */
} Splitting;

/* Which way a split leans, where there is a choice. */
typedef enum Leaning
{
	SHORTEST_TEXTS,
	LONGEST_TEXTS,
	LONGEST_FEATURES,
} Leaning;

static bool
has_any(Span text, const char *letters)
{
	for (; *letters; letters++)
		if (text.length > 0 && memchr(text.data, *letters, text.length))
			return true;
	return false;
}

static bool
is_state(Span text, bool strict)
{
	Span word = span_split(&text, ' ');

	for (int i = 0; i < word.length; i++)
	{
		int letter = strict ? word.data[i] : pg_ascii_toupper(word.data[i]);

		if (letter != '_' && (letter < 'A' || letter > 'Z'))
			return false;
	}
	return text.data == NULL || span_skip(&text, "by ");
}

static bool
is_time(Span text)
{
	int digits = 0;

	for (int i = 0; i < Min(text.length, LONGEST_TIME); i++)
		digits += is_digit(text.data[i]);
	return text.length <= LONGEST_TIME && (digits >= 4 || digits == text.length) &&
		   !has_any(text, "=_'\"");
}

static bool
is_count(Span text)
{
	if (span_take_digits(&text).length == 0)
		return false;
	if (span_skip(&text, ".") || span_skip(&text, ","))
		span_take_digits(&text);
	return text.length <= 2;
}

static bool
is_feature(Span text)
{
	return text.length > 0 && !span_is(text, "(null)") && !has_any(text, " \n/'\"");
}

static bool
is_command(Span text)
{
	Span program = span_split(&text, ' ');

	return span_contains(program, "sbatch") || span_contains(program, "srun") ||
		   span_contains(program, "salloc") || span_contains(program, "scrontab");
}

/* Whether a field of that shape may be this token or, if it is free text, begin with it. */
static bool
fits(FieldShape shape, Span token, Strictness strictness)
{
	bool strict = strictness <= (shape_is_free(shape) ? ALL_USUAL : NAMES_USUAL);
	int64 duration;

	if (!shape_is_free(shape) && has_any(token, "\n"))
		return false;

	Span text = span_trim(token);

	if (text.length == 0 && strictness == NONE_EMPTY)
		return shape == SHAPE_ANY || shape_is_free(shape);
	if (slurm_is_unset(text))
		return shape != SHAPE_ID;
	switch (shape)
	{
		case SHAPE_WORD:
			return !strict || !has_any(token, " /='\"");
		case SHAPE_COUNT:
			return is_count(text);
		case SHAPE_ID:
			return span_take_digits(&text).length > 0 &&
				   (text.length == 0 ||
					(has_any((Span){text.data, 1}, "_+.") && !has_any(text, " ")));
		case SHAPE_STATE:
			return is_state(text, strict);
		case SHAPE_TIME:
			return is_time(text);
		case SHAPE_DURATION:
			return slurm_read_duration(text, 1, &duration);
		case SHAPE_TRES:
			return has_any(text, "=") && !has_any(text, " ");
		case SHAPE_FEATURES:
			return !strict || is_feature(text);
		case SHAPE_COMMAND:
			return !strict || is_command(text);
		case SHAPE_PATH:
			return !strict || text.data[0] == '/';
		default:
			return true;
	}
}

/* Whether free text that has come to this offset may take the next token too. */
static bool
may_go_on(const Splitting *splitting, int column, int offset)
{
	const Span *token = &splitting->tokens[column + offset];

	if (offset == splitting->table->surplus || !splitting->may_pass[column][offset + 1])
		return false;
	return splitting->table->shapes[column] != SHAPE_FEATURES ||
		   splitting->strictness > ALL_USUAL || (is_feature(token[0]) && is_feature(token[1]));
}

/* Text rarely begins with the delimiter. */
static bool
is_left_empty(const Splitting *splitting, int column, int offset)
{
	return splitting->strictness <= NAMES_USUAL && splitting->tokens[column + offset].length == 0;
}

/* From the last column back, find the offsets at which the rest fits. Returns whether the whole does. */
static bool
find_ways(Splitting *splitting)
{
	const Table *table = splitting->table;
	int offsets = table->surplus + 1;
	bool *may_begin = new_array(bool, offsets);

	may_begin[table->surplus] = true;
	for (int column = table->names.count - 1; column >= 0; column--)
	{
		FieldShape shape = table->shapes[column];

		if (shape_is_free(shape))
		{
			splitting->may_end[column] = memcpy(palloc(offsets), may_begin, offsets);
			splitting->may_pass[column] = palloc(offsets);
		}
		for (int offset = table->surplus; offset >= 0; offset--)
		{
			CHECK_FOR_INTERRUPTS();
			if (shape_is_free(shape))
			{
				splitting->may_pass[column][offset] =
					may_begin[offset] || may_go_on(splitting, column, offset);
				if (!is_left_empty(splitting, column, offset))
					may_begin[offset] = splitting->may_pass[column][offset];
			}
			may_begin[offset] = may_begin[offset] && fits(shape, splitting->tokens[column + offset],
														  splitting->strictness);
		}
	}
	return may_begin[0];
}

static Span *
take_way(const Splitting *splitting, Leaning leaning)
{
	const Table *table = splitting->table;
	Span *fields = new_array(Span, table->names.count);

	for (int column = 0, offset = 0; column < table->names.count; column++)
	{
		FieldShape shape = table->shapes[column];
		bool greedy =
			leaning == LONGEST_TEXTS || (leaning == LONGEST_FEATURES && shape == SHAPE_FEATURES);
		const char *start = splitting->tokens[column + offset].data;
		bool may_grow = shape_is_free(shape) && !is_left_empty(splitting, column, offset);

		while (may_grow && (!splitting->may_end[column][offset] ||
							(greedy && may_go_on(splitting, column, offset))))
			offset++;

		Span last = splitting->tokens[column + offset];

		fields[column] = (Span){start, (int) (last.data + last.length - start)};
	}
	return fields;
}

/* Bars are usual in a constraint and rare in a name, so a doubt between the two goes that way. */
static void
choose_way(const Splitting *splitting)
{
	Table *table = splitting->table;
	const Span *shortest = take_way(splitting, SHORTEST_TEXTS),
			   *longest = take_way(splitting, LONGEST_TEXTS);

	memcpy(table->fields, take_way(splitting, LONGEST_FEATURES), table->names.count * sizeof(Span));
	for (int column = 0; column < table->names.count; column++)
	{
		FieldShape shape = table->shapes[column];

		if (span_equal(shortest[column], longest[column]))
			continue;
		table->features_in_doubt |= shape == SHAPE_FEATURES;
		if (shape_is_free(shape) || !table_reads(table, column))
			continue;
		table->fields_in_doubt = true;
		if (shape != SHAPE_ID)
			table->fields[column].length = 0;
	}
}

bool
free_text_split(Table *table)
{
	if (table->surplus > MAX_SURPLUS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the text of a record holds more than %d delimiters", MAX_SURPLUS));

	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	int columns = table->names.count;

	table->features_in_doubt = table->fields_in_doubt = false;

	Splitting splitting = {table, new_array(Span, columns + table->surplus), NONE_EMPTY,
						   new_array(bool *, columns), new_array(bool *, columns)};
	Span rest = table->record;

	for (int i = 0; i < columns + table->surplus; i++)
		splitting.tokens[i] = table_take_field(table, &rest);

	bool found = false;

	for (Strictness tried = 0; tried < STRICTNESSES && !found && span_trim(rest).length == 0;
		 tried++)
	{
		splitting.strictness = tried;
		found = find_ways(&splitting);
	}
	if (found)
		choose_way(&splitting);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return found;
}

bool
free_text_may_begin(const Table *table, Span line)
{
	for (int column = 0; column < Min(table->free_text, TELLING_COLUMNS) && line.length > 0;
		 column++)
		if (!fits(table->shapes[column], table_take_field(table, &line), ANY_VALID))
			return false;
	return true;
}

bool
free_text_resembles_record(const Table *table, Span line)
{
	int delimiters = table_count_delimiters(table, line), telling = 0, balance = 0;
	bool is_plain = delimiters == table->names.count - 1 + table->trailing;

	if (delimiters < table->free_text)
		return false;
	for (int column = 0; column < (is_plain ? table->names.count : table->free_text); column++)
	{
		FieldShape shape = table->shapes[column];
		Span field = span_trim(table_take_field(table, &line));

		if (shape == SHAPE_ANY || shape == SHAPE_WORD || shape_is_free(shape))
			continue;
		telling++;
		if (!fits(shape, field, ANY_VALID))
			balance--;
		else if (field.length > 0)
			balance++;
	}
	return telling == 0 || balance > 0;
}
