#include "sim/nodes/submitted.h"

#include "sim/nodes/calendar.h"

#define BUCKETS 1000

/* A replay does at least this part of the work that really was done; or else keeps so much of a partition busy. */
#define LIKE_THE_PAST 0.95
#define LEAST_PACKING 0.5

/* A curve for each core resource that the jobs really held, and one of their sizes if none had waited. */
#define AT_ONCE CORE_RESOURCES
#define CURVES (AT_ONCE + 1)

/* A bucket's mean is its `part`, and the `rise` of it and of all before it. */
typedef struct Curve
{
	double part[BUCKETS + 1];
	double rise[BUCKETS + 2];
} Curve;

/* The jobs of one partition. Work is in seconds of all of it. */
typedef struct PartitionWork
{
	const Partition *partition;
	Curve curves[CURVES];
	double amount; /* in the period if none had waited; and the same as work */
	double work;
	double really_done;
	double thinnest; /* of the jobs' amounts per work */
	double densest;
} PartitionWork;

/* What many jobs have alike. */
typedef struct JobKind
{
	bool is_known;
	PartitionWork *own; /* NULL if it can never start */
	double amount;
	double size;				  /* the largest part that it takes of anything that it may use */
	double parts[CORE_RESOURCES]; /* of its partition */
} JobKind;

typedef struct Census
{
	Site *site;
	Window period;
	PartitionWork **partitions; /* by partition */
	NameTable kinds;
} Census;

/* Of a resource or, for NULL, its nodes. */
static double
total_of_set(const NodeSet *set, const char *resource)
{
	double total = 0;

	for (int i = 0; i < set->shapes.count; i++)
		total +=
			set->shapes.items[i].count *
			(resource ? (double) resources_get(set->shapes.items[i].shape->total, resource) : 1);
	return total;
}

static double
part_of_set(const NodeSet *set, const char *resource, int64 amount)
{
	double total = amount > 0 ? total_of_set(set, resource) : 0;

	return total > 0 ? (double) amount / total : 0;
}

static void
measure_kind(const Site *site, const PartitionChoice *choice, const Resources *request,
			 JobKind *kind)
{
	const NodeAsk *ask = &choice->ask;
	const char *resource = site->settings.resource;
	double nodes = part_of_set(ask->set, NULL, ask->min_nodes);

	for (int core = 0; core < CORE_RESOURCES; core++)
	{
		if (core == RESOURCE_MEMORY && !site->settings.counts_memory)
			continue;
		kind->parts[core] =
			part_of_set(choice->partition->usable, core_resource_names[core], request->core[core]);
		kind->size =
			fmax(kind->size, part_of_set(ask->set, core_resource_names[core], request->core[core]));
	}
	for (const NamedAmount *named = request->named.items;
		 named < request->named.items + request->named.count; named++)
		if (resource_is_compared(named->name))
			kind->size = fmax(kind->size, part_of_set(ask->set, named->name, named->amount));
	kind->amount = (double) resources_get(request, resource);
	if (strcmp(resource, "node") == 0)
		kind->amount = (double) ask->min_nodes * MILLI;
	if (ask->exclusive && strcmp(resource, "memory") != 0)
		kind->amount = fmax(kind->amount, nodes * total_of_set(ask->set, resource));
	if (ask->exclusive)
		kind->size = fmax(kind->size, nodes);
	if (ask->required_count > 0)
		kind->size /= nodes;
}

static PartitionWork *
work_in(Census *census, const Partition *partition)
{
	PartitionWork **own = &census->partitions[partition->number];

	if (*own == NULL)
	{
		*own = palloc0(sizeof(PartitionWork));
		(*own)->partition = partition;
		(*own)->thinnest = INFINITY;
	}
	return *own;
}

/* Of several partitions, a job counts in the first that it can start in. */
static const JobKind *
kind_of(Census *census, NodeJob *job)
{
	const int32 *shared = job->stored->shared;
	const int64 key[] = {shared[SHARED_REQUEST], shared[SHARED_DETAILS], shared[SHARED_SHARE],
						 job->time_limit};
	JobKind *kind = name_payload(
		&census->kinds, name_table_enter(&census->kinds, (Span){(const char *) key, sizeof(key)}));

	if (kind->is_known)
		return kind;

	Resources request = node_job_request(job);

	kind->is_known = true;
	choices_make(census->site, job, TO_RERUN);
	for (int i = 0; i < job->choice_count && kind->own == NULL; i++)
		if (job->choices[i].barrier == REASON_NONE)
		{
			kind->own = work_in(census, job->choices[i].partition);
			measure_kind(census->site, &job->choices[i], &request, kind);
		}
	choices_free(job);
	return kind;
}

static double
length_of(const Census *census)
{
	return (double) census->period.end - (double) census->period.start;
}

static void
add_step(const Census *census, Curve *curve, int64 time, double height)
{
	double at =
		seconds_in_window(census->period, census->period.start, time) / length_of(census) * BUCKETS;
	int bucket = (int) at;

	curve->part[bucket] += height * (bucket + 1 - at);
	curve->rise[bucket + 1] += height;
}

static void
add_run(const Census *census, Curve *curve, int64 start, int64 runtime, double height)
{
	add_step(census, curve, start, height);
	add_step(census, curve, start + runtime, -height);
}

static void
add_job(const Census *census, const JobKind *kind, const NodeJob *job)
{
	PartitionWork *own = kind->own;
	int64 runtime = job->job.runtime;
	int64 started = site_second_before(census->site, job->stored->started);
	double at_once = seconds_in_window(census->period, job->not_before, job->not_before + runtime);

	own->amount += kind->amount * at_once;
	own->work += kind->size * at_once;
	own->really_done += kind->size * seconds_in_window(census->period, started, started + runtime);
	if (kind->size > 0)
	{
		own->thinnest = fmin(own->thinnest, kind->amount / kind->size);
		own->densest = fmax(own->densest, kind->amount / kind->size);
	}
	add_run(census, &own->curves[AT_ONCE], job->not_before, runtime, kind->size);
	for (int core = 0; core < CORE_RESOURCES; core++)
		if (kind->parts[core] > 0)
			add_run(census, &own->curves[core], started, runtime, kind->parts[core]);
}

/* Whether the partition could have held the jobs as they really ran. */
static bool
holds_the_past(const PartitionWork *own)
{
	for (const Curve *curve = own->curves; curve < own->curves + CORE_RESOURCES; curve++)
	{
		double level = 0;

		for (int bucket = 0; bucket < BUCKETS; bucket++)
		{
			level += curve->rise[bucket];
			if (level + curve->part[bucket] > 1 + 1e-6)
				return false;
		}
	}
	return true;
}

/* The work that is left at the end, if it flows like water into so large a part of the partition. */
static double
backlog_of(const Census *census, const PartitionWork *own, double part)
{
	const Curve *curve = &own->curves[AT_ONCE];
	double level = 0, backlog = 0;

	for (int bucket = 0; bucket < BUCKETS; bucket++)
	{
		level += curve->rise[bucket];
		backlog = fmax(backlog + level + curve->part[bucket] - part, 0);
	}
	return backlog < 1e-9 ? 0 : backlog * length_of(census) / BUCKETS;
}

/* The partitions with jobs that have some of its nodes, itself among them. */
static int
count_sharers(const Census *census, const PartitionWork *own)
{
	const Cluster *cluster = census->site->cluster;
	int count = 0;

	for (int i = 0; i < cluster->partition_count; i++)
	{
		bool shares = false;

		CHECK_FOR_INTERRUPTS();
		for (int word = 0; census->partitions[i] && word < node_bits_words(cluster->count); word++)
			shares |= (cluster->partitions[i].members[word] & own->partition->members[word]) != 0;
		count += shares;
	}
	return count;
}

/* Under other weights, what is left undone may be the jobs with most of the resource for their size. */
static void
add_totals(const Census *census, const PartitionWork *own, bool has_starts, Submitted *submitted)
{
	const Site *site = census->site;
	double likely = own->work - backlog_of(census, own, 1), least = 0;
	bool has_rules = site->limits || site->set->is_linked || site->cluster->calendar ||
					 site->settings.licences.count > 0 || site->has_tenants;

	if (own->work <= 0)
		return;
	if (has_starts && holds_the_past(own))
	{
		likely = fmin(fmax(likely, own->really_done), own->work);
		least = fmin(own->really_done, own->work) * LIKE_THE_PAST;
	}
	if (!has_rules)
		least = fmax(
			least, own->work - backlog_of(census, own, LEAST_PACKING / count_sharers(census, own)));
	submitted->likely_total += own->amount * likely / own->work;
	submitted->least_total +=
		fmax(own->amount - (own->work - least) * own->densest, least * own->thinnest);
}

Submitted
submitted_work(Site *site, Window period, bool has_starts)
{
	const ScheduleJobs *set = site->set->stored;
	Census census = {site, period, new_array(PartitionWork *, site->cluster->partition_count)};
	Submitted submitted = {new_array(double, site->tree->count + 1) + 1};

	name_table_init(&census.kinds, sizeof(JobKind));
	if (site->cluster->calendar)
		calendar_move(site->cluster->calendar, site->origin);
	for (int i = 0; i < set->count && period.start < period.end; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!job_has_finished(&set->jobs[i]))
			continue;

		NodeJob job = job_to_rerun(site, &set->jobs[i], i);

		if (job.job.submitted >= period.end)
			break;

		const JobKind *kind = kind_of(&census, &job);

		if (kind->own == NULL)
		{
			unstarted_add(&submitted.unstarted, &job);
			continue;
		}
		add_job(&census, kind, &job);
		submitted.most[site_share(site, job.stored)->place] +=
			kind->amount * fmin(seconds_in_window(period, job.not_before, NEVER), job.job.runtime);
	}
	for (int i = 0; i < site->cluster->partition_count; i++)
		if (census.partitions[i])
			add_totals(&census, census.partitions[i], has_starts, &submitted);
	return submitted;
}
