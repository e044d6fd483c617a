#include "cli/question.h"

#include <unistd.h>

#include "cli/options.h"
#include "cli/session.h"

/* These are the command's own business. */
static bool
stays_here(OptionId id)
{
	return id == OPTION_DBNAME || id == OPTION_ENCODING || id == OPTION_OUTPUT;
}

static void
append_string(StringInfo json, const char *text)
{
	appendStringInfoChar(json, '"');
	for (; *text; text++)
		if ((unsigned char) *text < ' ' || *text == '"' || *text == '\\')
			appendStringInfo(json, "\\u%04x", *text);
		else
			appendStringInfoChar(json, *text);
	appendStringInfoChar(json, '"');
}

/* To the extension, the name of a file only serves in messages. */
static void
append_value(StringInfo json, OptionId id, const char *value)
{
	append_string(json, options[id].value == PATH_VALUE ? spelled_out(value, "") : value);
}

static void
append_values(StringInfo json, OptionId id)
{
	const SimpleStringListCell *cell = option_values(id);

	if (cell == NULL)
		return append_value(json, id, option(id));
	for (char before = '['; cell; cell = cell->next, before = ',')
	{
		appendStringInfoChar(json, before);
		append_value(json, id, cell->val);
	}
	appendStringInfoChar(json, ']');
}

static void
append_key(StringInfo json, char before, OptionId id)
{
	appendStringInfo(json, "%c\"", before);
	for (const char *letter = options[id].name; *letter; letter++)
		appendStringInfoChar(json, (char) (*letter == '-' ? '_' : *letter));
	appendStringInfoString(json, "\":");
}

/* An array keeps their order, on which --instead-of depends. */
static void
append_scenarios(StringInfo json)
{
	appendStringInfoString(json, ",\"scenarios\":[");
	for (int i = 0; i < node_change_count; i++)
	{
		if (i > 0)
			appendStringInfoChar(json, ',');
		append_key(json, '{', node_changes[i].id);
		append_string(json, spelled_out(node_changes[i].text, ""));
		appendStringInfoChar(json, '}');
	}
	appendStringInfoChar(json, ']');
}

const char *
options_as_json(void)
{
	bool on_terminal =
		!option_given(OPTION_OUTPUT) && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
	StringInfoData json;

	initStringInfo(&json);
	appendStringInfo(&json, "{\"on_terminal\":%s,\"throwaway\":%s", on_terminal ? "true" : "false",
					 session_is_throwaway() ? "true" : "false");
	if (option_given(OPTION_OUTPUT))
		appendStringInfoString(&json, ",\"to_file\":true");
	for (OptionId id = 0; id < OPTIONS; id++)
	{
		if (!option_given(id) || stays_here(id) || changes_nodes(id))
			continue;
		append_key(&json, ',', id);
		if (options[id].value == NO_VALUE)
			appendStringInfoString(&json, "true");
		else
			append_values(&json, id);
	}
	if (node_change_count > 0)
		append_scenarios(&json);
	appendStringInfoChar(&json, '}');
	return json.data;
}

const char *
period_as_json(const char *period)
{
	StringInfoData json;

	initStringInfo(&json);
	appendStringInfoString(&json, "{\"slurm\":true,\"period\":");
	append_string(&json, period);
	if (option_given(OPTION_TIMEZONE))
	{
		append_key(&json, ',', OPTION_TIMEZONE);
		append_string(&json, option(OPTION_TIMEZONE));
	}
	appendStringInfoChar(&json, '}');
	return json.data;
}
