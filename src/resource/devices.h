/*
 * A fraction of a GPU lives on one device.
 *
 * In a value, the count of each type, and that of untyped GPUs, stands for whole devices and one
 * that is partly free. Placing can leave several such, so those are kept beside the value.
 */
#ifndef FAIRSHARE_RESOURCE_DEVICES_H
#define FAIRSHARE_RESOURCE_DEVICES_H

#include "resource/resources.h"

typedef struct PartDevice
{
	const char *type; /* its resource's name: gpu, or such as gpu:a100 */
	int64 free;		  /* thousandths, less than a whole */
} PartDevice;

typedef VECTOR(PartDevice) PartDevices;

/* The most that one request for any GPUs can get: the whole ones, and the largest part. */
extern int64 devices_usable(const Resources *value);

/* The same for what is left of a node with these devices. */
extern int64 devices_usable_among(const PartDevices *devices, const Resources *left);

/* Add the value's partly free devices. They borrow their types' names from `node`, which has them all. */
extern void devices_add(PartDevices *devices, const Resources *value, const Resources *node);

/*
 * What is left of a node, as a request sees it: the whole GPUs and, of each type, the fullest device
 * that has room for its fraction. With `claim`, those devices leave the list.
 */
extern Resources devices_offer(PartDevices *devices, const Resources *left,
							   const Resources *request, bool claim);

#endif
