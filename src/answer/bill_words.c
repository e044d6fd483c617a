/* What the text and the pages of an invoice both say. */
#include "answer/bills.h"

#include "answer/input/accounts.h"
#include "answer/input/prices.h"
#include "answer/output/aside.h"
#include "common/display.h"

const char *
bill_name(const Bill *bill)
{
	return bill->name ? bill->name : NO_SHARE_NAME;
}

const char *
bill_remark(const Bill *bill)
{
	return bill->name && !bill->is_in_tree ? "not in the tree" : NULL;
}

/* People name the last day of a time, not the one after it. */
static const char *
end_in_words(TimestampTz end)
{
	Figure moment = display_time_in(end, session_timezone);

	if (strchr(moment.text, ':'))
		return pstrdup(moment.text);

	Figure before = display_time_in(end - USECS_PER_HOUR, session_timezone);

	return pnstrdup(before.text, strcspn(before.text, " "));
}

const char *
item_in_words(const Study *study, const BillItem *item)
{
	StringInfoData words;

	initStringInfo(&words);
	appendStringInfoString(&words, item->resource->name);
	if (item->partition.data)
		appendStringInfo(&words, ", partition %.*s", SPAN_FORMAT(item->partition));
	if (item->qos.data)
		appendStringInfo(&words, ", qos %.*s", SPAN_FORMAT(item->qos));
	if (item->during.start > study->during.start)
		appendStringInfo(&words, ", from %s",
						 display_time_in(item->during.start, session_timezone).text);
	if (item->during.end < study->during.end)
		appendStringInfo(&words, ", to %s", end_in_words(item->during.end));
	return words.data;
}

const char *
money_in_words(const Study *study, const char *amount)
{
	const char *currency = study->question->prices->list.currency;

	if (currency == NULL)
		return amount;
	return is_letter(*currency) ? psprintf("%s %s", amount, currency)
								: psprintf("%s%s", currency, amount);
}

const char *
unpriced_in_words(const Study *study, const BillSums *sums, const char *(*figure)(Numeric quantity))
{
	const char *words = NULL;

	for (int i = 0; i < study->counting->count; i++)
	{
		if (sums->unpriced[i] == NULL)
			continue;

		const char *part =
			psprintf("%s %s", figure(sums->unpriced[i]), study->counting->items[i].unit_over_time);

		words = words ? psprintf("%s and %s", words, part) : part;
	}
	return words;
}

/* What the bills have a line of, or the option `resource` names. What else is counted may tell of others' use. */
static const char *
resources_in_words(const Study *study, Bills bills)
{
	const Counting *all = study->counting,
				   *asked = counting_new(resources_asked_for(study->question));
	bool has_line[MAX_COUNTED] = {0};
	Counting named = {0};

	for (Bill **bill = bills.items; bill < bills.items + bills.count; bill++)
		for (int i = 0; i < (*bill)->lines.count; i++)
		{
			const BillLine *line = (*bill)->lines.items[i];

			if (line->own.quantity)
				has_line[line->item->resource - all->items] = true;
		}
	for_each_counted(resource, all)
		if (has_line[resource - all->items] || (option_given(study->question, OPTION_RESOURCE) &&
												counting_find(asked, resource->name)))
			named.items[named.count++] = *resource;
	return counting_in_words(&named, true);
}

const char *
invoice_caption(const Study *study, Bills bills)
{
	const char *selection = selection_in_words(study->question, (JobGroup){OPTIONS});
	const char *what = resources_in_words(study, bills);

	if (selection)
		what = psprintf("%s%sthe jobs with %s", what ? what : "", what ? " of " : "", selection);
	return psprintf("From %s to %s (%s)%s%s", wall_clock(study->during.start),
					wall_clock(study->during.end), name_of_zone(session_timezone),
					what ? ", for " : "", what ? what : "");
}
