/*
 * A pool's labels as bits, by which the search for a node skips those that fail a|b or !x.
 *
 * A hashed bit can show that a node is without a label, but never that it has one. So for !x the
 * commonest labels have a bit of their own. The others keep few nodes out.
 */
#ifndef FAIRSHARE_RESOURCE_LABEL_BITS_H
#define FAIRSHARE_RESOURCE_LABEL_BITS_H

#include "resource/pool.h"

typedef struct LabelBits LabelBits;

extern LabelBits *label_bits_new(const Pool *pool);

/* Reach's `lacks` for the nodes of one of the pool's shapes. */
extern uint64 label_bits_lacked(const LabelBits *bits, int shape);

/* Those of a request's conditions that the bits can test. */
extern Eithers label_bits_conditions(const LabelBits *bits, const Resources *request);

#endif
