#include "page/division.h"

#include <math.h>

#include "sim/nodes/words.h"

const char *
division_words(const Division *division, const char *unit, bool shows_use,
			   const char *(*number)(double) )
{
	bool is_whole = shows_use && !isnan(division->idle);
	const char *parts[5];
	int count = 0;

	if (is_whole)
		parts[count++] = psprintf("%s used", number(division->used));
	if (is_whole && !isnan(division->reserved))
		parts[count++] = psprintf("%s reserved and unused", number(division->reserved));
	parts[count++] = psprintf("%s down", number(division->down));
	parts[count++] = psprintf("%s down as planned", number(division->planned_down));
	if (is_whole)
		parts[count++] = psprintf("%s idle", number(division->idle));
	else
		parts[count++] = psprintf("%s up", number(division->up));
	return psprintf("The nodes had %s %s: %s.", number(division->total), unit,
					list_in_words(parts, count));
}
