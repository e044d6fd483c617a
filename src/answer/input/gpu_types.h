/* A list of resources may spell a type of GPU in any letter case. The answers take them all in lower case. */
#ifndef FAIRSHARE_ANSWER_GPU_TYPES_H
#define FAIRSHARE_ANSWER_GPU_TYPES_H

#include "resource/resources.h"

extern Resources gpu_types_folded(Resources given);

#endif
