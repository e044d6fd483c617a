#include "page/axis.h"

#include "page/words.h"
#include "utils/datetime.h"

/* A label begins at its tick, and takes at most this part of the axis. */
#define LABEL_WIDTH 0.2

/* That of a month or a year is shorter, and one with seconds longer. */
#define MONTH_WIDTH 0.15
#define SECOND_WIDTH 0.3

typedef enum Grain
{
	SECONDS,
	DAYS,
	MONTHS,
} Grain;

typedef struct TickStep
{
	Grain grain;
	int count;
} TickStep;

static const TickStep steps[] = {
	{SECONDS, 1},	 {SECONDS, 5},	  {SECONDS, 15},	{SECONDS, 30},	  {SECONDS, 60},
	{SECONDS, 120},	 {SECONDS, 300},  {SECONDS, 600},	{SECONDS, 900},	  {SECONDS, 1800},
	{SECONDS, 3600}, {SECONDS, 7200}, {SECONDS, 10800}, {SECONDS, 21600}, {SECONDS, 43200},
	{DAYS, 1},		 {DAYS, 2},		  {DAYS, 4},		{DAYS, 7},		  {DAYS, 14},
	{MONTHS, 1},	 {MONTHS, 2},	  {MONTHS, 3},		{MONTHS, 6},	  {MONTHS, 12},
	{MONTHS, 24},	 {MONTHS, 60},	  {MONTHS, 120},	{MONTHS, 240},	  {MONTHS, 600},
};

static double
step_seconds(TickStep step)
{
	if (step.grain == MONTHS)
		return step.count * 30.0 * SECS_PER_DAY;
	return step.grain == DAYS ? step.count * (double) SECS_PER_DAY : step.count;
}

static double
label_width(TickStep step)
{
	if (step.grain == MONTHS)
		return MONTH_WIDTH;
	return step_seconds(step) < SECS_PER_MINUTE ? SECOND_WIDTH : LABEL_WIDTH;
}

static TickStep
choose_step(double span)
{
	TickStep step = steps[0];

	for (size_t i = 0; i < lengthof(steps); i++)
	{
		step = steps[i];
		if (step_seconds(step) >= span * label_width(step))
			return step;
	}
	while (step_seconds(step) < span * label_width(step))
		step.count *= 2;
	return step;
}

/* The ticks count from the start of the first day, or of its year. */
static struct pg_tm
tick_on_wall(struct pg_tm first, TickStep step, int number)
{
	int seconds = step.grain == SECONDS ? number * step.count : 0;
	int days = step.grain == DAYS ? number * step.count : seconds / SECS_PER_DAY;
	struct pg_tm tick = {.tm_hour = seconds / SECS_PER_HOUR % HOURS_PER_DAY,
						 .tm_min = seconds / SECS_PER_MINUTE % MINS_PER_HOUR,
						 .tm_sec = seconds % SECS_PER_MINUTE};

	if (step.grain == MONTHS)
	{
		int years = Max(step.count / MONTHS_PER_YEAR, 1);

		tick.tm_year = first.tm_year / years * years + number * step.count / MONTHS_PER_YEAR;
		tick.tm_mon = 1 + number * step.count % MONTHS_PER_YEAR;
		tick.tm_mday = 1;
	}
	else
		j2date(date2j(first.tm_year, first.tm_mon, first.tm_mday) + days, &tick.tm_year,
			   &tick.tm_mon, &tick.tm_mday);
	return tick;
}

static const char *
tick_label(const struct pg_tm *tick, TickStep step)
{
	if (step.grain == MONTHS)
		return tick->tm_mon == 1 ? psprintf("%d", tick->tm_year)
								 : psprintf("%.3s", month_name(tick->tm_mon));
	if (step_seconds(step) < SECS_PER_MINUTE)
		return psprintf("%02d:%02d:%02d", tick->tm_hour, tick->tm_min, tick->tm_sec);
	if (tick->tm_hour > 0 || tick->tm_min > 0)
		return psprintf("%02d:%02d", tick->tm_hour, tick->tm_min);
	return psprintf("%d %.3s", tick->tm_mday, month_name(tick->tm_mon));
}

const char *
time_axis(Period period, pg_tz *zone)
{
	double span = seconds_between(period.start, period.end), free_from = 0;
	TickStep step = choose_step(span);

	/* A little less, so that a short month or day keeps its tick. */
	double width = 0.92 * label_width(step);
	struct pg_tm first = wall_time(period.start, zone);
	int since_midnight =
		(first.tm_hour * MINS_PER_HOUR + first.tm_min) * SECS_PER_MINUTE + first.tm_sec;
	StringInfoData svg;

	initStringInfo(&svg);
	for (int number = step.grain == SECONDS ? since_midnight / step.count : 0;; number++)
	{
		struct pg_tm tick = tick_on_wall(first, step, number);
		int offset = DetermineTimeZoneOffset(&tick, zone);
		TimestampTz time;

		if (tm2timestamp(&tick, 0, &offset, &time) != 0 || time >= period.end)
			return svg.data;

		double place = seconds_between(period.start, time) / span;

		if (place < free_from)
			continue;
		appendStringInfo(&svg, "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y2=\"5\"/>", 100 * place,
						 100 * place);
		if (place + width <= 1)
			appendStringInfo(&svg, "<text x=\"%.1f%%\" y=\"16\">%s</text>", 100 * place,
							 tick_label(&tick, step));
		free_from = place + width;
	}
}

double
value_axis_top(double greatest)
{
	static const double rounds[] = {1, 1.2, 1.6, 2, 3, 4, 5, 6, 8};

	if (!(greatest > 1e-9))
		return 1;

	double power = pow(10, floor(log10(greatest)));

	for (size_t i = 0; i < lengthof(rounds); i++)
		if (rounds[i] * power >= greatest * (1 - 1e-9))
			return rounds[i] * power;
	return 10 * power;
}
