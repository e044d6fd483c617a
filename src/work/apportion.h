/* Whole units by largest remainder. They add up to the total exactly, and ties go to the first. */
#ifndef FAIRSHARE_WORK_APPORTION_H
#define FAIRSHARE_WORK_APPORTION_H

#include "share/tree.h"

/* The weights are finite and not negative. Returns false if none can take a total other than 0. */
extern bool apportion(int64 total, const double *weights, int count, int64 *units);

/* The units of each share. */
extern int64 *apportion_tree(const ShareTree *tree, int64 total);

#endif
