/*
 * The values in Slurm's JSON, which each release from 21.08 on spells differently, as its commands print
 * them. The tests' samples of sinfo's groups, of sshare and of QOS are written by hand.
 */
#ifndef FAIRSHARE_READ_SLURM_JSON_VALUES_H
#define FAIRSHARE_READ_SLURM_JSON_VALUES_H

#include "read/reader.h"

#define SLURM_UNSET PG_INT64_MIN
#define SLURM_INFINITE PG_INT64_MAX

/* The number at a path, bare or as {"set", "infinite", "number"}; or one of those two. */
extern int64 slurm_json_number(const JsonNode *node, const char *path);

/* Likewise a number that may have a fraction; NaN if it is not set, or has no limit. */
extern double slurm_json_float(const JsonNode *node, const char *path);

/* A string; a number that is set, or UNLIMITED; or an array of those, with commas. Else it is empty. */
extern Span slurm_json_text(const JsonNode *node, const char *path);

/* An array such as [{"type": "gres", "name": "gpu", "count": 2}], as gres/gpu=2. */
extern Span slurm_json_tres(const JsonNode *node, const char *path);

/* Whether the word is the string at the path or among its strings, in any letter case. */
extern bool slurm_json_has(const JsonNode *node, const char *path, const char *word);

/*
 * Take one step, and return a record of that list or of none; else NULL. An error that Slurm
 * reports in the file is raised.
 */
extern const JsonNode *slurm_json_take(Reader *reader, const char *list);

/* The records of one list, in a file that is here whole. Each is freed when the next is taken. */
typedef struct SlurmRecords
{
	Reader *reader;
	const char *list;
	const char *other_list; /* its key in other releases, or NULL */
	MemoryContext context;
} SlurmRecords;

extern const JsonNode *slurm_json_next(SlurmRecords *records);

/* Whether it is of that list or, outside any, has something at the path. */
extern bool slurm_json_is_of(const JsonRecord *record, const char *list, const char *path);

#endif
