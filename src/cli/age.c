/* How old the jobs are: a report on an export that has stopped looks well otherwise. */
#include <sys/stat.h>

#include "inputs.h"
#include "output.h"
#include "print.h"
#include "scan.h"

static const char *
epoch_text(int64 moment)
{
	return moment > 0 ? psprintf(INT64_FORMAT, moment) : NULL;
}

static int64
time_of_files(void)
{
	int64 newest = 0;
	struct stat status;

	for (const SimpleStringListCell *file = job_files.head; file; file = file->next)
		if (stat(file->val, &status) == 0 && S_ISREG(status.st_mode))
			newest = Max(newest, status.st_mtime);
	return newest;
}

static bool
bind_time_of_jobs(void)
{
	Scan scan = {psprintf("%s j", jobs.whole)};

	scan_add(
		&scan, "latest", "timestamptz",
		"max(greatest(submitted, started + coalesce(elapsed, '0'), CASE WHEN ended <= $now THEN ended END))",
		"max(part)");
	scan_run(&scan);
	return bind_query("data_time", "timestamptz",
					  "SELECT least($latest, $now) WHERE isfinite($latest)");
}

bool
bind_data_time(void)
{
	if (!site_gives_jobs() && bind_time_of_jobs())
		return true;
	bind_text("epoch", "bigint", epoch_text(site_gives_jobs() ? site_time() : time_of_files()));
	bind_query("data_time", "timestamptz", "SELECT to_timestamp($epoch)");
	return false;
}

void
print_data_age(const Metrics *metrics)
{
	const char *age = query_value(
		"SELECT greatest(round(extract(epoch FROM %s - $data_time)), 0) WHERE $data_time IS NOT NULL",
		bind_data_time() ? "$now" : "clock_timestamp()");

	if (age == NULL)
		return;
	fprintf(output_stream(),
			"# HELP fairshare_data_age_seconds Time since the latest that is known of the jobs.\n"
			"# TYPE fairshare_data_age_seconds gauge\nfairshare_data_age_seconds");
	print_form_labels(metrics);
	fprintf(output_stream(), " %s\n", age);
}
