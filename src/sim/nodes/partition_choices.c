/* What a job would ask of each of its partitions, and whether that would ever have it. */
#include "sim/nodes/priority.h"

#include "sim/nodes/admission.h"
#include "sim/nodes/partition_ask.h"
#include "sim/nodes/words.h"

#define MAX_CHOICES 1000

#define YEAR ((int64) 365 * SECS_PER_DAY)

static const LimitChecks *
find_checks(Site *site, const NodeJob *job, const PartitionChoice *choice)
{
	const SiteShare *share = site_share(site, job->stored);
	Holder holder = {
		.lineage = share->lineage,
		.account = share->account,
		.owner = stored_part(site->set, job->stored, SHARED_OWNER),
		.qos = settings_qos_order(&site->settings, &choice->partition->settings, choice->qos),
		.own_qos = choice->qos};
	const void *key[] = {share, holder.owner, holder.own_qos, holder.qos.items[0],
						 holder.qos.items[1]};

	return limits_of(site->limits, (Span){(const char *) key, sizeof(key)}, &holder);
}

/* Its limit is too long for the partition, but it would do with what that allows. */
static bool
is_cut_to_partition(const NodeJob *job, const PartitionChoice *choice)
{
	int64 allowed = choice->partition->settings.time_limit;

	return job->details->time_min > 0 && job->details->time_min <= allowed &&
		   job->time_limit > allowed && !qos_has_flag(choice->qos, "PartitionTimeLimit");
}

/* Its time limit. Without one, the least of its partition's default, its partition's limit and MaxWall. */
static int64
find_duration(Site *site, const NodeJob *job, const PartitionChoice *choice, ChoicesFor purpose)
{
	const PartitionSettings *partition = &choice->partition->settings;

	if (purpose == TO_RERUN)
		return Max(job->time_limit, job->job.runtime);
	if (purpose == TO_WAIT && is_cut_to_partition(job, choice))
		return partition->time_limit;
	if (job->time_limit != NO_DURATION)
		return job->time_limit;

	const int64 bounds[] = {purpose == TO_WAIT ? partition->default_time : NO_DURATION,
							partition->time_limit,
							choice->checks ? checks_longest(choice->checks) : NO_DURATION};
	int64 duration = NEVER;

	for (size_t i = 0; i < lengthof(bounds); i++)
		if (bounds[i] > 0)
			duration = Min(duration, bounds[i]);
	if (duration != NEVER)
		return duration;
	site_note(site, ODD_NO_LIMIT, job->id);
	return YEAR;
}

static bool
names_any(Strings names, const SiteShare *share)
{
	for (int i = 0; i < share->lineage.count; i++)
		if (names_include(names, share->lineage.items[i]))
			return true;
	return names_include(names, share->account);
}

/* A list of those that are allowed sets that of the denied aside. */
static bool
is_open_to_account(const PartitionSettings *partition, const SiteShare *share)
{
	if (partition->allowed_accounts.count > 0)
		return names_any(partition->allowed_accounts, share);
	return !names_any(partition->denied_accounts, share);
}

static bool
is_open_to_qos(const PartitionSettings *partition, const char *qos)
{
	if (partition->allowed_qos.count > 0)
		return names_include(partition->allowed_qos, qos);
	return !names_include(partition->denied_qos, qos);
}

/* Why the partition will not have the job, as the end of a sentence; or NULL. */
static const char *
find_refusal(const Site *site, const NodeJob *job, const PartitionChoice *choice,
			 ChoicesFor purpose)
{
	const PartitionSettings *partition = &choice->partition->settings;
	const SiteShare *share = site_share(site, job->stored);
	const QosSettings *qos = choice->qos;
	const char *qos_name = choice->qos_name;
	Span state = span_of(partition->state);

	if (purpose == TO_WAIT && (span_is(state, "DOWN") || span_is(state, "INACTIVE")))
		return psprintf("is %s", partition->state);
	if (partition->time_limit != NO_DURATION && job->time_limit > partition->time_limit &&
		!qos_has_flag(qos, "PartitionTimeLimit") && !is_cut_to_partition(job, choice))
		return psprintf("allows %s, and the job asks for %s",
						duration_in_words(partition->time_limit),
						duration_in_words(job->time_limit));
	if (partition->max_nodes > 0 && choice->ask.min_nodes > partition->max_nodes &&
		!qos_has_flag(qos, "PartitionMaxNodes"))
		return psprintf("allows %s, and the job asks for %d",
						count_in_words(partition->max_nodes, "node"), choice->ask.min_nodes);
	if (choice->ask.max_nodes < partition->min_nodes && !qos_has_flag(qos, "PartitionMinNodes"))
		return psprintf("takes jobs of at least %s, and this one asks for %d",
						count_in_words(partition->min_nodes, "node"), choice->ask.max_nodes);
	if (share->account && !is_open_to_account(partition, share))
		return psprintf("is not open to account %s", share->account);
	if (qos_name && !is_open_to_qos(partition, qos_name))
		return psprintf("is not open to QOS %s", qos_name);
	return NULL;
}

static void
find_barrier(const Site *site, const NodeJob *job, PartitionChoice *choice, bool exists,
			 ChoicesFor purpose, MemoryContext context)
{
	const char *refusal = exists ? find_refusal(site, job, choice, purpose) : "does not exist";

	if (refusal)
	{
		choice->barrier = REASON_PARTITION;
		choice->refusal = MemoryContextStrdup(
			context, psprintf("Partition %s %s.", choice->partition_name, refusal));
	}
	else if (job->request == NULL || !ask_is_possible(site->cluster, &choice->ask))
		choice->barrier = REASON_NO_NODE;
	else if (job->licences && !licences_could_suffice(job->licences))
		choice->barrier = REASON_LICENCE;
}

static void
make_choice(Site *site, const NodeJob *job, const Resources *request, const char *name,
			const Admission *admission, ChoicesFor purpose, PartitionChoice *choice)
{
	MemoryContext context = GetMemoryChunkContext(job->choices);
	const Partition *partition = cluster_find_partition(site->cluster, name);

	choice->partition = partition ? partition : cluster_whole(site->cluster);
	choice->partition_name = name ? name : choice->partition->settings.name;
	choice->is_never_booked = qos_has_flag(choice->qos, "NoReserve");
	choice->ask = partition_ask(site, job, request,
								admission_conditions(admission, choice->partition), context);
	choice->checks = site->limits ? find_checks(site, job, choice) : NULL;
	choice->duration = find_duration(site, job, choice, purpose);
	if (purpose == TO_WAIT && site->settings.policy != POLICY_FCFS)
		choice->time_min = job->details->time_min;
	choice->priority = purpose == TO_WAIT ? job->stored->own.priority : NO_PRIORITY;
	if (job->stuck == REASON_HELD)
		choice->priority = Min(choice->priority, 0);
	if (choice->checks)
	{
		/* More cpus than it needs might be more than it is allowed. */
		choice->ask.cpu_max = 0;
		choice->amounts = MemoryContextAlloc(context, choice->checks->count * sizeof(double));
		checks_measure(choice->checks, request, choice->duration, choice->amounts);
	}
	if (purpose != TO_RESUME)
		find_barrier(site, job, choice, partition != NULL, purpose, context);
	admission_apply(site, job, admission, purpose, choice);
	if (purpose != TO_RESUME && site->settings.priority.given)
		priority_prepare(site, job, request, choice);
}

static void
note_what_is_not_modelled(Site *site, const NodeJob *job, const Resources *request)
{
	Span id = span_of(job->id);

	if (job->details->reservation && site->settings.reservations == NULL &&
		calendar_find(site->cluster->calendar, span_of(job->details->reservation)) == NULL)
		site_note(site, ODD_RESERVATION, job->id);

	/* 13+1 is a part of the job 13. */
	if (span_take_digits(&id).length > 0 && span_skip(&id, "+"))
		site_note(site, ODD_HETEROGENEOUS, job->id);

	bool has_unknown = job->licences && job->licences->has_unknown;

	for (int i = 0; i < request->named.count; i++)
	{
		Span name = span_of(request->named.items[i].name);

		has_unknown |= resource_is_cluster_wide(name.data) && resource_is_compared(name.data) &&
					   !span_skip(&name, "license/");
	}
	if (has_unknown)
		site_note(site, ODD_CLUSTER_WIDE, job->id);
}

/* A job that runs has one. */
static int
count_qos(const NodeJob *job, ChoicesFor purpose)
{
	int count = 1;

	if (job->details->qos == NULL || purpose == TO_RESUME)
		return count;
	for (const char *at = job->details->qos; *at != '\0'; at++)
		count += *at == ',';
	return count;
}

static int64
qos_priority(const PartitionChoice *choice)
{
	return choice->qos ? choice->qos->priority : 0;
}

/* Give the job's first choices its QOS, the highest first. */
static void
deal_qos(const Site *site, NodeJob *job, int count)
{
	PartitionChoice *choices = job->choices;
	Span rest = span_of(job->details->qos);

	for (int i = 0; i < count; i++)
	{
		Span name = count > 1 && rest.data ? span_split(&rest, ',') : rest;
		PartitionChoice next = {.qos = count > 1 ? settings_qos_named(&site->settings, name)
												 : site_qos(site, job->stored)};
		int position = i;

		next.qos_name = next.qos ? next.qos->name : span_copy(name);
		for (; position > 0 && qos_priority(&choices[position - 1]) < qos_priority(&next);
			 position--)
			choices[position] = choices[position - 1];
		choices[position] = next;
	}
	for (int i = count; i < job->choice_count; i++)
		choices[i] = choices[i - count];
}

/* The choices lie by partition, then by reservation, and then by QOS. */
void
choices_make(Site *site, NodeJob *job, ChoicesFor purpose)
{
	Strings names = job->details->partitions;
	Admission admissions[MAX_ADMISSIONS];
	int ways = admissions_find(site, job, purpose, admissions);
	int qos_count = count_qos(job, purpose);

	if ((int64) Max(names.count, 1) * qos_count > MAX_CHOICES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("job %s names more than %d pairs of a partition and a QOS", job->id,
					   MAX_CHOICES));
	job->choice_count = purpose == TO_RESUME ? 1 : Max(names.count, 1) * qos_count * ways;
	job->choices = new_array(PartitionChoice, job->choice_count);

	MemoryContext caller = MemoryContextSwitchTo(site->scratch);
	Resources request = node_job_request(job);

	job->licences = licences_asked(site->licences, job->details, &request);
	deal_qos(site, job, qos_count);
	for (int i = 0; i < job->choice_count; i++)
	{
		const char *partition = names.count > 0 ? names.items[i / qos_count / ways] : NULL;
		const Admission *admission = &admissions[i / qos_count % ways];

		make_choice(site, job, &request, partition, admission, purpose, &job->choices[i]);
	}
	if (job->details->exclusive_mcs)
		site_note(site, ODD_MCS, job->id);
	if (purpose != TO_RESUME)
		note_what_is_not_modelled(site, job, &request);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(site->scratch);
}

int64
choice_best_priority(const NodeJob *job, const PartitionChoice *choice)
{
	int64 best = choice->priority;

	for (int i = 0; i < job->choice_count; i++)
		if (job->choices[i].partition == choice->partition)
			best = Max(best, job->choices[i].priority);
	return best;
}

void
choices_free(NodeJob *job)
{
	for (int i = 0; i < job->choice_count; i++)
	{
		void *parts[] = {job->choices[i].amounts, job->choices[i].ask.extras,
						 job->choices[i].ask.required};

		for (size_t part = 0; part < lengthof(parts); part++)
			if (parts[part])
				pfree(parts[part]);
	}
	pfree(job->choices);
	job->choices = NULL;
	job->chosen = NULL;
	job->choice_count = 0;
}
