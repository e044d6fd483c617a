/* Warnings of jobs whose share the tree lacks, or whose status is in neither list. All read $usage. */
#ifndef FAIRSHARE_CLI_STRAYS_H
#define FAIRSHARE_CLI_STRAYS_H

/* Of names that the tree has only in another spelling, or if it has none of them. */
extern void warn_of_strays(void);

/* For check: that no job has a known status, or none that has one a share of the tree. */
extern void warn_if_blind(void);

#endif
