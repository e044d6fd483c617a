#include "sim/nodes/rerun.h"

#include "common/progress.h"
#include "sim/nodes/schedulers.h"

static bool
has_finished(const StoredJob *job)
{
	return job->started != NO_TIME && job->ended != NO_TIME;
}

/* If the set does not say what held a job back, that lasts as long as it did. */
static NodeJob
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

Rerun
rerun_jobs(Site *site, int64 until)
{
	const ScheduleJobs *set = site->set->stored;
	Rerun rerun = {0};

	for (int i = 0; i < set->count; i++)
		rerun.count += has_finished(&set->jobs[i]);
	rerun.jobs = new_array(NodeJob, rerun.count);
	for (int i = 0, number = 0; i < set->count; i++)
		if (has_finished(&set->jobs[i]))
		{
			rerun.jobs[number] = job_to_rerun(site, &set->jobs[i], number);
			number++;
		}
	if (rerun.count == 0)
		return rerun;

	Run *run = run_new(site, &scheduler_of(site)->reactions, rerun.jobs[0].job.submitted, TO_RERUN);

	for (int i = 0; i < rerun.count && rerun.jobs[i].job.submitted < until; i++)
	{
		progress_at(i, rerun.count);
		engine_submit(&run->engine, &rerun.jobs[i].job);
	}
	engine_run(&run->engine, until);
	site_warn(site);
	return rerun;
}
