#include "page/previous.h"

#include "page/words.h"
#include "sim/nodes/words.h"

static const char *
direction_words(const UseChange *change)
{
	double difference = change->used - change->previous;
	const char *direction = difference > 0 ? "higher" : "lower";

	if (difference == 0)
		return "no higher";
	if (change->previous > 0)
		return psprintf("%s %s", percent_words(fabs(difference) / change->previous), direction);
	return direction;
}

const char *
change_words(const UseChange *changes, int count, Period compared, pg_tz *zone,
			 const char *(*number)(double) )
{
	const char **directions = new_array(const char *, count);
	const char **amounts = new_array(const char *, count);

	for (int i = 0; i < count; i++)
	{
		directions[i] = direction_words(&changes[i]);
		if (count > 1)
			directions[i] = psprintf("%s in %s", directions[i], changes[i].unit);
		amounts[i] = psprintf("%s %s", number(changes[i].previous), changes[i].unit);
	}
	return psprintf("Use was %s than %s, when it was %s.", list_in_words(directions, count),
					uncapitalized(period_words(compared, zone)), list_in_words(amounts, count));
}

const char *
signed_words(double number)
{
	return psprintf("%s%s", number > 0 ? "+" : "", number_words(number));
}

const char *
growth_words(double used, double previous)
{
	if (!(previous > 0))
		return "";
	return psprintf("%s%s", used > previous ? "+" : "",
					percent_words((used - previous) / previous));
}
