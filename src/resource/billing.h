/* Charging by Slurm's TRESBillingWeights. */
#ifndef FAIRSHARE_RESOURCE_BILLING_H
#define FAIRSHARE_RESOURCE_BILLING_H

#include "resource/resources.h"

typedef enum ChargeMode
{
	CHARGE_SUM,
	CHARGE_MAX,		 /* Slurm's MAX_TRES */
	CHARGE_MAX_GRES, /* MAX_TRES_GRES */
} ChargeMode;

/* sum, max or max_gres; any other word is an error. */
extern ChargeMode charge_mode_named(const char *word);

/* Weights that are read once, for many charges. */
typedef struct Billing Billing;

extern Billing *billing_parse(const char *weights);
extern double billing_charge(const Billing *billing, const Resources *value, ChargeMode mode);

/*
 * Slurm records a rate without its fraction, under the weights of that day. Today's may restore the
 * fraction, and no more. A recorded 0 is none.
 */
extern double billing_refine(double recorded, double worked_out);

/* billing_parse and billing_charge in one step. */
extern double resources_charge(const Resources *value, const char *weights, ChargeMode mode);

#endif
