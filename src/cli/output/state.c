#include "cli/output/state.h"

#include <unistd.h>

#include "cli/options.h"
#include "cli/output/output.h"

/* It begins the line of a warning. No alert can begin so, since a backslash in a name is doubled. */
#define WARNING_MARK "\\# warning: "

static bool is_open;
static StringInfoData old_alerts;
static SimpleStringList old_warnings; /* both have the lines of the file */
static SimpleStringList warnings;

/* NULL if there is none, or it is empty. */
static char *
read_state(const char *path)
{
	FILE *file = fopen(path, "r");
	char *text = NULL;
	size_t size = 0;

	if (file == NULL && errno == ENOENT)
		return NULL;

	ssize_t length = file ? getdelim(&text, &size, '\0', file) : -1;

	if (file == NULL || ferror(file) || fclose(file) != 0)
		pg_fatal("cannot read the file \"%s\": %m", path);

	/* A zero byte would be the last that was read. The extension judges the lines. */
	if (length > 0 && text[length - 1] != '\n')
		pg_fatal("\"%s\" is no file of --state, and is left as it is. Name a new file.", path);
	return length > 0 ? text : NULL;
}

void
state_open(void)
{
	if (!option_given(OPTION_STATE))
		return;
	initStringInfo(&old_alerts);
	for (char *rest = read_state(option(OPTION_STATE)); rest && *rest;)
	{
		const char *line = strsep(&rest, "\n");

		if (strncmp(line, WARNING_MARK, strlen(WARNING_MARK)) == 0)
			simple_string_list_append(&old_warnings, line);
		else
			appendStringInfo(&old_alerts, "%s\n", line);
	}
	is_open = true;
}

const char *
state_before(void)
{
	return is_open ? old_alerts.data : "";
}

/* Its dates and counts move from day to day, so each becomes a #. The digits in a name such as c01 stay. */
static char *
line_of_warning(const char *message)
{
	StringInfoData line;

	initStringInfo(&line);
	appendStringInfoString(&line, WARNING_MARK);
	while (*message)
	{
		size_t digits = strspn(message, "0123456789");

		if (digits > 0 && !isalnum((unsigned char) line.data[line.len - 1]))
		{
			appendStringInfoChar(&line, '#');
			message += digits;
		}
		else
			appendStringInfoChar(&line, *message++);
	}
	return line.data;
}

bool
state_take_warning(const char *message)
{
	if (!is_open)
		return true;

	char *line = line_of_warning(message);
	bool is_new = !simple_string_list_member(&old_warnings, line);

	simple_string_list_append(&warnings, line);
	pfree(line);
	return is_new || isatty(STDERR_FILENO);
}

static void
save(const char *alerts)
{
	StringInfoData state;

	initStringInfo(&state);
	appendStringInfoString(&state, alerts);
	for (const SimpleStringListCell *line = warnings.head; line; line = line->next)
		appendStringInfo(&state, "%s\n", line->val);
	replace_file(option(OPTION_STATE), state.data);
}

int
state_settle(const char *content, const char *alerts, const char *doubt)
{
	bool some_hold = *alerts != '\0' && *alerts != '\n';

	if (!some_hold && doubt)
		pg_fatal("%s, so the alerts of \"%s\" may still hold, and are kept", doubt,
				 option(OPTION_STATE));
	output_deliver(content);

	/* The state is saved last, so that a failure loses no alert. */
	if (is_open)
		save(alerts);
	return some_hold ? EXIT_ALERT : 0;
}
