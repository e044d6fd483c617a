#include "resource/dominant_share.h"

/* Using what there is none of is an infinite share. */
static double
larger_share(double share, int64 used, int64 capacity)
{
	return used == 0 ? share : Max(share, (double) used / (double) capacity);
}

double
resources_dominant_share(const Resources *used, const Resources *capacity)
{
	double share = 0;
	int64 other_types = 0;

	for (int core = 0; core < CORE_RESOURCES; core++)
		share = larger_share(share, used->core[core], capacity->core[core]);
	for (int i = 0; i < used->named.count; i++)
	{
		const NamedAmount *named = &used->named.items[i];
		int64 whole = resources_get(capacity, named->name);

		if (whole == 0 && resource_is_gpu_type(named->name))
			other_types += named->amount;
		else if (resource_is_compared(named->name))
			share = larger_share(share, named->amount, whole);
	}
	return larger_share(share, other_types, resources_untyped_gpus(capacity));
}
