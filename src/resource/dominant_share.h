/* The largest fraction that is used of any resource. */
#ifndef FAIRSHARE_RESOURCE_DOMINANT_SHARE_H
#define FAIRSHARE_RESOURCE_DOMINANT_SHARE_H

#include "resource/resources.h"

/* GPUs of a type that the capacity does not name are set against its untyped ones. */
extern double resources_dominant_share(const Resources *used, const Resources *capacity);

#endif
