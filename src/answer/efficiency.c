/* fairshare_efficiency and fairshare_worst: what the jobs of each share used of what they held, and which least. */
#include "answer/answers.h"

#include "answer/asked.h"
#include "answer/caveats.h"
#include "answer/efficiencies.h"
#include "answer/output/frame.h"
#include "answer/study_figures.h"
#include "answer/worst_runs.h"

static const Described gauges[] = {
	{"efficiency", "What was used, over what was measured.", "ratio"}, {NULL}};

static const Described amounts[] = {{"allocated", "Held in the period, or allowed by time limits."},
									{"measured", "The part of that whose use is known."},
									{"used", "What was used of that part."},
									{NULL}};

static const Described run_labels[] = {
	{"job_id", "job_id"}, {"share", "share"}, {"started", "started"}, {NULL}};

static const Described run_amounts[] = {{"unused", "What the job held and did not use."}, {NULL}};

static const Metrics metrics = {"fairshare_efficiency_", share_labels, gauges, amounts,
								.over_time = true};
static const Metrics run_metrics = {"fairshare_worst_", run_labels, gauges, run_amounts,
									.over_time = true};

static const char *
as_percent(const RowCursor *row, const char *text, const Reply *reply)
{
	double efficiency = cell_value(row, rows_column(row->rows, "efficiency"));

	return text ? psprintf("%s%%", rounded_text(100 * efficiency, 1, false)) : NULL;
}

static const TextColumn share_table[] = {
	{"share", INDENTED, "name", or_no_share},
	{"allocated", HUNDREDTHS},
	{"measured", HUNDREDTHS},
	{"used", HUNDREDTHS},
	{"unused", HUNDREDTHS},
	{"efficiency", .rewrite = as_percent},
	{NULL},
};

static const TextColumn run_table[] = {
	{"job", .column = "job_id"},
	{"share", .rewrite = or_no_share},
	{"started"},
	{"state"},
	{"held", ROUNDED},
	{"allocated", HUNDREDTHS},
	{"unused", HUNDREDTHS},
	{"efficiency", .rewrite = as_percent},
	{NULL},
};

/* One group's figures. */
typedef struct GroupUse
{
	const UseStudy *use;
	JobGroup group;
	const Efficiencies *efficiencies;
	Listing listing;
	ResourceUse resources[USE_KINDS]; /* those that are shown */
} GroupUse;

static GroupUse
find_figures(const Reply *reply, const UseStudy *use, JobGroup group, bool with_runs)
{
	const Question *question = reply->question;
	const Efficiencies *efficiencies =
		efficiencies_find(use->study, group, option(question, OPTION_UNDER));
	GroupUse found = {use, group, efficiencies,
					  listing_of(question, efficiencies->ledger, efficiencies->above)};
	RunUses worst[USE_KINDS] = {0};

	if (use->study->counting->count > 0)
		check_past_strays(use->study, group);
	if (with_runs)
		find_worst_runs(use->study, 1, group, worst);
	for (int i = 0; i < use->shown.count; i++)
	{
		UseKind kind = use->kinds[i];

		found.resources[i] = (ResourceUse){kind, unit_label(&use->shown.items[i], true),
										   efficiencies->all[kind], .runs = worst[kind]};
		if (reply->form == AS_TEXT || reply->form == AS_HTML)
			order_shares(&found.resources[i], &found.listing, efficiencies->lines[kind]);
	}
	return found;
}

/* What one group lacks, its rows show. The caveats are of all. */
static void
check_all(const UseStudy *use, const GroupUse *found)
{
	UseFigures any = {0};

	for (int i = 0; i < use->shown.count; i++)
	{
		UseFigures all = {0};

		for (int group = 0; group < use->study->groups.count; group++)
			use_add(&all, found[group].resources[i].all, 1);
		check_use(use->study, use->kinds[i], all);
		use_add(&any, all, 1);
	}
	if (any.allocated == 0)
		caveat(use->study->question, "no job ran in the period");
}

static GroupUse *
find_all(Reply *reply, const UseStudy *use, bool with_runs)
{
	GroupUse *found = new_array(GroupUse, use->study->groups.count);

	for (int i = 0; i < use->study->groups.count; i++)
		found[i] = find_figures(reply, use, use->study->groups.items[i], with_runs);
	check_all(use, found);
	reply->counting = &use->shown;
	note_data_age(reply, use->study);
	return found;
}

static void
emit_line(Rows *rows, const GroupUse *found, int resource, int line)
{
	UseFigures figures = found->efficiencies->lines[found->use->kinds[resource]][line];

	rows_line(rows, &found->listing, line);
	rows_counted(rows, &found->use->shown.items[resource], true);
	rows_float(rows, figures.allocated);
	rows_float(rows, figures.measured);
	rows_float(rows, figures.measured > 0 ? figures.used : NAN);
	rows_float(rows, use_efficiency(figures));
	rows_float(rows, use_unused(figures));
	rows_group(rows, found->group);
	rows_emit(rows);
}

static void
emit_runs(Rows *rows, const GroupUse *found, int resource)
{
	const RunUses *runs = &found->resources[resource].runs;

	for (int i = 0; i < runs->count; i++)
	{
		const RunUse *run = &runs->items[i];

		rows_text(rows, run->job_id);
		rows_text(rows, run->share);
		rows_counted(rows, &found->use->shown.items[resource], true);
		rows_float(rows, run->held);
		rows_float(rows, run->figures.allocated);
		rows_float(rows, run->figures.used);
		rows_float(rows, use_efficiency(run->figures));
		rows_float(rows, use_unused(run->figures));
		rows_time(rows, run->started);
		rows_text(rows, run->state);
		rows_text(rows, run->partition);
		rows_emit(rows);
	}
}

static void
print_findings(Reply *reply, const GroupUse *found)
{
	Sentences findings = use_findings(found->resources, found->use->shown.count);

	print_sentence(reply, use_caption(found->use->study, found->group, "Efficiency"));
	print_sentence(reply, "");
	for (int i = 0; i < findings.count; i++)
		print_sentence(reply, findings.items[i]);
	print_sentence(reply, "");
}

static void
print_shares(Reply *reply, const GroupUse *found, int place)
{
	const ResourceUse *resource = &found->resources[place];

	for (int i = 0; i < resource->shares.count; i++)
		emit_line(reply->rows, found, place, resource->shares.items[i].line);
	print_table(reply,
				psprintf("%s, in %s. %s", use_heading(resource->kind), resource->unit,
						 use_note(resource->kind)),
				share_table);
}

static void
print_runs(Reply *reply, const GroupUse *found, int place)
{
	const ResourceUse *resource = &found->resources[place];

	emit_runs(reply->rows, found, place);
	print_table(reply,
				psprintf("%s: the jobs that left the most %s unused. %s",
						 use_heading(resource->kind), resource->unit, use_note(resource->kind)),
				run_table);
}

static void
write_pages(Reply *reply, const UseStudy *use, const GroupUse *found)
{
	const Study *study = use->study;

	for (int i = 0; i < study->groups.count; i++)
	{
		Frame frame = frame_of(reply->question, "Efficiency", &study->groups, i);

		efficiency_page_write(&reply->text, &frame, study->during, found[i].resources,
							  use->shown.count);
	}
}

static void
print_group(Reply *reply, const GroupUse *found)
{
	print_findings(reply, found);
	for (int i = 0; i < found->use->shown.count; i++)
		if (found->resources[i].all.measured > 0)
			print_shares(reply, found, i);
}

static void
emit_group(Reply *reply, const GroupUse *found)
{
	int count = found->use->shown.count;

	for (int line = 0; line < found->listing.count; line++)
		for (int i = 0; i < count; i++)
			emit_line(reply->rows, found, i, found->listing.lines[line]);
}

/* The caveats of all the jobs come last, so that they are warnings but on no group's page. */
static void
give_split(Reply *reply, const UseStudy *use)
{
	refuse_both(reply->question, OPTION_SPLIT, OPTION_BY);
	write_efficiency_split(reply, use);
	find_all(reply, use, false);
}

/* The page of a chosen share has its worst jobs. */
static void
give_efficiency(Reply *reply)
{
	Question *question = reply->question;
	const UseStudy *use = use_study_open(question);

	if (option_given(question, OPTION_SPLIT))
		return give_split(reply, use);

	const GroupUse *found =
		find_all(reply, use, reply->form == AS_HTML && option_given(question, OPTION_UNDER));

	if (reply->form == AS_HTML)
		return write_pages(reply, use, found);
	reply->columns = columns_around_group(
		question, "name parent depth resource unit allocated measured used efficiency unused", "");
	reply->metrics = &metrics;
	for (int i = 0; i < use->study->groups.count; i++)
		if (reply->form == AS_TEXT)
			print_group(reply, &found[i]);
		else
			emit_group(reply, &found[i]);
}

static void
prepare_worst(Question *question)
{
	option_only_for(question, OPTION_BY, "the efficiency of shares");
	if (!option_is(question, OPTION_FORMAT, "html"))
		option_only_for(question, OPTION_DEPTH, "the efficiency of shares");
	prepare_efficiency(question);
}

static void
give_worst(Reply *reply)
{
	const UseStudy *use = use_study_open(reply->question);

	if (option_given(reply->question, OPTION_SPLIT))
		return give_split(reply, use);

	const GroupUse *found = find_all(reply, use, true);

	if (reply->form == AS_HTML)
		return write_pages(reply, use, found);
	reply->metrics = &run_metrics;
	if (reply->form == AS_TEXT)
		print_findings(reply, found);
	for (int i = 0; i < use->shown.count; i++)
		if (reply->form != AS_TEXT)
			emit_runs(reply->rows, found, i);
		else if (found->resources[i].runs.count > 0)
			print_runs(reply, found, i);
}

const Answer efficiency_answer = {"fairshare_efficiency", EFFICIENCY, .prepare = prepare_efficiency,
								  .give = give_efficiency};

static const OptionId of_shares[] = {OPTION_BY, 0};

const Answer worst_answer = {"fairshare_worst", EFFICIENCY, OPTION_WORST,
							 prepare_worst,		give_worst, .refused = of_shares};

ANSWER_FUNCTION(fairshare_efficiency, efficiency_answer);
ANSWER_FUNCTION(fairshare_worst, worst_answer);
