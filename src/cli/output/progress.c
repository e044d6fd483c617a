/* The line of progress on a terminal. */
#include "cli/cli.h"

#include <signal.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static volatile sig_atomic_t on_screen;

/* Under cron any output is a mail. */
bool
progress_is_shown(void)
{
	return isatty(STDERR_FILENO);
}

void
progress_show(const char *format, ...)
{
	char text[72];
	va_list arguments;

	if (!progress_is_shown())
		return;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);

	char *shown = spelled_out(text, "");

	on_screen = true;
	fprintf(stderr, ERASE_LINE "%s", shown);
	pfree(shown);
}

/* This may run in a signal handler. */
void
progress_clear(void)
{
	int cause = errno;

	if (on_screen && write(STDERR_FILENO, ERASE_LINE, strlen(ERASE_LINE)) > 0)
		on_screen = false;
	errno = cause;
}
