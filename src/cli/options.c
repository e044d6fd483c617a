/* Reading the command line. */
#include "cli/options.h"

#include <getopt.h>

/* What getopt_long returns, beside a letter. An option of the table is FIRST_OPTION plus its id. */
enum
{
	NOT_AN_OPTION = 1,
	VERSION = 256,
	FIRST_OPTION
};

const char *program_path;
const Command *command;
const char *snapshot_path;
const char *why_subject;
NodeChange *node_changes;
int node_change_count;

static const char *values[OPTIONS];
static SimpleStringList repeated[OPTIONS]; /* of those that are LISTED */

bool
option_given(OptionId id)
{
	return values[id] != NULL;
}

const char *
option(OptionId id)
{
	return values[id];
}

const SimpleStringListCell *
option_values(OptionId id)
{
	return repeated[id].head;
}

bool
site_is_given(void)
{
	return option_given(OPTION_SLURM) || option_given(OPTION_SITE) || command->id == SNAPSHOT;
}

/* For load, the table is where they go. */
bool
site_gives_jobs(void)
{
	return site_is_given() && !option_given(OPTION_JOBS) &&
		   (command->id == LOAD || !option_given(OPTION_JOBS_TABLE));
}

static const Command *
command_named(const char *name)
{
	for (const Command *each = commands; each->name; each++)
		if (strcmp(each->name, name) == 0)
			return each;
	return NULL;
}

/* A hyphen in a name may be an underscore too. */
static struct option *
long_options(void)
{
	struct option *list = pg_malloc0((2 * OPTIONS + 3) * sizeof(struct option)), *next = list;

	*next++ = (struct option){"help", no_argument, NULL, 'h'};
	*next++ = (struct option){"version", no_argument, NULL, VERSION};
	for (int id = 0; id < OPTIONS; id++)
	{
		int argument = options[id].value == NO_VALUE ? no_argument : required_argument;

		*next++ = (struct option){options[id].name, argument, NULL, FIRST_OPTION + id};
		if (strchr(options[id].name, '-'))
		{
			char *other = pg_strdup(options[id].name);

			*strchr(other, '-') = '_';
			*next++ = (struct option){other, argument, NULL, FIRST_OPTION + id};
		}
	}
	return list;
}

/* As "report, history and check". */
static const char *
command_names(int wanted)
{
	StringInfoData names;

	initStringInfo(&names);
	for (const Command *each = commands; each->name; each++)
	{
		if (!(wanted & each->id))
			continue;
		wanted &= ~(int) each->id;
		if (names.len > 0)
			appendStringInfoString(&names, wanted ? ", " : " and ");
		appendStringInfoString(&names, each->name);
	}
	return names.data;
}

static void
check_taken(OptionId id)
{
	if (!(options[id].commands & command->id))
		pg_fatal("--%s is not for %s, but for %s", options[id].name, command->name,
				 command_names(options[id].commands));
}

/* Two lists of --capacity add up, but a plain number is a setting, and is no part of a list. */
static Repeat
repeat_of(OptionId id, const char *value)
{
	if (id != OPTION_CAPACITY)
		return options[id].repeat;

	bool was_list = strchr(values[id], '=') != NULL;
	bool is_list = strchr(value, '=') != NULL;

	if (was_list != is_list)
		return REFUSED;
	return is_list ? JOINED : REPLACED;
}

/* The value of an option that is given again. */
static const char *
repeated_value(OptionId id, const char *value)
{
	const char *name = options[id].name;
	Repeat repeat = repeat_of(id, value);

	if (repeat == JOINED)
		return psprintf("%s,%s", values[id], value);
	if (repeat == REFUSED)
		pg_fatal("--%s is given as \"%s\" and as \"%s\", but takes only one", name, values[id],
				 value);

	/* The values are not shown, since a connection string may have a password. */
	if (repeat == REPLACED)
		pg_log_warning("--%s is given more than once, and the last one holds", name);
	return value;
}

/* One role has one column, and one QOS one factor. */
static void
check_new_key(OptionId id, const char *value)
{
	int length = (int) strcspn(value, "=");

	for (const SimpleStringListCell *cell = repeated[id].head; cell; cell = cell->next)
		if (pg_strncasecmp(cell->val, value, length + 1) == 0 && strcmp(cell->val, value) != 0)
			pg_fatal("--%s is given as \"%s\" and as \"%s\", but takes only one for %.*s",
					 options[id].name, cell->val, value, length, value);
}

static void
set_option(OptionId id, const char *value)
{
	if (command)
		check_taken(id);
	if (options[id].value == NO_VALUE)
		value = "on";
	if (*value == '\0')
		usage_error("--%s needs a value", options[id].name);
	if (id == OPTION_COLUMN || id == OPTION_QOS_FACTOR)
		check_new_key(id, value);
	if (changes_nodes(id))
	{
		node_changes = pg_realloc(node_changes, (node_change_count + 1) * sizeof(NodeChange));
		node_changes[node_change_count++] = (NodeChange){id, value};
	}
	if (options[id].repeat == LISTED)
		simple_string_list_append(&repeated[id], value);
	if (option_given(id) && strcmp(values[id], value) != 0)
		value = repeated_value(id, value);
	values[id] = value;

	/* That is standard output, as without the option. */
	if (id == OPTION_OUTPUT && strcmp(value, "-") == 0)
		values[id] = NULL;
}

/* The command, a snapshot's folder, why's job, or one more file: after those of --jobs, or anywhere for load. */
static void
take_argument(const char *argument, bool after_jobs)
{
	if (command == NULL && (command_named(argument) || !after_jobs))
	{
		command = command_named(argument);
		if (command == NULL)
			usage_error("unknown command \"%s\"", argument);
	}
	else if (after_jobs || command->id == LOAD)
	{
		values[OPTION_JOBS] = argument;
		simple_string_list_append(&repeated[OPTION_JOBS], argument);
	}
	else if (command->id == SNAPSHOT && snapshot_path == NULL)
		snapshot_path = argument;
	else if (command->id == WHY && why_subject == NULL)
		why_subject = argument;
	else
		usage_error("unexpected argument \"%s\"", argument);
}

/* The command may come after --help. */
static void
show_help(int argc, char **argv)
{
	for (int i = optind; command == NULL && i < argc; i++)
		command = command_named(argv[i]);
	print_help(command);
	finish(0);
}

/* A name that is cut short would stop working once another option begins alike. */
static bool
is_spelt_out(const char *typed, const char *name)
{
	return strcspn(typed + 2, "=") == strlen(name);
}

void
options_read(int argc, char **argv)
{
	const struct option *known = long_options();
	bool after_jobs = false;

	program_path = argv[0];
	opterr = 0;
	for (;;)
	{
		const char *typed = argv[optind];
		int index = -1;

		/* With the -, it returns the other arguments in their places. */
		int found = getopt_long(argc, argv, "-:hd:", known, &index);

		if (found == -1)
			break;
		if (found == '?' && optopt >= FIRST_OPTION)
			usage_error("--%s takes no value", options[optopt - FIRST_OPTION].name);
		else if (found == '?' || (index >= 0 && !is_spelt_out(typed, known[index].name)))
			usage_error("unknown option %.*s", (int) strcspn(typed, "="), typed);
		else if (found == ':')
			usage_error("%s needs a value", typed);
		else if (found == 'h' ||
				 (found == NOT_AN_OPTION && !command && strcmp(optarg, "help") == 0))
			show_help(argc, argv);
		else if (found == VERSION)
		{
			printf("fairshare %s\n", FAIRSHARE_VERSION);
			finish(0);
		}
		else if (found == NOT_AN_OPTION)
			take_argument(optarg, after_jobs);
		else
			set_option(found == 'd' ? OPTION_DBNAME : found - FIRST_OPTION, optarg);
		if (found != NOT_AN_OPTION)
			after_jobs = found == FIRST_OPTION + OPTION_JOBS;
	}

	/* What follows -- */
	while (optind < argc)
		take_argument(argv[optind++], after_jobs);
	if (command == NULL)
		usage_error("a command is needed");

	/* Some may have come before the command. */
	for (OptionId id = 0; id < OPTIONS; id++)
		if (option_given(id))
			check_taken(id);
	if (option_given(OPTION_SPLIT) && !option_given(OPTION_FORMAT))
		values[OPTION_FORMAT] = "html";
	options_check();
}
