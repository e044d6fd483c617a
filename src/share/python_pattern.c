/*
 * The two languages look alike, but differ in \b, \Z, $, the dot, {,n}, flags and brackets. So nothing is
 * copied: the pattern is parsed by Python's grammar, and each part is written anew. What Python
 * refuses, or reads differently from one version to the next, is a fault.
 *
 * Only whether there is a match counts. Groups therefore capture nothing, and lazy is greedy.
 */
#include "share/python_pattern.h"

#include "mb/pg_wchar.h"

#include "common/memory.h"
#include "common/name_table.h"

#define ASCII_END 128
#define LAST_CODE_POINT 0x10ffff
#define MAX_REPEATS 255 /* as in PostgreSQL's own */
#define VARYING (-1)	/* a width, or no upper bound */

typedef enum Flag
{
	IGNORE_CASE = 1,
	MULTILINE = 2,
	DOT_ALL = 4,
} Flag;

typedef struct PatternParser
{
	const pg_wchar *next; /* the pattern ends in a 0, as does what is left after a fault */
	int flags;
	NameTable group_names;
	StringInfoData out;
	Translation result;
} PatternParser;

/* What was written for one part of a sequence. */
typedef struct Item
{
	int64 width; /* how many characters it matches */
	bool repeatable;
} Item;

static int64 parse_branches(PatternParser *parser);

static void
fail(PatternParser *parser, const char *fault)
{
	static const pg_wchar end = 0;

	if (parser->result.fault == NULL)
		parser->result.fault = fault;
	parser->next = &end;
}

static bool
is_among(pg_wchar letter, const char *letters)
{
	return letter > 0 && letter < ASCII_END && strchr(letters, (int) letter);
}

static bool
is_word(pg_wchar letter)
{
	return letter < ASCII_END &&
		   (is_letter((char) letter) || is_digit((char) letter) || letter == '_');
}

static bool
skip(PatternParser *parser, const char *text)
{
	int length = 0;

	for (; text[length] != '\0'; length++)
		if (parser->next[length] != (pg_wchar) text[length])
			return false;
	parser->next += length;
	return true;
}

static pg_wchar
take(PatternParser *parser)
{
	if (*parser->next != 0)
		return *parser->next++;
	fail(parser, "it ends too early");
	return 0;
}

static void
write_character(PatternParser *parser, pg_wchar letter)
{
	if (is_word(letter))
		appendStringInfoChar(&parser->out, (char) letter);
	else
		appendStringInfo(&parser->out, "\\U%08x", letter);
}

/* Within brackets. */
static void
write_range(PatternParser *parser, pg_wchar first, pg_wchar last)
{
	write_character(parser, first);
	if (last != first)
	{
		appendStringInfoChar(&parser->out, '-');
		write_character(parser, last);
	}
	if (!(parser->flags & IGNORE_CASE))
		return;
	if (last >= ASCII_END)
		return fail(parser, "ignoring the case of characters outside ASCII is not supported");
	parser->result.needs_ascii = true;
	for (pg_wchar letter = first; letter <= last; letter++)
		if (is_letter((char) letter))
			write_character(parser, letter ^ ('a' - 'A'));
}

/* `kind` is d, s or w. */
static bool
is_in_class(pg_wchar letter, int kind)
{
	if (kind == 'w')
		return is_word(letter);
	if (kind == 'd')
		return is_digit((char) letter);
	return is_among(letter, " \t\n\v\f\r\x1c\x1d\x1e\x1f");
}

/* The members of \d, \s, \w or their opposites, within brackets. */
static bool
take_class(PatternParser *parser)
{
	if (parser->next[0] != '\\' || !is_among(parser->next[1], "dDsSwW"))
		return false;

	int name = (int) parser->next[1], kind = ascii_lower((char) name);

	parser->next += 2;
	parser->result.needs_ascii = true;
	for (pg_wchar letter = 1; letter < ASCII_END; letter++)
		if (is_in_class(letter, kind) == (kind == name))
			write_character(parser, letter);
	return true;
}

static pg_wchar
take_code(PatternParser *parser, int digits)
{
	static const char hexadecimal[] = "0123456789abcdef";
	pg_wchar code = 0;

	for (; digits > 0 && is_among(*parser->next, "0123456789abcdefABCDEF"); digits--)
		code = 16 * code + (strchr(hexadecimal, ascii_lower((char) take(parser))) - hexadecimal);
	if (digits > 0 || code > LAST_CODE_POINT)
		fail(parser, "the code of a character is cut short or too large");
	return code;
}

/* Outside brackets, \b has been taken before. */
static pg_wchar
take_character(PatternParser *parser)
{
	static const char controls[] = "abtnvfr";

	if (!skip(parser, "\\"))
		return take(parser);

	pg_wchar letter = take(parser);

	if (is_among(letter, controls))
		return '\a' + (strchr(controls, (int) letter) - controls);
	if (letter == 'x')
		return take_code(parser, 2);
	if (is_among(letter, "uU"))
		return take_code(parser, letter == 'u' ? 4 : 8);
	if (is_word(letter) && letter != '_')
		fail(parser, psprintf("\\%c is not supported", (char) letter));
	return letter;
}

static void
parse_member(PatternParser *parser)
{
	bool is_class = take_class(parser);
	pg_wchar first = is_class ? 0 : take_character(parser), last = first;

	if (parser->next[0] == '-' && parser->next[1] != ']')
	{
		parser->next++;
		if (is_class || take_class(parser))
			return fail(parser, "a range begins or ends in a class");
		last = take_character(parser);
	}
	if (last < first)
		fail(parser, "a range ends before it begins");
	else if (!is_class)
		write_range(parser, first, last);
}

/* A closing bracket that comes first is a member. */
static void
parse_brackets(PatternParser *parser)
{
	appendStringInfoString(&parser->out, skip(parser, "^") ? "[^" : "[");
	do
	{
		CHECK_FOR_INTERRUPTS();
		parse_member(parser);
	} while (!skip(parser, "]") && parser->result.fault == NULL);
	appendStringInfoChar(&parser->out, ']');
}

static void
parse_character(PatternParser *parser)
{
	bool is_set = (parser->flags & IGNORE_CASE) ||
				  (parser->next[0] == '\\' && is_among(parser->next[1], "dDsSwW"));

	if (is_set)
		appendStringInfoChar(&parser->out, '[');
	if (!take_class(parser))
	{
		pg_wchar letter = take_character(parser);

		write_range(parser, letter, letter);
	}
	if (is_set)
		appendStringInfoChar(&parser->out, ']');
}

static int
take_flags(PatternParser *parser)
{
	int flags = 0;

	for (;;)
		if (skip(parser, "i"))
			flags |= IGNORE_CASE;
		else if (skip(parser, "m"))
			flags |= MULTILINE;
		else if (skip(parser, "s"))
			flags |= DOT_ALL;
		else
			return flags;
}

static void
take_group_name(PatternParser *parser)
{
	StringInfoData name;

	initStringInfo(&name);
	while (is_word(*parser->next))
		appendStringInfoChar(&name, (char) take(parser));
	if (name.len == 0 || is_digit(name.data[0]) || !skip(parser, ">") ||
		name_table_find(&parser->group_names, span_of(name.data)))
		fail(parser, "a group needs a name of its own, in ASCII");
	else
		name_table_insert(&parser->group_names, span_of(name.data));
}

/* Such as "i-s:", after "(?". */
static void
take_group_flags(PatternParser *parser)
{
	int added = take_flags(parser);
	bool removes = skip(parser, "-");
	int removed = removes ? take_flags(parser) : 0;

	if (added != 0 && !removes && *parser->next == ')')
		fail(parser, "flags for the whole pattern must come first");
	else if (!skip(parser, ":") || (added & removed) || (removes && removed == 0))
		fail(parser, "this kind of group or flag is not supported");
	parser->flags = (parser->flags | added) & ~removed;
}

/* The opening of one, of which the parenthesis has been taken; or NULL. */
static const char *
take_look_around(PatternParser *parser)
{
	static const char *const openings[] = {"(?=", "(?!", "(?<=", "(?<!"};

	for (size_t i = 0; i < lengthof(openings); i++)
		if (skip(parser, openings[i] + 1))
			return openings[i];
	return NULL;
}

/* After its parenthesis. PostgreSQL repeats no look-around but one within a group. */
static int64
parse_group(PatternParser *parser)
{
	int outer_flags = parser->flags;
	const char *look = take_look_around(parser);

	if (look == NULL && skip(parser, "?P<"))
		take_group_name(parser);
	else if (look == NULL && skip(parser, "?"))
		take_group_flags(parser);
	appendStringInfo(&parser->out, "(?:%s", look ? look : "");

	int64 width = parse_branches(parser);

	if (!skip(parser, ")"))
		fail(parser, "a parenthesis is not closed");
	if (look && strchr(look, '<') && width == VARYING)
		fail(parser, "a look-behind must have a fixed width");
	appendStringInfoString(&parser->out, look ? "))" : ")");
	parser->flags = outer_flags;
	return look ? 0 : width;
}

/* Python's $ also matches before a last line end. */
static const char *
take_anchor(PatternParser *parser)
{
	if (skip(parser, "^"))
		return parser->flags & MULTILINE ? "(?<![^\\n])" : "^";
	if (skip(parser, "$"))
		return parser->flags & MULTILINE ? "(?![^\\n])" : "(?=\\n?$)";
	if (skip(parser, "\\A"))
		return "^";
	if (skip(parser, "\\Z"))
		return "$";
	if (!skip(parser, "\\b"))
		return NULL;
	parser->result.needs_ascii = true;
	return "\\y";
}

static Item
parse_item(PatternParser *parser)
{
	const char *anchor = take_anchor(parser);

	if (anchor)
	{
		appendStringInfoString(&parser->out, anchor);
		return (Item){0, false};
	}
	if (skip(parser, "("))
		return (Item){parse_group(parser), true};
	if (skip(parser, "["))
		parse_brackets(parser);
	else if (skip(parser, "."))
		appendStringInfoString(&parser->out, parser->flags & DOT_ALL ? "." : "[^\\n]");
	else
		parse_character(parser);
	return (Item){1, true};
}

static int
take_bound(PatternParser *parser, int absent)
{
	int bound = is_among(*parser->next, "0123456789") ? 0 : absent;

	for (; is_among(*parser->next, "0123456789"); parser->next++)
		bound = Min(10 * bound + (int) (*parser->next - '0'), MAX_REPEATS + 1);
	return bound;
}

/* A brace that opens no bounds is a plain character. */
static bool
take_repeat(PatternParser *parser, int *least, int *most)
{
	const pg_wchar *start = parser->next;

	if (is_among(*start, "*+?"))
	{
		*least = *start == '+';
		*most = take(parser) == '?' ? 1 : VARYING;
		return true;
	}
	if (!skip(parser, "{}") && skip(parser, "{"))
	{
		*least = take_bound(parser, 0);
		*most = skip(parser, ",") ? take_bound(parser, VARYING) : *least;
		if (skip(parser, "}"))
			return true;
	}
	parser->next = start;
	return false;
}

static Item
repeat(PatternParser *parser, Item item, int least, int most)
{
	if (!item.repeatable)
		fail(parser, "there is nothing to repeat");
	else if (skip(parser, "+"))
		fail(parser, "possessive repeats are not supported");
	else if (Max(least, most) > MAX_REPEATS || (most != VARYING && most < least))
		fail(parser, "the bounds of a repeat must rise, and be at most " CppAsString2(MAX_REPEATS));
	skip(parser, "?");
	appendStringInfo(&parser->out, most == VARYING ? "{%d,}" : "{%d,%d}", least, most);

	if (item.width == 0 || most == 0)
		return (Item){0, false};
	if (item.width == VARYING || least != most || item.width > PG_INT32_MAX / MAX_REPEATS)
		return (Item){VARYING, false};
	return (Item){item.width * least, false};
}

static bool
skip_comment(PatternParser *parser)
{
	if (!skip(parser, "(?#"))
		return false;
	while (!skip(parser, ")") && parser->result.fault == NULL)
		if (take(parser) == '\\')
			take(parser);
	return true;
}

static int64
add_widths(int64 a, int64 b)
{
	return a == VARYING || b == VARYING ? VARYING : a + b;
}

static int64
parse_sequence(PatternParser *parser)
{
	int64 earlier = 0;
	Item last = {0};
	int least, most;

	while (*parser->next != 0 && !is_among(*parser->next, "|)"))
	{
		CHECK_FOR_INTERRUPTS();
		if (take_repeat(parser, &least, &most))
			last = repeat(parser, last, least, most);
		else if (!skip_comment(parser))
		{
			earlier = add_widths(earlier, last.width);
			last = parse_item(parser);
		}
	}
	return add_widths(earlier, last.width);
}

static int64
parse_branches(PatternParser *parser)
{
	check_stack_depth();

	int64 width = parse_sequence(parser);

	while (skip(parser, "|"))
	{
		appendStringInfoChar(&parser->out, '|');
		if (parse_sequence(parser) != width)
			width = VARYING;
	}
	return width;
}

/* Such as "(?i)". */
static bool
take_global_flags(PatternParser *parser)
{
	const pg_wchar *start = parser->next;
	int flags = skip(parser, "(?") ? take_flags(parser) : 0;

	if (flags == 0 || !skip(parser, ")"))
	{
		parser->next = start;
		return false;
	}
	parser->flags |= flags;
	return true;
}

/* Only in UTF-8 are the server's characters Python's. */
Translation
python_translate(const char *source)
{
	int length = (int) strlen(source);
	pg_wchar *wide = new_array(pg_wchar, length + 1);
	PatternParser parser = {wide, .result.needs_ascii = GetDatabaseEncoding() != PG_UTF8};

	pg_mb2wchar_with_len(source, wide, length);
	name_table_init(&parser.group_names, 0);
	initStringInfo(&parser.out);
	while (take_global_flags(&parser) || skip_comment(&parser))
		CHECK_FOR_INTERRUPTS();
	parse_branches(&parser);
	if (*parser.next != 0)
		fail(&parser, "a parenthesis is not opened");
	parser.result.expression = parser.out.data;
	pfree(wide);
	return parser.result;
}
