/* A report for people to read: its table, what has changed, and its chart. */
#include "answer/report.h"

#include "answer/division.h"
#include "answer/output/aside.h"
#include "answer/previous.h"
#include "answer/study_figures.h"
#include "page/previous.h"

static void
print_chart_line(const char *line, void *reply)
{
	print_sentence(reply, line);
}

/* The listing may have names that used nothing in this period. */
static void
print_chart(Reply *reply, const Standings *standings, JobGroup group)
{
	const Listing *listing = &standings->listing;
	ShareReport report = standings->reports[0].report;
	int *order = new_array(int, listing->count), count = 0;

	for (int i = 0; i < listing->count; i++)
	{
		int own = ledger_same_line(report.ledger, listing->ledger, listing->lines[i]);

		if (own >= 0)
			order[count++] = own;
	}
	report.order = order;
	share_chart_draw(&report, count, print_chart_line, reply);
	if (group.by != OPTIONS)
		print_sentence(reply, "");
}

static void
print_change(Reply *reply, const Study *study, const Standings *standings, JobGroup group)
{
	const char *under = option(study->question, OPTION_UNDER);
	UseChange changes[MAX_COUNTED] = {0};

	for (int i = 0; i < study->counting->count; i++)
	{
		const char *unit = unit_label(&study->counting->items[i], true);

		if (under)
			changes[i] = (UseChange){unit, use_in(&standings->reports[i].report, under),
									 use_in(standings->previous[i], under)};
		else
			changes[i] =
				(UseChange){unit, total_use(study, group, i), total_use(study->previous, group, i)};
	}
	print_sentence(reply, change_words(changes, study->counting->count, study->previous->during,
									   session_timezone, plain_number));
	print_sentence(reply, "");
}

void
print_standings(Reply *reply, const Study *study, const Standings *standings, JobGroup group,
				const char *period)
{
	const char *caption = study_caption(study, group, &standings->capacities);

	if (option_given(study->question, OPTION_COMPARE))
	{
		Period other = previous_period(study, period);

		caption = psprintf("%s; previous is from %s to %s", caption, wall_clock(other.start),
						   wall_clock(other.end));
	}
	print_table(reply, caption, report_layout(study)->table);
	if (study->previous)
		print_change(reply, study, standings, group);
	print_divisions(reply, study, group, &standings->capacities, &standings->reserved);
	if (study->counting->count == 1)
		print_chart(reply, standings, group);
}
