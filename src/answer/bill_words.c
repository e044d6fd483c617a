/* What the text and the pages of an invoice both say. */
#include "answer/bills.h"

#include "answer/input/prices.h"
#include "common/display.h"

const char *
bill_name(const Bill *bill)
{
	return bill->name ? bill->name : "(no share)";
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

const char *
invoice_caption(const Study *study)
{
	const char *selection = selection_in_words(study->question, (JobGroup){OPTIONS});

	return psprintf("From %s to %s (%s), for %s%s%s", wall_clock(study->during.start),
					wall_clock(study->during.end), name_of_zone(session_timezone),
					counting_in_words(study->counting, true), selection ? " of the jobs with " : "",
					selection ? selection : "");
}
