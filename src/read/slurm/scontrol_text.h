/*
 * Which of scontrol's text is Slurm's, and which a job's owner wrote. Nothing is quoted, and a name,
 * command, folder or comment may hold spaces, newlines and what looks like keys or another record.
 * But Slurm prints some forty keys for every job, which such text lacks unless it is a whole imitation.
 */
#ifndef FAIRSHARE_READ_SLURM_SCONTROL_TEXT_H
#define FAIRSHARE_READ_SLURM_SCONTROL_TEXT_H

#include "common/memory.h"
#include "read/lines.h"

typedef struct KeyedWord
{
	Span key;
	Span value;		  /* no data if the word has no = */
	uint64 keys_from; /* of those that every job has: this word's and all later ones' */
} KeyedWord;

/* One job's words. Its name lies between `name` and `owner`, and from `texts` on all may be free text. */
typedef struct JobText
{
	Span text;
	VECTOR(KeyedWord) words;
	int name;
	int owner;
	int texts;
	bool is_whole;		/* it comes as far as the job's command */
	bool has_imitation; /* some of its text may also be a record, or the remains of one */
} JobText;

/* Whether the line begins as a record does. */
extern bool scontrol_line_begins_job(Span line);

/* Take the record that begins at the next line. It has no use if the lines starve. */
extern JobText scontrol_take_text(Lines *lines);

/* Where the text that the word at `position` begins is followed by Slurm's own `key`. */
extern int scontrol_skip_text(const JobText *job, int position, const char *key);

#endif
