#include "cli/output/state.h"

#include "cli/options.h"
#include "cli/output/output.h"

const char *
state_before(void)
{
	const char *path = option(OPTION_STATE);
	FILE *file = path ? fopen(path, "r") : NULL;
	char *names = NULL;
	size_t size;

	if (file == NULL && (path == NULL || errno == ENOENT))
		return "";

	bool empty = file && getdelim(&names, &size, '\0', file) < 0;

	if (file == NULL || ferror(file) || fclose(file) != 0)
		pg_fatal("cannot read the file \"%s\": %m", path);
	return empty ? "" : names;
}

int
state_settle(const char *names, const char *cause)
{
	bool some_hold = *names != '\0' && *names != '\n';

	if (!some_hold && cause)
		pg_fatal("%s, so the alerts of \"%s\" may still hold, and are kept", cause,
				 option(OPTION_STATE));
	output_deliver();

	/* The state is saved last, so that a failure loses no alert. */
	if (fflush(stdout) != 0)
		pg_fatal("cannot write the output: %m");
	if (option_given(OPTION_STATE))
		replace_file(option(OPTION_STATE), names, strlen(names));
	return some_hold ? EXIT_ALERT : 0;
}
