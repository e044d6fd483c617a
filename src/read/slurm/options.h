/* A site's settings, as the options of the scheduling functions. */
#ifndef FAIRSHARE_READ_SLURM_OPTIONS_H
#define FAIRSHARE_READ_SLURM_OPTIONS_H

#include "read/slurm/licences.h"
#include "read/slurm/reservations.h"

/* Any may be empty. */
typedef struct SiteRecords
{
	SettingRecords settings;
	PartitionRecords partitions;
	ShareRecords shares;
	QosRecords qos;
	NodeRecords nodes;
	LicenceRecords licences;
	ReservationRecords reservations;
} SiteRecords;

/* As JSON in UTF-8. */
extern Span site_options(const SiteRecords *site);

/* A warning of what the site uses, and a plan does not model; or NULL. */
extern const char *site_unmodelled(const SiteRecords *site);

/* The member `preemption`, if the site has any; and what of it is not modelled, or NULL (preemption.c). */
extern void site_write_preemption(StringInfo json, const SiteRecords *site);
extern const char *site_unmodelled_preemption(const SiteRecords *site);

/* A setting's value; without data if it is not set. */
extern Span site_setting(const SiteRecords *site, const char *name);

/* Whether a list with commas has the word; with a `=` at its end, what follows that goes in `value`. */
extern bool setting_lists(Span list, const char *word, Span *value);

#endif
