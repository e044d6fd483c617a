#include "answer/grant_alerts.h"

#include "utils/fmgrprotos.h"

#include "answer/input/grants.h"
#include "answer/input/windows.h"
#include "answer/output/alerts.h"
#include "answer/output/aside.h"

#define SECOND_ALONE MINUTE_ALONE ":SS"

typedef enum Plight
{
	USED_UP,
	RUNS_OUT,
	UNSPENT,
	PLIGHTS,
} Plight;

static const char *const plight_names[] = {"used_up", "runs_out", "unspent"};

/* Of an alert in the state. */
enum
{
	SHARE_FIELD,
	RESOURCE_FIELD,
	PLIGHT_FIELD,
	FROM_FIELD,
	TO_FIELD,
	FIELDS
};

typedef struct GrantWatch
{
	const Study *study;
	const Ledger *ledger;
	const Ledger *of_jobs;
	TimestampTz before;
	AlertLog *log;
	ChosenGrants told;
	bool some_hold;
	bool only_counts;  /* the rows in hand are deeper than the option `depth` */
	const char *doubt; /* why an alert is kept that is not known to hold */
} GrantWatch;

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
						used_up_at(question, row, " on ", DAY_ALONE), used);
	if (row->used + row->committed >= row->granted)
		return psprintf("%s has used %s of its %s, and its running jobs may take the rest.", name,
						used, granted);
	if (is_partial)
		return psprintf("%s has used %s of its %s, and will run out by %s.", name, used, granted,
						time_as(row->runs_out, DAY_ALONE));
	return psprintf("%s has %s of its %s left%s, and will run out on %s.", name,
					hours_text(row->remaining, row->granted), granted,
					strcmp(committed, "0") != 0
						? psprintf(" after the %s that its running jobs may take", committed)
						: "",
					time_as(row->runs_out, DAY_ALONE));
}

static const char *
lapse_in_words(const char *name, const BudgetRow *row, const Grant *grant)
{
	double granted = exact_quotient(&grant->amount, SECS_PER_HOUR);
	double left = grant->left / SECS_PER_HOUR;

	return psprintf(
		"%s has a grant of %s %s that ends on %s. At the present rate, %s of them (%s%%) will be unspent.",
		name, hours_text(granted, granted), row->resource->unit_over_time,
		time_as(grant->dates.end - 1, DAY_ALONE), hours_text(left, granted),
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

/* Without a tree, only jobs that have no grant suggest that a name is misspelt. */
static bool
may_be_misspelt(const GrantWatch *watch, const BudgetRow *row)
{
	const Ledger *of_jobs = watch->of_jobs;
	int line = ledger_same_line(of_jobs, watch->ledger, row->line);

	if (line < 0)
		return true;
	return watch->study->shares->source == NULL && of_jobs->unknown.entries.count > 0 &&
		   !selection_narrows(watch->study->question) && exact_is_zero(ledger_sums(of_jobs, line));
}

/* Why the jobs do not show how much of the row's grants is unspent; or NULL. */
static const char *
doubt_of_lapse(const GrantWatch *watch, const char *name, const BudgetRow *row)
{
	Question *question = watch->study->question;
	const RunsExtent *extent = &watch->study->whole->facts.extent;
	Period needed = {row->since == DT_NOBEGIN ? extent->first_start : row->since, question->now};
	bool has_gap = needed.start < needed.end && !window_is_sure(window_known(question, needed)) &&
				   period_gap(needed, extent, session_timezone) != NULL;

	if (!isnan(row->used) && (has_gap || isnan(row->remaining)))
		return psprintf("jobs of \"%s\" %s missing", name, has_gap ? "seem to be" : "are");
	if (may_be_misspelt(watch, row))
		return psprintf("no job counts for \"%s\", which may be misspelt", name);
	return NULL;
}

/* Without dates, that of a grant which is used up names no plight. Nor does any in a state of 0.2.0. */
static Strings
fields_of(const char *name, const BudgetRow *row, Period dates, Plight plight)
{
	const char **fields = new_array(const char *, FIELDS);

	fields[SHARE_FIELD] = name;
	fields[RESOURCE_FIELD] = row->resource->name;
	fields[PLIGHT_FIELD] = plight_names[plight];
	fields[FROM_FIELD] = time_as(dates.start, SECOND_ALONE);
	fields[TO_FIELD] = dates.end == DT_NOEND ? NULL : time_as(dates.end - 1, SECOND_ALONE);
	if (fields[FROM_FIELD] || fields[TO_FIELD])
		return (Strings){fields, FIELDS};
	return (Strings){fields, plight == USED_UP ? PLIGHT_FIELD : FROM_FIELD};
}

static bool
has_undated(const Grants *grants)
{
	for (int i = grants->count - 1; i >= 0 && grants->items[i].dates.end == DT_NOEND; i--)
		if (grants->items[i].dates.start == DT_NOBEGIN)
			return true;
	return false;
}

/* It is news that a grant has come to be used up, but not that one which was will run out again. */
static bool
raise_alert(AlertLog *log, const char *name, const BudgetRow *row, Period dates, Plight plight)
{
	bool was_told = false;

	CHECK_FOR_INTERRUPTS();
	for (Plight earlier = 0; earlier < PLIGHTS; earlier++)
		if (alerts_claim(log, fields_of(name, row, dates, earlier)))
			was_told |= earlier == USED_UP && plight == RUNS_OUT;

	/* A state of 0.2.0 has no dates. */
	if (plight != UNSPENT && !has_undated(row->grants))
		was_told |= alerts_claim(log, fields_of(name, row, NO_DATES, USED_UP));
	return alerts_raise(log, fields_of(name, row, dates, plight), was_told);
}

static void
tell(GrantWatch *watch, const char *name, ChosenGrant chosen, Plight plight)
{
	const Grants *about = &chosen.about;
	bool is_told = false;

	if (watch->only_counts)
		return alerts_hide(watch->log, 1);
	for (const Grant *grant = about->items; grant < about->items + about->count; grant++)
		if (grant->shown)
			is_told |= raise_alert(watch->log, name, chosen.row, grant->dates, plight);
	chosen.alert = plight_names[plight];
	watch->some_hold = true;
	if (is_told)
		*vector_push(watch->told) = chosen;
}

/* With the figures of one grant alone, if it overlaps others. */
static const BudgetRow *
row_of_grant(const BudgetRow *row, const Grant *grant)
{
	int shown = 0;

	for (int i = 0; i < row->grants->count && shown < 2; i++)
		shown += row->grants->items[i].shown;
	if (shown == 1)
		return row;

	BudgetRow *own = memcpy(palloc(sizeof(BudgetRow)), row, sizeof(BudgetRow));

	own->granted = exact_quotient(&grant->amount, SECS_PER_HOUR);
	own->used = (exact_round(&grant->amount) - grant->unused) / SECS_PER_HOUR;
	own->committed = (grant->unused - grant->remaining) / SECS_PER_HOUR;
	own->remaining = grant->remaining / SECS_PER_HOUR;
	own->runs_out = DT_NOEND;
	own->dates = grant->dates;
	return own;
}

static void
keep_alert(GrantWatch *watch, Strings fields, const char *doubt)
{
	if (alerts_keep(watch->log, fields))
		watch->doubt = doubt;
}

/* Of a grant that ends before the row's run out. Where the jobs leave it open, its alerts stay as they were. */
static void
watch_lapse(GrantWatch *watch, const char *name, const BudgetRow *row, Grant *grant)
{
	Question *question = watch->study->question;
	const char *doubt = doubt_of_lapse(watch, name, row);
	bool lapses =
		looks_for_lapses(watch->study) && grant->dates.start < question->now &&
		grant->dates.end <= watch->before &&
		grant->left > option_number(question, OPTION_UNSPENT) * exact_round(&grant->amount);

	CHECK_FOR_INTERRUPTS();
	if (lapses && doubt == NULL)
		tell(watch, name,
			 (ChosenGrant){row_of_grant(row, grant),
						   {grant, 1},
						   .message = lapse_in_words(name, row, grant),
						   .unspent = grant->left / SECS_PER_HOUR},
			 UNSPENT);
	else if (lapses && !watch->only_counts)
	{
		private_caveat(question, "%s, so it is not known whether its grant ends unspent", doubt);
		keep_alert(watch, fields_of(name, row, grant->dates, UNSPENT), doubt);
	}
	for (Plight plight = 0; plight < PLIGHTS && isnan(row->remaining); plight++)
	{
		keep_alert(watch, fields_of(name, row, grant->dates, plight), doubt);
		keep_alert(watch, fields_of(name, row, NO_DATES, plight), doubt);
	}
}

/* A share's grants run out together, but for those that have ended by then. Each of those may lapse. */
static void
watch_row(GrantWatch *watch, const BudgetRow *row)
{
	const Question *question = watch->study->question;
	const char *name = ledger_name(watch->ledger, row->line);
	bool runs_out = row->runs_out <= watch->before;
	TimestampTz until =
		runs_out ? Min(Max(row->runs_out, question->now), row->dates.end - 1) : DT_NOEND;
	Grant *grant = row->grants->items, *end = grant + row->grants->count;

	CHECK_FOR_INTERRUPTS();
	for (; grant < end && grant->dates.end <= until; grant++)
		if (grant->shown && grant->dates.end > question->now)
			watch_lapse(watch, name, row, grant);
	if (runs_out)
		tell(watch, name,
			 (ChosenGrant){row,
						   {grant, (int) (end - grant)},
						   .message = running_out_in_words(question, name, row),
						   .unspent = NAN},
			 row->used >= row->granted ? USED_UP : RUNS_OUT);
}

static const char *
over_in_words(Strings fields)
{
	const char *end = fields.count > TO_FIELD ? fields.items[TO_FIELD] : "";

	return psprintf("The alert about the %s grant of %s%s%.*s is over.",
					fields.count > RESOURCE_FIELD ? fields.items[RESOURCE_FIELD] : "last",
					fields.items[SHARE_FIELD], *end ? " until " : "", (int) strcspn(end, " "), end);
}

static const char *
all_clear(const Question *question)
{
	const TextFile *state = file_of(question, FILE_STATE);

	if (state && strstr(state->content.data, psprintf("\t%s\t", plight_names[UNSPENT])))
		return "No grant runs out or ends unspent by then any more.";
	return "No grant runs out by then any more.";
}

/* A branch's sum is nobody's grant, and one that has ended is no cause for alarm. */
static bool
is_watched(const Question *question, const BudgetRow *row)
{
	return row->own && row->dates.end > question->now;
}

/* If the option `depth` leaves out every grant, there could never be an alert. */
static void
watch_deeper_rows(GrantWatch watch, const Budgets *budgets)
{
	const Question *question = watch.study->question;
	const char *under = option(question, OPTION_UNDER);
	double depth = option_number(question, OPTION_DEPTH);
	int within = 0, deeper = 0;

	watch.only_counts = true;
	for (const BudgetRow *row = budgets->rows.items;
		 row < budgets->rows.items + budgets->rows.count; row++)
	{
		if (!row->own ||
			!share_is_under(watch.ledger->tree, ledger_name(watch.ledger, row->line), under))
			continue;
		if (ledger_depth(watch.ledger, row->line) <= depth)
		{
			within++;
			continue;
		}
		deeper++;
		if (is_watched(question, row))
			watch_row(&watch, row);
	}
	if (within == 0 && deeper > 0)
		refuse("every grant is of a share deeper than %s %s, so none could have an alert",
			   option_name(question, OPTION_DEPTH), option(question, OPTION_DEPTH));
}

ChosenGrants
grants_alert(Reply *reply, const Study *study, const Budgets *budgets, ChosenGrants listed)
{
	const Ledger *ledger = budgets->ledger;
	Question *question = reply->question;
	Counting *chosen = option_given(question, OPTION_RESOURCE)
						   ? counting_new(resources_asked_for(question))
						   : NULL;
	GrantWatch watch = {study, ledger, ledger_of_jobs(study), time_of_before(question),
						alerts_begin(reply, (AlertScope){ledger->tree, "budget", chosen})};

	for (const ChosenGrant *grant = listed.items; grant < listed.items + listed.count; grant++)
	{
		int place = watch.told.count;

		if (is_watched(question, grant->row))
			watch_row(&watch, grant->row);

		/* The metrics have one series for all of a share's grants. */
		if (reply->form == AS_PROMETHEUS && watch.told.count > place)
		{
			watch.told.count = place;
			*vector_push(watch.told) = *grant;
		}
	}
	if (option_given(question, OPTION_DEPTH))
		watch_deeper_rows(watch, budgets);
	reply->alert_doubt = watch.some_hold ? NULL : watch.doubt;
	if (study->whole->facts.jobs == 0)
		reply->alert_doubt = psprintf("%s: no job was found", jobs_place(study->jobs, NO_COUNT));
	for (int i = 0; i < watch.told.count && reply->form == AS_TEXT; i++)
		print_sentence(reply, watch.told.items[i].message);
	alerts_end(watch.log, over_in_words, all_clear(question));
	return watch.told;
}
