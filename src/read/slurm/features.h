/* A job's constraint, such as intel&(ib|opa), as the labels of a request. */
#ifndef FAIRSHARE_READ_SLURM_FEATURES_H
#define FAIRSHARE_READ_SLURM_FEATURES_H

#include "resource/resources.h"

/*
 * Add the conditions that each of its nodes must meet. What only some must have, as in a*2, is
 * none. Returns false, having added nothing, if the constraint cannot be put so.
 */
extern bool features_add(Resources *request, Span constraint);

#endif
