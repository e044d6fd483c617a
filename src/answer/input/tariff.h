/* How billing is charged: as the options `billing` and `qos_factor` say, and otherwise as a site has. */
#ifndef FAIRSHARE_ANSWER_TARIFF_H
#define FAIRSHARE_ANSWER_TARIFF_H

#include "answer/input/files.h"
#include "resource/billing.h"

/* Weights by partition, or under * for all; and factors by QOS in lower case. */
typedef struct Charges
{
	NameTable weights; /* the payload is their text */
	NameTable factors; /* a double */
} Charges;

typedef struct Tariff
{
	const char *site_json; /* from which tariff_open makes it again */
	Charges site;
	Charges given;
	ChargeMode mode;
} Tariff;

/* What a site's files say, as JSON. */
extern const char *tariff_of_site(Question *question);
extern Tariff *tariff_open(const Question *question, const char *site_json);

/* What holds for the jobs of one partition and QOS. */
typedef struct Rate
{
	const Billing *weights; /* NULL if none are known */
	ChargeMode mode;
	double factor;
	bool is_given; /* then what the site has recorded does not count */
} Rate;

/* Either may be unknown. Of a list of partitions, the first counts. */
extern Rate tariff_rate(const Tariff *tariff, Span partition, Span qos);

/* NaN if neither the weights nor the job tell. A job that waits will be charged by today's weights. */
extern double rate_charge(const Rate *rate, const Resources *held, bool waits);

/* Whether any weights that are in use have this text, in any letter case. Each has the empty one. */
extern bool tariff_mentions(const Tariff *tariff, const char *text);

/* Whether there are weights, and only of cpus. */
extern bool tariff_is_of_cpus(const Tariff *tariff);

/* Whether the charge goes by the partition, and by the QOS. */
extern bool tariff_needs_partition(const Tariff *tariff);
extern bool tariff_needs_qos(const Tariff *tariff);

#endif
