#include "common/progress.h"

#include "utils/timestamp.h"

#define MILLISECONDS_BETWEEN 500

static bool is_sent;
static char stage[64];
static int percent;
static int64 steps_done, steps_expected;
static TimestampTz last_sent;

void
progress_send(bool is_wanted)
{
	is_sent = is_wanted;
	progress_stage("working");
}

void
progress_stage(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(stage, sizeof(stage), format, arguments);
	va_end(arguments);
	percent = -1;
	steps_done = steps_expected = 0;
	last_sent = 0;
}

void
progress_at(int64 done, int64 steps)
{
	if (!is_sent || 100 * done / Max(steps, 1) == percent)
		return;
	percent = (int) (100 * done / Max(steps, 1));

	TimestampTz now = GetCurrentTimestamp();

	if (!TimestampDifferenceExceeds(last_sent, now, MILLISECONDS_BETWEEN))
		return;
	last_sent = now;
	ereport(INFO, errmsg_internal("%s, %d%%", stage, percent));
}

void
progress_expect(int64 steps)
{
	steps_done = 0;
	steps_expected = steps;
}

void
progress_step(void)
{
	if (steps_done < steps_expected)
		progress_at(steps_done++, steps_expected);
}
