#include "sim/nodes/admission.h"

#include "sim/nodes/partition_ask.h"

/* A name with a minus before it is kept out. A list of only such admits all others. */
static bool
list_admits(Strings list, const char *const *names, int count)
{
	bool has_allowed = false, is_allowed = false;

	for (int i = 0; i < list.count; i++)
	{
		Span item = span_of(list.items[i]);
		bool denies = span_skip(&item, "-"), is_named = false;

		for (int k = 0; k < count; k++)
			is_named |= names[k] && span_is(item, names[k]);
		if (denies && is_named)
			return false;
		has_allowed |= !denies;
		is_allowed |= is_named;
	}
	return is_allowed || !has_allowed;
}

/* An account stands for those below it too. */
static bool
attracts(const Site *site, const Reservation *magnet, const NodeJob *job)
{
	const SiteShare *share = site_share(site, job->stored);
	const char *owner = stored_part(site->set, job->stored, SHARED_OWNER);

	return list_admits(magnet->users, &owner, 1) &&
		   list_admits(magnet->accounts, share->lineage.items, share->lineage.count);
}

static bool
is_over(const Reservation *reservation, const NodeJob *job, ChoicesFor purpose)
{
	return reservation->last_end <=
		   (purpose == TO_RERUN ? job->not_before : Max(job->not_before, 0));
}

/* A job that has run, or runs, has no need of a reservation that we lack. */
static int
find_named(const Site *site, const NodeJob *job, ChoicesFor purpose, Admission *admissions)
{
	int count = 0;

	for (Span names = span_of(job->details->reservation); names.data && count < MAX_ADMISSIONS;)
	{
		const Reservation *named = calendar_find(site->cluster->calendar, span_split(&names, ','));

		if (named && (purpose != TO_RERUN || !is_over(named, job, purpose)))
			admissions[count++] = (Admission){named};
	}
	admissions->is_missing = count == 0 && purpose == TO_WAIT && site->settings.reservations;
	return purpose == TO_RESUME ? 1 : Max(count, 1);
}

int
admissions_find(const Site *site, const NodeJob *job, ChoicesFor purpose, Admission *admissions)
{
	const Calendar *calendar = site->cluster->calendar;
	int count = 1;

	*admissions = (Admission){0};
	if (job->details->reservation)
		return find_named(site, job, purpose, admissions);
	if (calendar == NULL || purpose == TO_RESUME)
		return 1;
	for (int i = 0; i < calendar->magnets.count && count < MAX_ADMISSIONS; i++)
		if (!is_over(calendar->magnets.items[i], job, purpose) &&
			attracts(site, calendar->magnets.items[i], job))
			admissions[count++] = (Admission){calendar->magnets.items[i], true};
	return count;
}

Conditions
admission_conditions(const Admission *admission, const Partition *partition)
{
	const Reservation *own = admission->reservation;
	bool is_bound = own && !(own->flags & (IS_FLEXIBLE | ON_ANY_NODES | LETS_GO_AT_END));

	return (Conditions){partition, .within = is_bound ? own->members : NULL};
}

/* Of a job that the nodes cannot hold: whether the others of its partition could. */
static bool
fits_outside(Site *site, const NodeJob *job, const PartitionChoice *choice)
{
	Resources request = node_job_request(job);
	NodeAsk ask =
		partition_ask(site, job, &request, (Conditions){choice->partition}, CurrentMemoryContext);

	return job->request && ask_is_possible(site->cluster, &ask);
}

static const char *
find_refusal(Site *site, const NodeJob *job, const Admission *admission, ChoicesFor purpose,
			 const PartitionChoice *choice)
{
	const Reservation *own = admission->reservation;
	const char *qos = choice->qos_name;

	if (admission->is_missing)
		return psprintf("It names reservation %s, which does not exist, or no longer.",
						job->details->reservation);
	if (own == NULL)
		return NULL;
	if (own->flags & FLOATS)
		return psprintf("It names reservation %s, whose start floats, so that no job can use it.",
						own->name);
	if (!(own->flags & (IS_FLEXIBLE | LETS_GO_AT_END)) && is_over(own, job, purpose))
		return psprintf(own->last_end > 0
							? "It names reservation %s, which ends at %s, before the job may begin."
							: "It names reservation %s, which ended at %s.",
						own->name, site_time_in_words(site, own->last_end));
	if (qos && !list_admits(own->qos, &qos, 1))
		return psprintf("Reservation %s is not open to QOS %s.", own->name, qos);
	if (choice->partition_name && !list_admits(own->partitions, &choice->partition_name, 1))
		return psprintf("Reservation %s is not open to partition %s.", own->name,
						choice->partition_name);
	if (choice->barrier == REASON_NO_NODE && fits_outside(site, job, choice))
		return psprintf("It names reservation %s, whose nodes that are up%s%s cannot hold it.",
						own->name, choice->partition_name ? " and in partition " : "",
						choice->partition_name ? choice->partition_name : "");
	return NULL;
}

void
admission_apply(Site *site, const NodeJob *job, const Admission *admission, ChoicesFor purpose,
				PartitionChoice *choice)
{
	choice->ask.reservation = admission->reservation;
	choice->ask.is_attracted = admission->is_attracted;
	choice->ask.heeds_reservations = site->cluster->calendar && purpose != TO_RESUME;
	choice->kept_out_until = PG_INT64_MIN;
	if (purpose == TO_RESUME || choice->barrier == REASON_PARTITION)
		return;

	const char *refusal = find_refusal(site, job, admission, purpose, choice);

	if (refusal == NULL)
		return;
	choice->barrier = REASON_RESERVATION;
	choice->refusal = MemoryContextStrdup(GetMemoryChunkContext(job->choices), refusal);
}
