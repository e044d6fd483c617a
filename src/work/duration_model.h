/* How long operations take: a distribution for each, and perhaps a default. */
#ifndef FAIRSHARE_WORK_DURATION_MODEL_H
#define FAIRSHARE_WORK_DURATION_MODEL_H

#include "common/name_table.h"
#include "common/value.h"

typedef enum Distribution
{
	NORMAL,
	LOGNORMAL,
} Distribution;

extern const char *const distribution_names[];

/* In seconds. */
typedef struct DurationSpec
{
	double mean;
	double variance;
	double min_value;
	int32 distribution;
	int32 name; /* in a stored model, an offset; 0 for the default */
} DurationSpec;

/* The specs in name order, then any default, then the names. */
typedef struct DurationModel
{
	ValueHeader header;
	int32 count;
	int32 has_default;
	DurationSpec specs[FLEXIBLE_ARRAY_MEMBER];
} DurationModel;

extern const ValueType duration_model_type;

/* From a table whose payloads begin with a DurationSpec. The NULL name is the default. */
extern DurationModel *duration_model_build(const NameTable *specs);

/* The operation's spec, else the default, else NULL. */
extern const DurationSpec *duration_find(const DurationModel *model, const char *operation);

/* A draw that depends on nothing but the arguments (duration_sample.c). */
extern double duration_draw(const DurationSpec *spec, const char *operation, int64 seed, int64 key);

/* Fitting a model to history (duration_fit.c). */
extern void *duration_fitter(void);
extern void duration_fit_add(void *fitter, Span operation, double seconds,
							 Distribution distribution);
extern DurationModel *duration_fit(void *fitter);

#endif
