/* What is fuzzed, and what is checked of the results. */
#ifndef FAIRSHARE_FUZZ_TARGETS_H
#define FAIRSHARE_FUZZ_TARGETS_H

#include "server.h"

#include "common/value.h"
#include "read/pieces.h"

/* The last purpose, plus one. */
#define PURPOSES (FOR_REPLAY + 1)

struct Target
{
	const char *name;
	Statement run;
	const ValueType *type;
	bool text_only;		  /* the server lets no other bytes through to it */
	const Format *format; /* NULL to find out */
	Purpose purpose;
};

/* values.c */
extern void fuzz_type(const Target *target, Span input);
extern void fuzz_resources_json(const Target *target, Span input);
extern void fuzz_weights(const Target *target, Span input);
extern void fuzz_schedule_options(const Target *target, Span input);

/* files.c */
extern void fuzz_jobs(const Target *target, Span input);
extern void fuzz_shares(const Target *target, Span input);
extern void fuzz_nodes(const Target *target, Span input);
extern void fuzz_grants(const Target *target, Span input);
extern void fuzz_prices(const Target *target, Span input);
extern void fuzz_partitions(const Target *target, Span input);
extern void fuzz_qos(const Target *target, Span input);
extern void fuzz_settings(const Target *target, Span input);
extern void fuzz_slurm_options(const Target *target, Span input);
extern void fuzz_sacct_columns(const Target *target, Span input);
extern void fuzz_reservations(const Target *target, Span input);
extern void fuzz_licences(const Target *target, Span input);
extern void fuzz_events(const Target *target, Span input);
extern void fuzz_swf_fields(const Target *target, Span input);

/* A first line of "#!" and a JSON object is not of the file, but gives the reader's options. */
extern ReadOptions take_options(const Target *target, Span *input);

/* What varies from run to run follows from the input, so that a finding comes again. */
extern uint32 input_hash(Span input);

/* pieces.c */
extern void fuzz_pieces(const Target *target, Span input);

/* These pass an empty text. All but the first two forbid errors (checks.c). */
extern void check_text(Span text);
extern void check_equal(const void *value, const void *again, const char *text);
extern void check_round_trip(const ValueType *type, const void *value);
extern void check_value_text(const ValueType *type, Span text);
extern void check_json(Span text);
extern void check_jobs(const PackedJobs *jobs);

#endif
