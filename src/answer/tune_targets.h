/* The option `target`: SHARE=PERCENT, once or several times. */
#ifndef FAIRSHARE_ANSWER_TUNE_TARGETS_H
#define FAIRSHARE_ANSWER_TUNE_TARGETS_H

#include "answer/input/question.h"
#include "share/usage.h"

/* By share; the payload is the percent. An error if there is none, or one is not of that form. */
extern NameTable targets_of(const Question *question);

/* The same as a usage. An error if the tree lacks one of them. */
extern const ShareUsage *targets_in(const Question *question, const ShareTree *tree);

#endif
