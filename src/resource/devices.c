#include "resource/devices.h"

int64
devices_usable(const Resources *value)
{
	int64 parts = resources_untyped_gpus(value) % MILLI, largest = parts;

	for (int i = 0; i < value->named.count; i++)
		if (resource_is_gpu_type(value->named.items[i].name))
		{
			parts += value->named.items[i].amount % MILLI;
			largest = Max(largest, value->named.items[i].amount % MILLI);
		}
	return value->core[RESOURCE_GPU] - parts + largest;
}

int64
devices_usable_among(const PartDevices *devices, const Resources *left)
{
	int64 parts = 0, largest = 0;

	for (int i = 0; i < devices->count; i++)
	{
		parts += devices->items[i].free;
		largest = Max(largest, devices->items[i].free);
	}
	return left->core[RESOURCE_GPU] - parts + largest;
}

void
devices_add(PartDevices *devices, const Resources *value, const Resources *node)
{
	if (resources_untyped_gpus(value) % MILLI != 0)
		*vector_push(*devices) =
			(PartDevice){core_resource_names[RESOURCE_GPU], resources_untyped_gpus(value) % MILLI};
	for (int i = 0; i < node->named.count; i++)
	{
		const char *name = node->named.items[i].name;

		if (resource_is_gpu_type(name) && resources_get(value, name) % MILLI != 0)
			*vector_push(*devices) = (PartDevice){name, resources_get(value, name) % MILLI};
	}
}

/* Returns how much is free on the type's other devices, which the request does not see. */
static int64
choose_device(PartDevices *devices, const char *type, int64 fraction, bool claim)
{
	int64 hidden = 0;
	int chosen = -1;

	for (int i = 0; i < devices->count; i++)
	{
		const PartDevice *device = &devices->items[i];

		if (strcmp(device->type, type) != 0)
			continue;
		hidden += device->free;
		if (fraction > 0 && device->free >= fraction &&
			(chosen < 0 || device->free < devices->items[chosen].free))
			chosen = i;
	}
	if (chosen < 0)
		return hidden;
	hidden -= devices->items[chosen].free;
	if (claim)
		vector_remove(*devices, chosen);
	return hidden;
}

Resources
devices_offer(PartDevices *devices, const Resources *left, const Resources *request, bool claim)
{
	Resources offer = *left;
	int64 untyped = resources_untyped_gpus(request) % MILLI;

	if (devices->count == 0)
		return offer;
	memset(&offer.named, 0, sizeof(offer.named));
	offer.core[RESOURCE_GPU] -=
		choose_device(devices, core_resource_names[RESOURCE_GPU], untyped, claim);
	for (int i = 0; i < left->named.count; i++)
	{
		NamedAmount named = left->named.items[i];

		if (resource_is_gpu_type(named.name))
		{
			int64 fraction = resources_get(request, named.name) % MILLI + untyped;
			int64 hidden = choose_device(devices, named.name, fraction, claim);

			named.amount -= hidden;
			offer.core[RESOURCE_GPU] -= hidden;
		}
		*vector_push(offer.named) = named;
	}
	return offer;
}
