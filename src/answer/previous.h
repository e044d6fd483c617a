/* The period that a report is compared with: that of the option `compare` or, for a page, the one before. */
#ifndef FAIRSHARE_ANSWER_PREVIOUS_H
#define FAIRSHARE_ANSWER_PREVIOUS_H

#include "answer/study.h"
#include "time/tally.h"

/* After study_needs: check the option, and have Slurm asked for both periods. */
extern void previous_needs(Question *question);

/* The period that is compared with the study's, which has that name. It is empty if there is none. */
extern Period previous_period(const Study *study, const char *period);

/* After study_period: set the study's `previous` if the jobs cover it, and give the caveats. */
extern void study_previous(Study *study, const char *period);

/* Of that study: the jobs that it leaves out, among those of a share or, for NULL, of all. */
extern void check_previous(Question *question, const Study *previous, const char *top);

/* In hours, and as a report of that period has it: the use within each of these shares, or one report of all. */
extern const DatedReport *previous_reports(const Study *previous, JobGroup group, int resource,
										   Strings tops);

/* What all of a group's jobs used in a study's period, in hours. */
extern double total_use(const Study *study, JobGroup group, int resource);

#endif
