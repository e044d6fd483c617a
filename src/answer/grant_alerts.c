#include "answer/grant_alerts.h"

#include "utils/fmgrprotos.h"

#include "answer/input/grants.h"
#include "answer/output/alerts.h"
#include "answer/output/aside.h"

#define DAY "YYYY-MM-DD"

typedef enum Plight
{
	USED_UP,
	RUNS_OUT,
	UNSPENT,
	PLIGHTS,
} Plight;

static const char *const plight_names[] = {"used_up", "runs_out", "unspent"};

TimestampTz
time_of_before(const Question *question)
{
	const char *text = option(question, OPTION_BEFORE),
			   *name = option_name(question, OPTION_BEFORE);
	const char *number = text + (*text == '+'), *unit = number + strspn(number, "0123456789 ");
	Interval length;

	if (unit == number || strpbrk(unit, "0123456789") || !interval_from_text(number, &length))
		return option_time(question, OPTION_BEFORE);
	if (interval_seconds(&length) > seconds_between(question->now, LATEST_TIME))
		refuse("%s is \"%s\", which is not in the years 1 to 9999", name, text);
	return DatumGetTimestampTz(DirectFunctionCall2(
		timestamptz_pl_interval, TimestampTzGetDatum(question->now), IntervalPGetDatum(&length)));
}

const char *
hours_text(double amount, double granted)
{
	return rounded_text(amount, granted < 1000 ? 2 : 0, true);
}

const char *
used_up_at(const Question *question, const BudgetRow *row, const char *lead, const char *format)
{
	if (grants_given(question)->half_life > 0)
		return "";
	return psprintf("%s%s", lead, time_as(row->runs_out, format));
}

static const char *
running_out_in_words(const Question *question, const char *name, const BudgetRow *row)
{
	bool is_partial = isnan(row->remaining);
	const char *used =
		psprintf("%s%s", is_partial ? "at least " : "", hours_text(row->used, row->granted));
	const char *granted =
		psprintf("%s %s", hours_text(row->granted, row->granted), row->resource->unit_over_time);
	const char *committed = hours_text(row->committed, row->granted);

	if (row->used >= row->granted)
		return psprintf("%s used up its grant of %s%s, and has used %s.", name, granted,
						used_up_at(question, row, " on ", DAY), used);
	if (row->used + row->committed >= row->granted)
		return psprintf("%s has used %s of its %s, and its running jobs may take the rest.", name,
						used, granted);
	if (is_partial)
		return psprintf("%s has used %s of its %s, and will run out by %s.", name, used, granted,
						time_as(row->runs_out, DAY));
	return psprintf("%s has %s of its %s left%s, and will run out on %s.", name,
					hours_text(row->remaining, row->granted), granted,
					strcmp(committed, "0") != 0
						? psprintf(" after the %s that its running jobs may take", committed)
						: "",
					time_as(row->runs_out, DAY));
}

static const char *
lapse_in_words(const char *name, const BudgetRow *row, const Grant *grant)
{
	double granted = exact_quotient(&grant->amount, SECS_PER_HOUR);
	double left = grant->left / SECS_PER_HOUR;

	return psprintf(
		"%s has a grant of %s %s that ends on %s. At the present rate, %s of them (%s%%) will be unspent.",
		name, hours_text(granted, granted), row->resource->unit_over_time,
		time_as(grant->dates.end - 1, DAY), hours_text(left, granted),
		rounded_text(100 * left / granted, 0, true));
}

/* Without jobs, every grant would seem unspent. A limit that Slurm renews is seldom meant to be reached. */
static bool
looks_for_lapses(const Study *study)
{
	const GivenGrants *grants = grants_given(study->question);

	return study->whole->facts.jobs > 0 && grants->half_life == 0 &&
		   (!grants->from_slurm || option_given(study->question, OPTION_UNSPENT));
}

/* The first of the row's grants that ends by then with too much left, or NULL. */
static const Grant *
lapsing_grant(const Question *question, const BudgetRow *row, TimestampTz before)
{
	double fraction = option_number(question, OPTION_UNSPENT);

	for (const Grant *grant = row->grants->items; grant < row->grants->items + row->grants->count;
		 grant++)
		if (grant->dates.start < question->now && question->now < grant->dates.end &&
			grant->dates.end <= before && grant->left > fraction * exact_round(&grant->amount))
			return grant;
	return NULL;
}

/* That of a grant which is used up names no plight. Nor does any in a state of 0.2.0. */
static Strings
fields_of(const char *name, const BudgetRow *row, Plight plight)
{
	const char **fields = new_array(const char *, 3);

	fields[0] = name;
	fields[1] = row->resource->name;
	fields[2] = plight_names[plight];
	return (Strings){fields, plight == USED_UP ? 2 : 3};
}

/* It is news that a grant has come to be used up, but not that one which was will run out again. */
static bool
raise_alert(AlertLog *log, const char *name, const BudgetRow *row, Plight plight)
{
	bool was_told = false;

	for (Plight earlier = 0; earlier < PLIGHTS; earlier++)
		if (alerts_claim(log, fields_of(name, row, earlier)))
			was_told |= earlier == USED_UP && plight == RUNS_OUT;
	return alerts_raise(log, fields_of(name, row, plight), was_told);
}

static bool
keep_alert(AlertLog *log, const char *name, const BudgetRow *row)
{
	bool had = false;

	for (Plight plight = 0; plight < PLIGHTS; plight++)
		had |= alerts_keep(log, fields_of(name, row, plight));
	return had;
}

static const char *
over_in_words(Strings fields)
{
	return psprintf("The alert about the %s grant of %s is over.",
					fields.count > 1 ? fields.items[1] : "last", fields.items[0]);
}

static const char *
all_clear(const Question *question)
{
	const TextFile *state = file_of(question, FILE_STATE);

	if (state && strstr(state->content.data, psprintf("\t%s\n", plight_names[UNSPENT])))
		return "No grant runs out or ends unspent by then any more.";
	return "No grant runs out by then any more.";
}

/* PLIGHTS if the grant has none. */
static Plight
judge_grant(const Study *study, const char *name, ChosenGrant *grant, TimestampTz before)
{
	const BudgetRow *row = grant->row;

	if (row->runs_out <= before)
	{
		grant->message = running_out_in_words(study->question, name, row);
		return row->used >= row->granted ? USED_UP : RUNS_OUT;
	}

	const Grant *lapsing = looks_for_lapses(study) && !isnan(row->remaining)
							   ? lapsing_grant(study->question, row, before)
							   : NULL;

	if (lapsing == NULL)
		return PLIGHTS;
	grant->message = lapse_in_words(name, row, lapsing);
	grant->unspent = lapsing->left / SECS_PER_HOUR;
	return UNSPENT;
}

/* Where missing jobs leave open what a grant has left, its alert stays as it was. */
ChosenGrants
grants_alert(Reply *reply, const Study *study, const Ledger *ledger, ChosenGrants listed)
{
	TimestampTz before = time_of_before(reply->question);
	AlertLog *log = alerts_begin(reply);
	ChosenGrants told = {0};
	const char *doubt = NULL;
	bool some_hold = false;

	for (ChosenGrant *grant = listed.items; grant < listed.items + listed.count; grant++)
	{
		const BudgetRow *row = grant->row;
		const char *name = ledger_name(ledger, row->line);

		/* A branch's sum is nobody's grant, and one that has ended is no cause for alarm. */
		if (!row->own || row->dates.end <= reply->question->now)
			continue;

		Plight plight = judge_grant(study, name, grant, before);

		CHECK_FOR_INTERRUPTS();
		if (plight == PLIGHTS && isnan(row->remaining) && keep_alert(log, name, row))
			doubt = psprintf("jobs of \"%s\" are missing", name);
		if (plight == PLIGHTS)
			continue;
		some_hold = true;
		grant->alert = plight_names[plight];
		if (raise_alert(log, name, row, plight))
			*vector_push(told) = *grant;
	}
	reply->alert_doubt = some_hold ? NULL : doubt;
	if (study->whole->facts.jobs == 0)
		reply->alert_doubt = psprintf("%s: no job was found", jobs_place(study->jobs, NO_COUNT));
	for (int i = 0; i < told.count && reply->form == AS_TEXT; i++)
		print_sentence(reply, told.items[i].message);
	alerts_end(log, over_in_words, all_clear(reply->question));
	return told;
}
