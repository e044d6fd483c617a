#include "sim/nodes/rerun.h"

#include "common/progress.h"
#include "sim/nodes/schedulers.h"

#define NARROWING_ROUNDS 12

/* If the set does not say what held a job back, that lasts as long as it did. */
NodeJob
job_to_rerun(const Site *site, const StoredJob *stored, int number)
{
	NodeJob job = node_job_new(site, stored, number, site_second_before(site, stored->submitted));
	const OwnDetails *own = &stored->own;
	TimestampTz release = own->not_before;

	if (job.details->after.count == 0 && own->eligible <= stored->started)
		release = Max(release, own->eligible);
	job.job.runtime = stored_runtime(stored);
	if (release > stored->submitted)
		job.not_before = site_second_before(site, release);
	if (!site->settings.priority.accrue_always)
		job.accruing = job.not_before;
	return job;
}

static int64
whole_part(int64 amount, double part)
{
	return Min(amount, (int64) fmax(floor((double) amount * part / MILLI + 1e-9), 1) * MILLI);
}

Resources
resources_part(const Resources *whole, double part)
{
	Resources less = {.version = whole->version, .labels = whole->labels};
	int64 nodes = resources_get(whole, "node");

	if ((double) nodes * part >= MILLI && nodes > MILLI)
		part = (double) whole_part(nodes, part) / (double) nodes;
	less.core[RESOURCE_CPU] = whole_part(whole->core[RESOURCE_CPU], part);
	less.core[RESOURCE_MEMORY] = (int64) ((double) whole->core[RESOURCE_MEMORY] * part);
	less.core[RESOURCE_SCRATCH] = (int64) ((double) whole->core[RESOURCE_SCRATCH] * part);
	less.cpu_max = whole_part(whole->cpu_max, part);
	for (int i = 0; i < whole->named.count; i++)
		*vector_push(less.named) = (NamedAmount){whole->named.items[i].name,
												 whole_part(whole->named.items[i].amount, part)};
	less.core[RESOURCE_GPU] =
		resources_typed_gpus(&less) + whole_part(resources_untyped_gpus(whole), part);
	return less;
}

static bool
could_start(Site *site, NodeJob *job)
{
	choices_make(site, job, TO_RERUN);

	bool could = !job_is_hopeless(job);

	choices_free(job);
	return could;
}

/* The largest part of its request that fits is found by halving. */
static void
narrow(Site *site, NodeJob *job)
{
	if (could_start(site, job))
		return;

	Resources whole = node_job_request(job);
	const void *best = job->request;
	double fits = 0, fails = 1;

	for (int round = 0; round < NARROWING_ROUNDS; round++)
	{
		double part = (fits + fails) / 2;
		Resources less = resources_part(&whole, part);

		job->request = resources_pack(&less, &resource_request_type);
		if (could_start(site, job))
		{
			best = job->request;
			fits = part;
		}
		else
			fails = part;
	}
	job->request = best;
}

static int64
slack_for(Rerun rerun)
{
	double runtime = 0, wait = 0;

	for (const NodeJob *job = rerun.jobs; job < rerun.jobs + rerun.count; job++)
	{
		runtime += job->job.runtime;
		wait += fmax(seconds_between(job->stored->submitted, job->stored->started), 0);
	}
	return (int64) (fmin(runtime, wait) / rerun.count / RUNTIME_TO_SLACK);
}

Rerun
rerun_roughly(Site *site, int64 until, const bool *may_narrow)
{
	const ScheduleJobs *set = site->set->stored;
	Rerun rerun = {0};

	for (int i = 0; i < set->count; i++)
		rerun.count += job_has_finished(&set->jobs[i]);
	rerun.jobs = new_array(NodeJob, rerun.count);
	for (int i = 0, number = 0; i < set->count; i++)
		if (job_has_finished(&set->jobs[i]))
		{
			rerun.jobs[number] = job_to_rerun(site, &set->jobs[i], number);
			number++;
		}
	if (rerun.count == 0)
		return rerun;

	Run *run = run_new(site, &scheduler_of(site)->reactions, rerun.jobs[0].job.submitted, TO_RERUN);

	run->slack = may_narrow ? slack_for(rerun) : 0;
	for (int i = 0; i < rerun.count && rerun.jobs[i].job.submitted < until; i++)
	{
		progress_at(i, rerun.count);
		if (may_narrow && may_narrow[i])
			narrow(site, &rerun.jobs[i]);
		engine_submit(&run->engine, &rerun.jobs[i].job);
	}
	engine_run(&run->engine, until);
	site_warn(site);
	return rerun;
}

Rerun
rerun_jobs(Site *site, int64 until)
{
	return rerun_roughly(site, until, NULL);
}
