#include "cli/input/seal.h"

#include <ctype.h>
#include <sys/random.h>
#include <unistd.h>

#define OPENING "JobId="
#define SUBMISSION "SubmitTime="

/* Slurm takes 1,024 bytes, and may print another id after them. */
#define LONGEST_NAME 1100

/* Far more than comes before the first time of the first job. */
#define LONGEST_UNSEALED (64 << 10)

Seal *
seal_new(SealPlace place)
{
	Seal *seal = pg_malloc0(sizeof(Seal));
	uint32 number;

	if (getentropy(&number, sizeof(number)) != 0)
		pg_fatal("cannot get a random number: %m");
	seal->place = place;
	seal->word = psprintf("~%08x", number);
	initStringInfo(&seal->waiting);
	return seal;
}

static char *
find(const char *from, const char *end, const char *word)
{
	return memmem(from, end - from, word, strlen(word));
}

static void
append_unsealed(const Seal *seal, const char *from, const char *end, StringInfo text)
{
	for (const char *at; (at = find(from, end, seal->word)) != NULL; from = at + strlen(seal->word))
		appendBinaryStringInfo(text, from, (int) (at - from));
	appendBinaryStringInfo(text, from, (int) (end - from));
}

/* A row has several delimiters before its free text, which comes last. */
static bool
begins_row(const Seal *seal, const char *line, const char *end)
{
	const char *first = find(line, end, seal->word);

	return first && find(first + 1, end, seal->word);
}

/* If a later line of its text has a bar, and so might pass for a row, the row becomes one line. */
static void
append_row(const Seal *seal, char *row, char *end, StringInfo text)
{
	char *second = row + strcspn(row, "\r\n");

	if (second < end && memchr(second, '|', end - second))
		for (char *at = second; at < end - 1; at++)
			if (*at == '\n' || *at == '\r')
				*at = ' ';
	append_unsealed(seal, row, end, text);
}

/* Returns what must wait, which is the last row. */
static char *
append_rows(const Seal *seal, char *row, char *end, bool ended, StringInfo text)
{
	for (char *line = row, *stop; (stop = memchr(line, '\n', end - line)) != NULL; line = stop + 1)
		if (begins_row(seal, line, stop))
		{
			append_row(seal, row, line, text);
			row = line;
		}
	if (!ended)
		return row;
	append_row(seal, row, end, text);
	return end;
}

/* A job's text, in which no line begins as a record does, and there is no time of submission. */
static void
append_text(const Seal *seal, char *from, char *end, StringInfo text)
{
	for (char *at = from; at < end; at++)
		if (*at == '\r' || (*at == '\n' && strncmp(at + 1, OPENING, strlen(OPENING)) == 0))
			*at = ' ';
	for (char *at = from; (at = find(at, end, SUBMISSION)) != NULL; at++)
		at[strlen(SUBMISSION) - 1] = ':';
	append_unsealed(seal, from, end, text);
}

/* The first that Slurm itself has printed. */
static char *
find_submission(const Seal *seal, char *from, char *end)
{
	for (; (from = find(from, end, SUBMISSION)) != NULL; from++)
	{
		const char *time = from + strlen(SUBMISSION);

		if (strncmp(time + strspn(time, "0123456789"), seal->word, strlen(seal->word)) == 0)
			break;
	}
	return from;
}

/* Whether only more ids, and then a name, lie between a job's id and its owner. */
static bool
may_open(const char *ids, const char *owner)
{
	while (strncmp(ids, " Array", 6) == 0 || strncmp(ids, " HetJob", 7) == 0)
		ids += 1 + strcspn(ids + 1, " \n");
	return strncmp(ids, " JobName=", 9) == 0 && owner - ids <= LONGEST_NAME;
}

/*
 * Between two submissions just one record begins. One job's texts and the next one's name may have more
 * lines like its first, which differ only in their ids. Those mostly rise, so the nearest is taken.
 */
static char *
find_opening(const Seal *seal, char *from, char *submission)
{
	char *owner = submission, *nearest = NULL, *last = NULL;
	uint64 least_rise = PG_UINT64_MAX;

	for (char *at = from; (at = find(at, submission, " UserId=")) != NULL; at++)
		owner = at;
	for (char *at = from; (at = find(at, owner, "\n" OPENING)) != NULL;)
	{
		last = ++at;

		char *id = at + strlen(OPENING), *rest;

		/* For an id that does not rise, this wraps around to more than any true rise. */
		uint64 rise = (uint64) strtoul(id, &rest, 10) - seal->last_id - 1;

		if (isdigit((unsigned char) *id) && may_open(rest, owner) && rise <= least_rise)
		{
			nearest = at;
			least_rise = rise;
		}
	}
	return nearest ? nearest : last;
}

/* Returns what must wait, which is what follows the last submission. */
static char *
append_records(Seal *seal, char *from, char *end, bool ended, StringInfo text)
{
	for (char *submission; (submission = find_submission(seal, from, end)) != NULL;)
	{
		char *opening = seal->has_records ? find_opening(seal, from, submission)
										  : find(from, submission, OPENING);

		if (opening)
		{
			seal->last_id = strtoul(opening + strlen(OPENING), NULL, 10);
			if (opening > from)
			{
				append_text(seal, from, opening - 1, text);
				appendStringInfoChar(text, '\n');
			}
			from = opening;
		}
		append_text(seal, from, submission, text);
		appendStringInfoString(text, SUBMISSION);
		from = submission + strlen(SUBMISSION);
		seal->has_records = true;
	}
	if (!ended)
		return from;
	append_text(seal, from, end, text);
	return end;
}

/* Output that lacks the word has no job in it, and stays as it is. */
void
seal_remove(Seal *seal, bool ended, StringInfo text)
{
	StringInfo waiting = &seal->waiting;
	char *rest = waiting->data, *end = rest + waiting->len;

	seal->was_seen = seal->was_seen || find(rest, end, seal->word);
	if (seal->was_seen)
		rest = seal->place == SEAL_DELIMITERS ? append_rows(seal, rest, end, ended, text)
											  : append_records(seal, rest, end, ended, text);

	/* Where the word should have come by now, the output is not Slurm's own, and need not wait for it. */
	if (ended || (!seal->was_seen && waiting->len > LONGEST_UNSEALED))
	{
		append_unsealed(seal, rest, end, text);
		rest = end;
	}
	waiting->len = (int) (end - rest);
	memmove(waiting->data, rest, waiting->len + 1);
}
