/* The mean and the population variance of each operation's history, from exact sums. */
#include "work/duration_model.h"

#include "common/exact_sum.h"

/* Within these, every product below fits an exact sum. A shorter time counts as 0. */
#define LONGEST_SECONDS 1e100
#define SHORTEST_SECONDS 1e-100

typedef struct Moments
{
	DurationSpec spec;
	uint64 count;
	ExactSum sum;
	ExactSum squares;
} Moments;

void *
duration_fitter(void)
{
	NameTable *operations = palloc(sizeof(NameTable));

	name_table_init(operations, sizeof(Moments));
	return operations;
}

static void
add_product(ExactSum *sum, double a, double b)
{
	exact_add(sum, a * b);
	exact_add(sum, fma(a, b, -(a * b)));
}

void
duration_fit_add(void *fitter, Span operation, double seconds, Distribution distribution)
{
	NameTable *operations = fitter;

	if (!(seconds >= 0 && seconds <= LONGEST_SECONDS))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("operation %s took %s seconds", quoted(operation), float_text(seconds)),
				errhint("A duration must be from 0 to %g.", LONGEST_SECONDS));

	Moments *moments = name_payload(operations, name_table_enter(operations, operation));

	if (moments->count++ > 0 && moments->spec.distribution != (int32) distribution)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("operation %s is given as both normal and lognormal", quoted(operation)));
	moments->spec.distribution = (int32) distribution;
	if (seconds < SHORTEST_SECONDS)
		return;

	MemoryContext caller = MemoryContextSwitchTo(operations->context);

	exact_add(&moments->sum, seconds);
	add_product(&moments->squares, seconds, seconds);
	MemoryContextSwitchTo(caller);
}

/* (n * squares - sum^2) / n^2, with the sum taken apart into floats so that it can be squared. */
static double
variance_of(const Moments *moments)
{
	VECTOR(double) parts = {0};
	ExactSum rest = {0}, spread = {0};

	exact_merge(&rest, &moments->sum);
	while (!exact_is_zero(&rest))
	{
		double part = exact_round(&rest);

		*vector_push(parts) = part;
		exact_add(&rest, -part);
	}

	exact_merge_times(&spread, &moments->squares, moments->count);
	for (int i = 0; i < parts.count; i++)
		for (int k = 0; k < parts.count; k++)
			add_product(&spread, parts.items[i], -parts.items[k]);
	if (moments->count <= PG_UINT32_MAX)
		return exact_quotient(&spread, moments->count * moments->count);
	return exact_quotient(&spread, moments->count) / (double) moments->count;
}

DurationModel *
duration_fit(void *fitter)
{
	const NameTable *operations = fitter;

	for (int i = 0; i < operations->entries.count; i++)
	{
		Moments *moments = name_payload(operations, operations->entries.items[i]);

		CHECK_FOR_INTERRUPTS();
		moments->spec.mean = exact_quotient(&moments->sum, moments->count);
		moments->spec.variance = variance_of(moments);
	}
	return duration_model_build(operations);
}
