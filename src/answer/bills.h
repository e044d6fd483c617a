/* A period's use at its prices: a bill for each share that pays, and their sums up the tree. */
#ifndef FAIRSHARE_ANSWER_BILLS_H
#define FAIRSHARE_ANSWER_BILLS_H

#include "answer/output/reply.h"
#include "answer/study.h"
#include "budget/money.h"

/* What is charged for: the use that one row of the prices holds for, or use that has none. */
typedef struct BillItem
{
	const Counted *resource;
	const Price *row; /* NULL if there is none, and likewise the price */
	Numeric price;
	Span partition; /* the row's; without one the jobs', where prices go by that */
	Span qos;		/* likewise */
	Period during;	/* when the row holds; NO_DATES without one */
} BillItem;

typedef struct BillLine
{
	struct Bill *bill;
	const BillItem *item;
	ExactSum use; /* its own, in rate times microseconds */
	Billed own;	  /* what is charged to this share, and to none below it; NULLs for nothing */
	Billed all;	  /* with those below */
} BillLine;

/* Of one share under one parent. So a share that moves in the period has two. */
typedef struct Bill
{
	const char *name;	 /* NULL for the jobs that have no share */
	struct Bill *parent; /* NULL at the top of what is shown */
	int depth;
	int level; /* below that top */
	bool is_in_tree;
	bool has_own_use;
	Numeric total;			  /* with those below; NULL if nothing of it has a price */
	VECTOR(BillLine *) lines; /* in order; none if nothing was used at or below it */
	VECTOR(struct Bill *) children;
} Bill;

/* Each comes before its children. */
typedef VECTOR(Bill *) Bills;

/* After study_period: those that the options `under` and `depth` call for. */
extern Bills bills_find(const Study *study);

/* The sums of what is charged to some bills themselves. */
typedef struct BillSums
{
	bool has_use;
	Numeric total;
	Numeric unpriced[MAX_COUNTED]; /* quantities, by resource that is counted; NULL for none */
} BillSums;

extern BillSums bills_add_up(const Study *study, Bills bills);

/* For people to read (bill_words.c). The remark is NULL for a share of the tree. */
extern const char *bill_name(const Bill *bill);
extern const char *bill_remark(const Bill *bill);

/* Such as "cpu, partition gpu, from 2026-11-15". */
extern const char *item_in_words(const Study *study, const BillItem *item);

/* With the currency, if that is known. */
extern const char *money_in_words(const Study *study, const char *amount);

/* Such as "12.50 GPU-hours and 3.00 core-hours"; NULL if all has a price. `figure` writes each. */
extern const char *unpriced_in_words(const Study *study, const BillSums *sums,
									 const char *(*figure)(Numeric quantity));

/* Which time, resources and jobs the bills are of. */
extern const char *invoice_caption(const Study *study, Bills bills);

/* Into the reply's text or, with the option `split`, its pages (bill_pages.c). */
extern void write_bill_pages(Reply *reply, Study *study, Bills bills);

#endif
