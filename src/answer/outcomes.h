/* A comparison of scenarios as rows, as text, as a page and as gauges. */
#ifndef FAIRSHARE_ANSWER_OUTCOMES_H
#define FAIRSHARE_ANSWER_OUTCOMES_H

#include "answer/comparison.h"
#include "answer/output/reply.h"

/* Write the rows, and what the reply's form needs. */
extern void outcomes_give(Reply *reply, Comparison comparison);

#endif
