/* --help, from the tables of subcommands and options. */
#include "cli/options.h"

#define HELP_COLUMN 26

/* An option of which some commands take only a part of the values. */
typedef struct NarrowOption
{
	OptionId id;
	int commands;
	const char *argument;
	const char *help;
} NarrowOption;

static const NarrowOption narrow_options[] = {
	{OPTION_BY, REPLAY, "partition", "one result for each"},
	{OPTION_BY, WAITS, "partition|qos|size", "one result for each, the last in powers of two"},
	{OPTION_RESOURCE, WAITS, "NAME", "what --by size counts: cpu (the default), gpu or any other"},
	{OPTION_RESOURCE, TUNE, "NAME", "cpu (the default), gpu, gpu:a100, memory or any other"},
	{OPTION_RESOURCE, INVOICE, "LIST", "charge only for these (default: all that have a price)"},
	{OPTION_DEPTH, INVOICE, "NUMBER", "charge the shares at this depth (default: the accounts)"},
	{OPTION_FORMAT, FIT | TUNE, "FORMAT", "text, csv, json or prometheus (default: text)"},
};

static const NarrowOption *
option_narrowed(OptionId id, const Command *chosen)
{
	for (size_t i = 0; chosen && i < lengthof(narrow_options); i++)
		if (narrow_options[i].id == id && (narrow_options[i].commands & chosen->id))
			return &narrow_options[i];
	return NULL;
}

static void
print_option(OptionId id, const Command *chosen)
{
	const Option *entry = &options[id];
	const NarrowOption *narrow = option_narrowed(id, chosen);
	const char *argument = narrow ? narrow->argument : entry->argument;
	int width = printf("  %s--%s %s", id == OPTION_DBNAME ? "-d, " : "", entry->name,
					   argument ? argument : "");

	for (const char *line = narrow ? narrow->help : entry->help; *line; width = 0)
	{
		int length = (int) strcspn(line, "\n");

		printf("%*s%.*s\n", Max(HELP_COLUMN - width, 1), "", length, line);
		line += line[length] ? length + 1 : length;
	}
}

static void
print_options(const Command *chosen)
{
	const char *heading = NULL;

	for (OptionId id = 0; id < OPTIONS; id++)
	{
		if (options[id].heading)
			heading = options[id].heading;
		if (chosen && !(options[id].commands & chosen->id))
			continue;
		if (heading)
			printf("\n%s:\n", heading);
		heading = NULL;
		print_option(id, chosen);
	}
}

void
print_help(const Command *chosen)
{
	if (chosen)
		printf("Usage: fairshare %s %s\n\n%s\n", chosen->name, chosen->arguments,
			   chosen->description);
	else
	{
		printf(
			"Share reports for a computing cluster, from Slurm, files or PostgreSQL tables.\n\nUsage:\n");
		for (const Command *each = commands; each->name; each++)
			printf("  fairshare %-8s %-19s  %s\n", each->name, each->arguments, each->summary);
		printf("  fairshare [COMMAND] --help\n  fairshare --version\n");
	}
	print_options(chosen);
	printf("\nAny failure exits 2, with the cause on standard error.\n\nExamples:\n");
	for (const Command *each = commands; each->name; each++)
		if (chosen == NULL || chosen == each)
			printf("%s", each->examples);
}
