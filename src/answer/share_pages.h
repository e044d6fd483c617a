/* The page about shares, which several answers have; and one for each group. */
#ifndef FAIRSHARE_ANSWER_SHARE_PAGES_H
#define FAIRSHARE_ANSWER_SHARE_PAGES_H

#include "answer/budgets.h"
#include "answer/waited.h"
#include "page/subject.h"

/* A page has the use of the study's period, and the alerts of its present, if it has surveyed those. */
typedef struct PageParts
{
	const char *title;
	Study *study;
	bool of_present;	/* its figures are what is running and waiting */
	const Waits *waits; /* these two may be NULL */
	const Budgets *budgets;
} PageParts;

/* Into the reply's text or, with the option `split`, its pages. */
extern void write_share_pages(Reply *reply, const PageParts *parts);

/* The question with only the caveats that anyone may read. It warns of nothing. */
extern Question *discreet_question(const Question *question);

/* As if the group's leader had asked with the option `under`. `past` is the tree in which the group is over the period. */
extern Frame frame_of_group(const PageParts *parts, const char *top, const ShareTree *past);

/* For the page of report or history: the needs; and all that follows the survey which it is about. */
extern void use_page_needs(Question *question, StudyTime about);
extern void write_use_pages(Reply *reply, Study *study, const char *period);

/*
 * Give each branch's subject its rows (page_rows.c). Where a page is of the present, there is one subject for
 * all branches.
 */
typedef struct PageBranches
{
	const PageParts *parts;
	JobGroup group;
	Branches branches;
	PageSubject *subjects;
	int count;
} PageBranches;

extern void add_use(const PageBranches *pages);
extern void add_efficiencies(const PageBranches *pages);
extern void add_previous(const PageBranches *pages, Strings tops); /* (page_previous.c) */
extern void add_waits(const PageBranches *pages, Strings tops);
extern void add_grants(const PageBranches *pages);
extern void add_alerts(const PageBranches *pages, Strings tops);

#endif
