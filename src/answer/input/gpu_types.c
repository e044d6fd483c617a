#include "answer/input/gpu_types.h"

#include "read/hours.h"

Resources
gpu_types_folded(Resources given)
{
	Resources folded = given;

	if (resources_typed_gpus(&given) == 0)
		return given;
	memset(&folded.named, 0, sizeof(folded.named));
	for (int i = 0; i < given.named.count; i++)
		resources_enter(&folded, resource_folded(given.named.items[i].name))->amount +=
			given.named.items[i].amount;
	return folded;
}
