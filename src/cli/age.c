/* How old the jobs are, as a metric: a report on an export that has stopped looks well otherwise. */
#include <sys/stat.h>
#include <time.h>

#include "inputs.h"
#include "output.h"
#include "print.h"
#include "scan.h"

static const char *
seconds_since(int64 moment)
{
	return psprintf(INT64_FORMAT, Max(time(NULL) - moment, 0));
}

static const char *
age_of_files(void)
{
	int64 newest = 0;
	struct stat status;

	for (const SimpleStringListCell *file = job_files.head; file; file = file->next)
		if (stat(file->val, &status) == 0 && S_ISREG(status.st_mode))
			newest = Max(newest, status.st_mtime);
	return newest > 0 ? seconds_since(newest) : NULL;
}

static const char *
age_of_jobs(void)
{
	Scan scan = {psprintf("%s j", jobs.whole)};

	scan_add(
		&scan, "latest", "timestamptz",
		"max(greatest(submitted, started + coalesce(elapsed, '0'), CASE WHEN ended <= $now THEN ended END))",
		"max(part)");
	scan_run(&scan);
	return query_value(
		"SELECT greatest(round(extract(epoch FROM $now - $latest)), 0) WHERE isfinite($latest)");
}

void
print_data_age(void)
{
	const char *age = site_gives_jobs() ? seconds_since(site_time()) : age_of_jobs();

	if (age == NULL)
		age = age_of_files();
	if (age)
		fprintf(
			output_stream(),
			"# HELP fairshare_data_age_seconds Time since the latest that is known of the jobs.\n"
			"# TYPE fairshare_data_age_seconds gauge\nfairshare_data_age_seconds{command=\"%s\"} %s\n",
			command->name, age);
}
