#include "cli/input/slurm.h"

#include "cli/input/child.h"

#define MAX_WORDS 16

extern char **environ;

/* The SLURM_TIME_FORMAT of the program that starts next. */
static const char *time_format;

/* The beginnings of variables that choose a command's fields, rows or cluster. */
static const char *const meddlers[] = {"SACCT_",  "SACCTMGR_", "SCONTROL_",		 "SINFO_",
									   "SQUEUE_", "SSHARE_",   "SLURM_CLUSTERS="};

static bool
meddles(const char *entry)
{
	for (size_t i = 0; i < lengthof(meddlers); i++)
		if (strncmp(entry, meddlers[i], strlen(meddlers[i])) == 0)
			return true;
	return false;
}

/* Times are printed as epochs and read as UTC; task lists are whole; hidden partitions are shown. */
static void
set_environment(void)
{
	char **kept = environ;

	for (char **entry = environ; *entry; entry++)
		if (!meddles(*entry))
			*kept++ = *entry;
	*kept = NULL;
	setenv("SLURM_TIME_FORMAT", time_format, true);
	setenv("TZ", "UTC0", true);
	setenv("SLURM_BITSTR_LEN", "0", true);
	setenv("SCONTROL_ALL", "1", true);
}

Input *
slurm_open(const char *line, Seal *seal)
{
	const char *words[MAX_WORDS + 1] = {0};
	char *rest = pg_strdup(line);

	for (int count = 0; rest && count < MAX_WORDS; count++)
		words[count] = strsep(&rest, " ");

	time_format = "%s";
	if (seal && seal->place == SEAL_TIMES)
		time_format = psprintf("%%s%s", seal->word);

	FILE *output = child_start(words, set_environment);

	if (output == NULL)
	{
		pg_log_error("cannot run %s: %m", words[0]);
		pg_log_error_hint(
			"Slurm's commands must be on the PATH. Away from the cluster, read a snapshot with --site.");
		exit(EXIT_TROUBLE);
	}

	Input *input = input_of_stream(output, words[0]);

	input->of_child = true;
	input->seal = seal;
	return input;
}

const char *
slurm_ask(const char *const *arguments)
{
	time_format = "%s";

	FILE *output = child_start(arguments, set_environment);

	if (output == NULL)
		return NULL;

	const char *answer = input_take_all(input_of_stream(output, arguments[0])).data;

	return child_wait() == NULL ? answer : NULL;
}

const char *
slurm_setting(const char *config, const char *name)
{
	for (const char *line = config; *line; line += strcspn(line, "\n"), line += *line == '\n')
	{
		if (strncmp(line, name, strlen(name)) != 0)
			continue;

		const char *value = line + strlen(name);

		value += strspn(value, " ");
		if (*value != '=')
			continue;
		value += 1 + strspn(value + 1, " ");
		return pnstrdup(value, strcspn(value, "\r\n"));
	}
	return NULL;
}

/* sacctmgr prints some of slurm.conf first. */
const char *
slurm_database_config(void)
{
	static const char *config;

	if (config)
		return config;
	config = slurm_ask((const char *[]){"sacctmgr", "show", "config", NULL});
	config = config ? strstr(config, "SlurmDBD configuration") : NULL;
	if (config == NULL)
		config = "";
	return config;
}
