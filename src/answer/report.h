/* The parts of `report` that only the command needs. */
#ifndef FAIRSHARE_ANSWER_REPORT_H
#define FAIRSHARE_ANSWER_REPORT_H

#include "answer/standings.h"

/* What each form shows of the function's columns. */
typedef struct ReportLayout
{
	const char *columns; /* of CSV and JSON: before and after the group's */
	const char *last_columns;
	const TextColumn *table;
	Metrics metrics;
} ReportLayout;

/* For a study that has been surveyed (report_layout.c). */
extern const ReportLayout *report_layout(const Study *study);

/* The rows since the last table, with their caption, their chart and the sentences about them (report_text.c). */
extern void print_standings(Reply *reply, const Study *study, const Standings *standings,
							JobGroup group, const char *period);

/* What a share used by that report, which may be NULL: then NaN (report.c). */
extern double use_in(const ShareReport *report, const char *name);

#endif
