#include "read/htcondor/config.h"

#include "read/htcondor/condor.h"

/* Macros that name each other can grow without end. */
#define MAX_MACRO_DEPTH 32
#define MAX_EXPANDED_BYTES (64 << 20)

/* A setting with this before its name goes before the plain one. */
#define NEGOTIATOR "negotiator."

typedef struct Setting
{
	Span value;
	int64 line;
	bool conditional; /* it stands between if and endif */
} Setting;

bool
config_line_sets(Span line, const char *name)
{
	line = span_trim(line);
	span_skip(&line, NEGOTIATOR);
	if (!span_skip(&line, name))
		return false;
	line = span_trim(line);
	return span_skip(&line, "=") || span_skip(&line, "@=");
}

static const Setting *
find_setting(const CondorConfig *config, Span name)
{
	Span own = condor_folded(span_of(psprintf(NEGOTIATOR "%.*s", SPAN_FORMAT(name))));
	const NameEntry *entry = name_table_find(&config->settings, own);
	Span plain = own;

	span_skip(&plain, NEGOTIATOR);
	if (entry == NULL)
		entry = name_table_find(&config->settings, plain);
	return entry ? name_payload(&config->settings, entry) : NULL;
}

/* Append the text before the next $(NAME) or $(NAME:default), and take that. False if there is none. */
static bool
take_macro(CondorConfig *config, StringInfo out, Span *text, Span *macro)
{
	const char *open = text->length > 0 ? memmem(text->data, text->length, "$(", 2) : NULL;
	const char *end = text->data + text->length;
	const char *close = open ? memchr(open, ')', end - open) : NULL;

	CHECK_FOR_INTERRUPTS();
	config->expanded += (close ? close : end) - text->data + (int64) sizeof(Setting);
	if (config->expanded > MAX_EXPANDED_BYTES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the macros expand to more than %d MB", MAX_EXPANDED_BYTES >> 20));
	appendBinaryStringInfo(out, text->data, (int) ((close ? open : end) - text->data));
	if (close == NULL)
		return false;
	*macro = (Span){open + 2, (int) (close - open - 2)};
	*text = (Span){close + 1, (int) (end - close - 1)};
	return true;
}

/* A setting that names itself adds to its earlier value. Other macros wait until it is used. */
static void
define(CondorConfig *config, Span name, Span value, bool conditional)
{
	name = condor_folded(name);

	Span plain = name;

	span_skip(&plain, NEGOTIATOR);

	const NameEntry *entry = name_table_find(&config->settings, name);

	if (entry == NULL)
		entry = name_table_find(&config->settings, plain);

	const Setting *before = entry ? name_payload(&config->settings, entry) : NULL;
	StringInfoData out;

	initStringInfo(&out);
	for (Span macro; take_macro(config, &out, &value, &macro);)
		if (!span_equal(condor_folded(macro), plain))
			appendStringInfo(&out, "$(%.*s)", SPAN_FORMAT(macro));
		else if (before)
		{
			appendBinaryStringInfo(&out, before->value.data, before->value.length);
			config->expanded += before->value.length;
			conditional |= before->conditional;
		}

	Setting *setting = name_payload(&config->settings, name_table_enter(&config->settings, name));

	*setting =
		(Setting){{pnstrdup(out.data, out.len), out.len}, config->lines->current, conditional};
	pfree(out.data);
}

/* A backslash at its end continues a line, even past comments. */
static void
take_continued(Lines *lines, Span line, StringInfo out)
{
	for (;;)
	{
		bool continued = line.length > 0 && line.data[line.length - 1] == '\\';

		appendBinaryStringInfo(out, line.data, continued ? line.length - 1 : line.length);
		do
		{
			if (!continued || !lines_next(lines, &line))
				return;
			line = span_trim(line);
		} while (line.length > 0 && line.data[0] == '#');
	}
}

/* The lines after NAME @=tag, up to @tag. */
static Span
take_block(Lines *lines, Span tag)
{
	Lines start = *lines, end = *lines;

	for (Span line; lines_next(lines, &line); end = *lines)
	{
		line = span_trim(line);
		if (span_skip(&line, "@") && span_equal(line, tag))
			return lines_between(&start, &end);
	}
	refuse_file("no line ends the value that begins here");
}

void
config_read(CondorConfig *config, Lines *lines)
{
	int64 open_conditions = 0;
	StringInfoData whole;

	*config = (CondorConfig){.lines = lines};
	name_table_init(&config->settings, sizeof(Setting));
	initStringInfo(&whole);
	for (Span line; lines_next_filled(lines, &line); resetStringInfo(&whole))
	{
		line = span_trim(line);
		if (line.data[0] == '#')
			continue;
		take_continued(lines, line, &whole);

		Span value = {whole.data, whole.len}, name = span_trim(span_split(&value, '='));

		if (span_skip(&name, "if ") || span_skip(&name, "if\t"))
			open_conditions++;
		else if (span_is(name, "endif"))
			open_conditions--;
		else if (value.data && name.length > 0 && name.data[name.length - 1] == '@')
			define(config, span_trim((Span){name.data, name.length - 1}),
				   take_block(lines, span_trim(value)), open_conditions > 0);
		else if (value.data)
			define(config, name, span_trim(value), open_conditions > 0);
	}
}

static void __attribute__((noreturn)) refuse_setting(Span name, const char *fault)
{
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT), errmsg("%s %s", quoted(name), fault),
			errhint("Give the output of condor_config_val -negotiator -dump -expand instead."));
}

static void
expand(CondorConfig *config, StringInfo out, Span name, const Setting *setting, int depth)
{
	Span text = setting->value;

	if (setting->conditional)
		refuse_setting(name, "is set under a condition");
	if (depth > MAX_MACRO_DEPTH)
		refuse_setting(name, "is defined by itself");
	for (Span otherwise; take_macro(config, out, &text, &otherwise);)
	{
		Span macro = span_split(&otherwise, ':');
		const Setting *named = find_setting(config, macro);

		if (named)
			expand(config, out, macro, named, depth + 1);
		else if (otherwise.data)
			appendBinaryStringInfo(out, otherwise.data, otherwise.length);
		else
			refuse_setting(macro, "is not set in this file");
	}
}

Span
config_text(CondorConfig *config, const char *name)
{
	const Setting *setting = find_setting(config, span_of(name));
	StringInfoData out;

	if (setting == NULL)
		return (Span){0};
	config->lines->current = setting->line;
	initStringInfo(&out);
	expand(config, &out, span_of(name), setting, 0);

	Span text = span_of(span_copy(span_trim((Span){out.data, out.len})));

	pfree(out.data);
	return text;
}

/* NaN unless it is one number, or a product such as 0.25 * 400. */
static double
product_of(Span text)
{
	double product = 1, factor;

	while (text.data)
	{
		CHECK_FOR_INTERRUPTS();
		if (!span_to_float(span_trim(span_split(&text, '*')), &factor))
			return NAN;
		product *= factor;
	}
	return product;
}

double
config_number(CondorConfig *config, const char *name, double most)
{
	Span text = config_text(config, name);

	if (text.length == 0)
		return NAN;

	double number = product_of(text);

	if (!(number >= 0 && number <= most))
		refuse_value(name, text, psprintf("a number from 0 to %.0f", most));
	return number;
}

bool
config_boolean(CondorConfig *config, const char *name, bool otherwise)
{
	Span text = config_text(config, name);

	if (text.length == 0)
		return otherwise;
	if (span_is(text, "true") || span_is(text, "1"))
		return true;
	if (!span_is(text, "false") && !span_is(text, "0"))
		refuse_value(name, text, "true or false");
	return false;
}
