#include "resource/billing.h"

typedef struct Weight
{
	const char *name; /* in lower case */
	CoreResource core;
	double rate;  /* for a byte or a whole unit */
	double units; /* what an amount counts for one of those */
	bool cluster_wide;
	bool generic; /* a GRES */
} Weight;

struct Billing
{
	const char *text;
	VECTOR(Weight) weights;
};

ChargeMode
charge_mode_named(const char *word)
{
	return choose("mode", word, (const char *[]){"sum", "max", "max_gres", NULL});
}

static void __attribute__((noreturn)) fail_weight(Span part, const char *cause)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("invalid billing weights: \"%.*s\" %s", SPAN_FORMAT(part), cause),
			errhint("For example: CPU=1.0,Mem=0.25G,GRES/gpu=8"));
}

/* The charge for one byte or one whole unit. A size's weight is per MiB, or per its suffix. */
static double
read_weight(Span part, Span text, const char *name)
{
	const char *number = span_copy(span_trim(text));
	char *suffix;
	double weight = strtod(number, &suffix);
	int64 unit = resource_unit(name, span_of(suffix));

	if (suffix == number || !isfinite(weight) || weight < 0)
		fail_weight(part, "needs a finite number, zero or more");
	if (unit == 0)
		fail_weight(part, "has an unknown unit");
	return weight / resource_in_units(name, unit);
}

static Weight
weight_of(const char *name, double rate)
{
	Span kind = span_of(name);
	bool gpu = strcmp(name, "gpu") == 0 || resource_is_gpu_type(name);

	return (Weight){name,
					resource_core(name),
					rate,
					resource_is_size(name) ? 1 : MILLI,
					resource_is_cluster_wide(name),
					gpu || span_skip(&kind, "gres/")};
}

Billing *
billing_parse(const char *weights)
{
	Billing *billing = palloc0(sizeof(Billing));
	Span rest = span_trim(span_of(weights));
	Resources seen = {0};

	billing->text = pstrdup(weights);

	/* slurm.conf has them in quotes. */
	if (rest.length >= 2 && rest.data[0] == '"' && rest.data[rest.length - 1] == '"')
		rest = (Span){rest.data + 1, rest.length - 2};
	if (rest.length == 0)
		rest = span_of("cpu=1");

	while (rest.data)
	{
		Span part = span_trim(span_split(&rest, ',')), text = part;
		Span given = span_trim(span_split(&text, '='));
		char *name = pstrdup(resource_canonical_name(given));

		for (char *letter = name; *letter; letter++)
			*letter = (char) pg_ascii_tolower(*letter);
		if (text.data == NULL || given.length == 0)
			fail_weight(part, "is not name=weight");
		if (resources_enter(&seen, name)->amount++ > 0)
			fail_weight(part, psprintf("gives %s twice", name));

		double rate = read_weight(part, text, name);

		/* Billing is what the weights work out, so Slurm gives it none. */
		if (strcmp(name, "billing") != 0)
			*vector_push(billing->weights) = weight_of(name, rate);
	}
	return billing;
}

/* Slurm matches a weight to its resource in any letter case. */
static double
weighted_amount(const Resources *value, const Weight *weight)
{
	if (weight->core < CORE_RESOURCES)
		return (double) value->core[weight->core] / weight->units;
	for (int i = value->named.count - 1; i >= 0; i--)
		if (span_is(span_of(weight->name), value->named.items[i].name))
			return resource_in_units(value->named.items[i].name, value->named.items[i].amount);
	return 0;
}

double
billing_charge(const Billing *billing, const Resources *value, ChargeMode mode)
{
	double sum = 0, most = 0;

	for (int i = 0; i < billing->weights.count; i++)
	{
		const Weight *weight = &billing->weights.items[i];
		double charge = weight->rate * weighted_amount(value, weight);

		if (mode == CHARGE_SUM || weight->cluster_wide ||
			(mode == CHARGE_MAX_GRES && weight->generic))
			sum += charge;
		else
			most = Max(most, charge);
	}
	if (isinf(sum + most))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("the charge under the weights \"%s\" is out of range", billing->text));
	return sum + most;
}

double
billing_refine(double recorded, double worked_out)
{
	return recorded == 0 || floor(worked_out) == recorded ? worked_out : recorded;
}

double
resources_charge(const Resources *value, const char *weights, ChargeMode mode)
{
	return billing_charge(billing_parse(weights), value, mode);
}
