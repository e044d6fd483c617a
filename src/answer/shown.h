/* Which shares, and whose jobs, the option `under` lets an answer show. */
#ifndef FAIRSHARE_ANSWER_SHOWN_H
#define FAIRSHARE_ANSWER_SHOWN_H

#include "answer/input/survey.h"

/* All zeroes shows all. */
typedef struct Shown
{
	const ShareTree *charged_in; /* the tree that says which share a job is of */
	const ShareTree *tree;		 /* the one that has the top; NULL if all are shown */
	int top;					 /* NO_SHARE if it lacks that name, and then none is */
} Shown;

/* The share `top` and those below it; for NULL, all. */
extern Shown shown_under(const ShareTree *charged_in, const ShareTree *tree, const char *top);

/* Only the jobs of an account that the tree lacks. */
extern Shown shown_stray(const ShareTree *charged_in, const char *account);

static inline bool
shown_lacks_top(const Shown *shown)
{
	return shown->tree && shown->top == NO_SHARE;
}

/* The error for that, with the like names of the tree, if there is one. `when` ends the sentence, and may be empty. */
extern void refuse_under(const Question *question, const ShareTree *tree, const char *when)
	__attribute__((noreturn));

extern bool share_is_shown(const Shown *shown, Span name);

/* The same for the jobs of a survey's key. */
extern bool key_is_shown(const Shown *shown, Span key);

/* Whether a share is `top` or below it. Every name is under NULL. */
extern bool share_is_under(const ShareTree *tree, const char *name, const char *top);

#endif
