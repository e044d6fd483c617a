#include "cli/output/state.h"

#include "cli/options.h"
#include "cli/output/output.h"

const char *
state_before(void)
{
	const char *path = option(OPTION_STATE);
	char *alerts = NULL;
	size_t size = 0;

	if (path == NULL)
		return "";

	FILE *file = fopen(path, "r");

	if (file == NULL && errno == ENOENT)
		return "";

	bool is_empty = file && getdelim(&alerts, &size, '\0', file) < 0;

	if (file == NULL || ferror(file) || fclose(file) != 0)
		pg_fatal("cannot read the file \"%s\": %m", path);
	return is_empty ? "" : alerts;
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
	if (option_given(OPTION_STATE))
		replace_file(option(OPTION_STATE), alerts);
	return some_hold ? EXIT_ALERT : 0;
}
