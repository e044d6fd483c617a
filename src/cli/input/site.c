#include "cli/input/site.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "cli/options.h"
#include "cli/input/privacy.h"
#include "cli/input/slurm.h"

/* The last second of the year 9999. */
#define LATEST_EPOCH INT64CONST(253402300799)

/* Free text comes last, where no delimiter in it can leave another field in doubt. */
#define SACCT_FIELDS                                                                                       \
	"JobID,JobIDRaw,User,Account,Partition,QOS,State,Submit,Eligible,Start,End,Elapsed,Timelimit,"         \
	"ReqCPUS,AllocCPUS,NNodes,ReqMem,ReqTRES,AllocTRES,NodeList,ExitCode,Priority,Reason,Flags,Suspended," \
	"Reservation,ReservationId,"
#define FREE_TEXT "Constraints,JobName"
#define STEP_FIELDS                                                                                \
	"TotalCPU,UserCPU,SystemCPU,CPUTimeRAW,ElapsedRaw,NTasks,MaxRSS,AveRSS,TRESUsageInTot,TRESUsageInMax,TRESUsageInAve,"

#define QOS_FIELDS                                                                                       \
	"Name,ID,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags,UsageThreshold,UsageFactor," \
	"LimitFactor,GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpJobsAccrue,GrpSubmit,GrpWall,MaxTRES,"    \
	"MaxTRESPerNode,MaxTRESMins,MaxWall,MaxTRESPU,MaxJobsPU,MaxJobsAccruePU,MaxSubmitPU,MaxTRESPA,"      \
	"MaxTRESRunMinsPA,MaxTRESRunMinsPU,MaxJobsPA,MaxJobsAccruePA,MaxSubmitPA,MinPrioThreshold,MinTRES"

#define EVENT_FIELDS                                                                               \
	"Cluster,Event,NodeName,ClusterNodes,Start,End,Duration,State,StateRaw,TRES,User,Reason"
#define RESERVATION_FIELDS "Cluster,ID,Name,Start,End,TRES,Nodename,Flags,Associations,UnusedWall"

/* A snapshot that was made by hand may have sacctmgr's default listing of reservations, and the full one here. */
#define FULL_RESERVATIONS "reservations-all.psv"

#define ASSOC_FIELDS                                                                               \
	"Cluster,ID,ParentID,ParentName,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,"        \
	"GrpSubmit,GrpTRESMins,GrpTRESRunMins,GrpWall,MaxJobs,MaxTRES,MaxTRESMins,MaxTRESPerNode,"     \
	"MaxSubmit,MaxWall,QOS,DefaultQOS"

static const struct
{
	const char *name;
	const char *command; /* NULL for what we tell ourselves */
} files[SITE_FILES] = {
	[SITE_TIME] = {"time.txt"},
	[SITE_CONFIG] = {"scontrol-config.txt", "scontrol show config"},
	[SITE_NODES] = {"scontrol-nodes.txt", "scontrol -o show nodes"},
	[SITE_PARTITIONS] = {"scontrol-partitions.txt", "scontrol -o show partitions"},
	[SITE_JOBS] = {"scontrol-jobs-detail.txt", "scontrol --local -o -d show jobs"},
	[SITE_PRESENT_RESERVATIONS] = {"scontrol-reservations.txt", "scontrol -o show reservations"},
	[SITE_LICENCES] = {"scontrol-licenses.txt", "scontrol -o show licenses"},
	[SITE_ASSOC] = {"assoc.psv", "sacctmgr -P show assoc format=" ASSOC_FIELDS},
	[SITE_QOS] = {"qos.psv", "sacctmgr -P show qos format=" QOS_FIELDS},
	[SITE_SSHARE] = {"sshare.psv", "sshare -a -l -m -P"},
	[SITE_SACCT] = {"sacct.psv", "sacct -aXDP --local --noconvert -o " SACCT_FIELDS FREE_TEXT},
	[SITE_STEPS] = {"sacct-steps.psv",
					"sacct -aDP --local --noconvert -o " SACCT_FIELDS STEP_FIELDS FREE_TEXT},
	[SITE_EVENTS] = {"events.psv", "sacctmgr -P show event format=" EVENT_FIELDS},
	[SITE_RESERVATIONS] = {"reservations.psv",
						   "sacctmgr -P show reservation format=" RESERVATION_FIELDS},
	[SITE_WINDOW] = {"window.txt"},
	[SITE_HIDDEN] = {"hidden.txt"},
};

/* What sacct and sacctmgr are to be asked for. */
static Window asked;
static Window asked_steps;
static Window covered; /* the part of `asked` which is neither purged nor still to come */

const char *
site_file_name(SiteFile file)
{
	return files[file].name;
}

/* All files come from one folder, even if a new snapshot takes its place meanwhile. */
static int
snapshot_folder(void)
{
	static int folder = -1;

	if (folder < 0)
		folder = open(option(OPTION_SITE), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder < 0)
		pg_fatal("cannot read the snapshot \"%s\": %m", option(OPTION_SITE));
	return folder;
}

static bool
is_saved(const char *name)
{
	return faccessat(snapshot_folder(), name, F_OK, 0) == 0 || errno != ENOENT;
}

static const char *
saved_name(SiteFile file)
{
	return file == SITE_RESERVATIONS && is_saved(FULL_RESERVATIONS) ? FULL_RESERVATIONS
																	: files[file].name;
}

static char *
saved_path(SiteFile file)
{
	return path_in_folder(option(OPTION_SITE), saved_name(file));
}

static Input *
open_saved(SiteFile file)
{
	const char *path = saved_path(file);
	int descriptor = openat(snapshot_folder(), saved_name(file), O_RDONLY);

	return input_of_stream(descriptor < 0 ? NULL : fdopen(descriptor, "r"), path);
}

bool
site_has(SiteFile file)
{
	if (option_given(OPTION_SITE))
		return is_saved(saved_name(file));
	return (file != SITE_EVENTS && file != SITE_RESERVATIONS) || !privacy_warn(file);
}

/* sacct runs in UTC. It would take the time 0 for none, and begin at last midnight. */
static char *
sacct_time(int64 epoch)
{
	time_t time = Min(Max(epoch, 1), LATEST_EPOCH);
	char text[sizeof("9999-12-31T23:59:59")];
	struct tm parts;

	if (strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%S", gmtime_r(&time, &parts)) == 0)
		pg_fatal("the period is out of range");
	return pg_strdup(text);
}

static const char *
command_line(SiteFile file)
{
	const char *line = files[file].command;
	bool is_of_period = file == SITE_EVENTS || file == SITE_RESERVATIONS;

	/* One database may serve several clusters, and only sacctmgr would list them all. */
	const char *cluster = NULL;

	if (file == SITE_ASSOC || is_of_period)
		cluster = slurm_setting(site_text(SITE_CONFIG), "ClusterName");
	if (cluster)
		line = psprintf("%s cluster=%.*s", line, (int) strcspn(cluster, " "), cluster);
	if (is_of_period)
		line = psprintf("%s start=%s end=%s", line, sacct_time(asked.from), sacct_time(asked.to));
	return line;
}

static Input *
ask_sacct(SiteFile file)
{
	Seal *seal = seal_new(SEAL_DELIMITERS);
	Window window = file == SITE_STEPS ? asked_steps : asked;

	return slurm_open(psprintf("%s --delimiter=|%s -S %s -E %s", files[file].command, seal->word,
							   sacct_time(window.from), sacct_time(window.to)),
					  seal);
}

static char *
own_text(SiteFile file)
{
	if (file == SITE_TIME)
		return psprintf(INT64_FORMAT "\n", site_time());
	if (file == SITE_WINDOW)
		return psprintf(INT64_FORMAT " " INT64_FORMAT "\n", covered.from, covered.to);
	return privacy_hidden_files();
}

static Input *
open_file(SiteFile file)
{
	if (option_given(OPTION_SITE))
		return open_saved(file);
	if (file == SITE_SACCT || file == SITE_STEPS)
		return ask_sacct(file);
	if (files[file].command)
		return slurm_open(command_line(file), file == SITE_JOBS ? seal_new(SEAL_TIMES) : NULL);

	return input_of_text(own_text(file), files[file].name);
}

Input *
site_open(SiteFile file)
{
	privacy_warn(file);
	return open_file(file);
}

/* Where usage is private, sshare prints the user's own rows without the accounts above them. */
Input *
site_open_tree(void)
{
	bool is_whole = site_has(SITE_SSHARE) && !privacy_warn(SITE_SSHARE);

	return is_whole || !site_has(SITE_ASSOC) ? open_file(SITE_SSHARE) : site_open(SITE_ASSOC);
}

const char *
site_text(SiteFile file)
{
	static const char *texts[SITE_FILES];

	if (texts[file] == NULL)
		texts[file] = input_take_all(site_open(file)).data;
	return texts[file];
}

static int64
saved_time(void)
{
	const char *text = site_text(SITE_TIME);
	char *rest;
	int64 epoch = strtoll(text, &rest, 10);

	if (rest == text || epoch < 0 || epoch > LATEST_EPOCH || rest[strspn(rest, " \t\r\n")] != '\0')
		pg_fatal("%s: it should hold one time in seconds since 1970, as date +%%s prints them",
				 saved_path(SITE_TIME));
	return epoch;
}

int64
site_time(void)
{
	static int64 now;

	if (now == 0)
		now = option_given(OPTION_SITE) ? saved_time() : time(NULL);
	return now;
}

/* slurmdbd may have purged the jobs that ended before this; 0 if it keeps all. */
static int64
kept_since(void)
{
	if (option_given(OPTION_SITE))
		return 0;

	/* It is NONE, or such as "12 months". */
	const char *age = slurm_setting(slurm_database_config(), "PurgeJobAfter");
	time_t now = site_time();
	struct tm parts;

	if (age == NULL || gmtime_r(&now, &parts) == NULL)
		return 0;

	int count = (int) Min(strtoul(age + strcspn(age, "0123456789"), NULL, 10), PG_UINT16_MAX);

	if (count == 0)
		return 0;

	/* A purge comes at the start of an hour, a day or a month, and goes back from there. */
	parts.tm_min = parts.tm_sec = 0;
	if (strstr(age, "hour"))
		parts.tm_hour -= count;
	else if (strstr(age, "day"))
	{
		parts.tm_mday -= count;
		parts.tm_hour = 0;
	}
	else
	{
		parts.tm_mon -= count;
		parts.tm_mday = 1;
		parts.tm_hour = 0;
	}
	return Max(timegm(&parts), 0);
}

void
site_ask_for(Window window)
{
	asked = window;
	covered.to = Max(Min(asked.to, site_time()), 0);
	covered.from = Min(Max(asked.from, kept_since()), covered.to);
}

void
site_ask_for_steps(Window window)
{
	asked_steps = window;
}
