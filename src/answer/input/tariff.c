#include "answer/input/tariff.h"

#include "utils/formatting.h"

#include "answer/input/site_files.h"
#include "common/encoding_sql.h"
#include "common/json_text.h"

#define ALL_PARTITIONS "*"

static Span
folded(Span name)
{
	return span_of(asc_tolower(name.data, name.length));
}

/* A partition without weights charges for cpus, as empty weights do. */
const char *
tariff_of_site(Question *question)
{
	const char *flags = controller_setting(question, "PriorityFlags");
	PartitionRecords partitions = site_file_partitions(question);
	QosRecords qos = site_file_qos(question);
	StringInfoData json;

	json_object_begin(&json);
	json_write_open(&json, "weights", '{');
	for (int i = 0; i < partitions.count; i++)
	{
		const char *weights = span_copy(partitions.items[i].billing);

		json_write_string(&json, span_copy(partitions.items[i].name), weights ? weights : "");
	}
	appendStringInfoChar(&json, '}');
	json_write_open(&json, "factors", '{');
	for (int i = 0; i < qos.count; i++)
		if (isfinite(qos.items[i].usage_factor) && qos.items[i].usage_factor != 1)
			json_write_float(&json, span_copy(qos.items[i].name), qos.items[i].usage_factor);
	appendStringInfoChar(&json, '}');
	if (flags && strcasestr(flags, "MAX_TRES"))
		json_write_string(&json, "mode", strcasestr(flags, "MAX_TRES_GRES") ? "max_gres" : "max");
	return span_copy(utf8_to_server(json_object_finish(&json)));
}

static void
add_weights(Charges *charges, Span partition, const char *weights)
{
	const char **own =
		name_payload(&charges->weights, name_table_enter(&charges->weights, partition));

	*own = *own ? psprintf("%s,%s", *own, weights) : weights;
}

static void
set_factor(Charges *charges, Span qos, double factor)
{
	*(double *) name_payload(&charges->factors, name_table_enter(&charges->factors, folded(qos))) =
		factor;
}

/* In gpu:a100=8 the colon is a part of a resource's name, and in gpu:CPU=1 it ends a partition's. */
static bool
names_partition(const char *typed)
{
	static const char *const plain[] = {"cpu", "mem", "memory", "node", "gpu"};
	Span first = {typed, (int) strcspn(typed, ":=,/")};

	if (first.length == 0 || typed[first.length] != ':')
		return false;

	const char *rest = typed + first.length + 1;
	bool is_resource = rest[strcspn(rest, "=/")] == '/';

	for (size_t i = 0; i < lengthof(plain); i++)
		is_resource |= span_is((Span){rest, (int) strcspn(rest, "=:")}, plain[i]);
	return !span_is(first, "gpu") || is_resource;
}

static void
read_given(Charges *given, const Question *question)
{
	Strings weights = option_items(question, OPTION_BILLING);
	Strings factors = option_items(question, OPTION_QOS_FACTOR);

	for (int i = 0; i < weights.count; i++)
	{
		Span rest = span_of(weights.items[i]);
		Span partition =
			names_partition(rest.data) ? span_split(&rest, ':') : span_of(ALL_PARTITIONS);

		add_weights(given, partition, rest.data);
	}
	for (int i = 0; i < given->weights.entries.count; i++)
		SPEAKING_OF(option_name(question, OPTION_BILLING),
					billing_parse(*(const char **) name_payload(&given->weights,
																given->weights.entries.items[i])));
	for (int i = 0; i < factors.count; i++)
	{
		Span qos = {factors.items[i], (int) strcspn(factors.items[i], "=")};

		set_factor(given, qos, strtod(qos.data + qos.length + 1, NULL));
	}
}

static void
charges_init(Charges *charges)
{
	name_table_init(&charges->weights, sizeof(char *));
	name_table_init(&charges->factors, sizeof(double));
}

/* Weights that are given for all partitions leave nothing of the site's. */
Tariff *
tariff_open(const Question *question, const char *site_json)
{
	enum
	{
		WEIGHTS,
		FACTORS,
		MODE, /* it is optional */
		KEYS
	};
	static const char *const keys[] = {"weights", "factors", "mode", NULL};
	const JsonNode *site[KEYS];
	Tariff *tariff = palloc0(sizeof(Tariff));

	json_members(json_parse_argument(site_json, "tariff"), keys, MODE, site);
	tariff->site_json = site_json;
	tariff->mode = charge_mode_named(json_given(site[MODE]) ? json_string(site[MODE]) : "sum");
	charges_init(&tariff->site);
	charges_init(&tariff->given);
	read_given(&tariff->given, question);
	if (name_table_find(&tariff->given.weights, span_of(ALL_PARTITIONS)))
		return tariff;
	json_foreach(member, json_expect(site[WEIGHTS], JSON_OBJECT))
		add_weights(&tariff->site, span_of(member->key), json_string(member));
	json_foreach(member, json_expect(site[FACTORS], JSON_OBJECT))
		set_factor(&tariff->site, span_of(member->key), json_float(member));
	return tariff;
}

static const void *
find_charge(const NameTable *charges, Span name)
{
	const NameEntry *entry = name.data ? name_table_find(charges, name) : NULL;

	return entry ? name_payload(charges, entry) : NULL;
}

/* Given weights are not the site's, so its factors do not go with them. */
Rate
tariff_rate(const Tariff *tariff, Span partitions, Span qos)
{
	Span partition = partitions.data ? span_split(&partitions, ',') : partitions;
	const char *const *weights = find_charge(&tariff->given.weights, partition);
	const double *factor = find_charge(&tariff->given.factors, folded(qos));

	if (weights == NULL)
		weights = find_charge(&tariff->given.weights, span_of(ALL_PARTITIONS));

	bool is_given = weights != NULL;

	if (!is_given)
		weights = find_charge(&tariff->site.weights, partition);
	if (!is_given && factor == NULL)
		factor = find_charge(&tariff->site.factors, folded(qos));
	return (Rate){weights ? billing_parse(*weights) : NULL, tariff->mode, factor ? *factor : 1,
				  is_given};
}

double
rate_charge(const Rate *rate, const Resources *held, bool waits)
{
	double recorded = resource_in_units("billing", resources_get(held, "billing"));

	if (rate->weights == NULL)
		return recorded > 0 ? recorded * rate->factor : NAN;

	double charge = billing_charge(rate->weights, held, rate->mode);

	return (rate->is_given || waits ? charge : billing_refine(recorded, charge)) * rate->factor;
}

static bool
charges_mention(const Charges *charges, const char *text)
{
	for (int i = 0; i < charges->weights.entries.count; i++)
		if (strcasestr(
				*(const char **) name_payload(&charges->weights, charges->weights.entries.items[i]),
				text))
			return true;
	return false;
}

bool
tariff_mentions(const Tariff *tariff, const char *text)
{
	return charges_mention(&tariff->site, text) || charges_mention(&tariff->given, text);
}

bool
tariff_is_of_cpus(const Tariff *tariff)
{
	return tariff_mentions(tariff, "cpu=") && !tariff_mentions(tariff, ",") &&
		   !tariff_mentions(tariff, "mem") && !tariff_mentions(tariff, "gpu") &&
		   !tariff_mentions(tariff, "/") && !tariff_mentions(tariff, "node");
}

bool
tariff_needs_partition(const Tariff *tariff)
{
	int for_all = name_table_find(&tariff->given.weights, span_of(ALL_PARTITIONS)) ? 1 : 0;

	return tariff->site.weights.entries.count + tariff->given.weights.entries.count > for_all;
}

bool
tariff_needs_qos(const Tariff *tariff)
{
	return tariff->site.factors.entries.count + tariff->given.factors.entries.count > 0;
}
