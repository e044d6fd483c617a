#include "read/slurm_duration.h"

#include "read/table.h"

static inline bool
take_count(Span *text, int64 *count)
{
	int length = 0;
	int64 value = 0;

	for (; length < text->length && is_digit(text->data[length]); length++)
		value = 10 * Min(value, PG_INT64_MAX / 100) + text->data[length] - '0';
	*count = value;
	if (length > 0)
		*text = (Span){text->data + length, text->length - length};
	return length > 0 && length <= 10;
}

static bool
means_no_duration(Span text)
{
	return slurm_is_unset(text) || span_is(text, "UNLIMITED") || span_is(text, "Partition_Limit") ||
		   span_is(text, "infinite") || span_is(text, "INVALID") || span_is(text, "NOT_SET");
}

bool
slurm_read_duration(Span text, int unit, int64 *duration)
{
	int64 days = 0, parts[3] = {0}, microseconds = 0;
	int count = 1;
	const Span whole = text;

	*duration = NO_DURATION;
	if (!take_count(&text, &parts[0]))
		return means_no_duration(whole);

	bool has_days = span_skip(&text, "-");

	if (has_days)
	{
		days = parts[0];
		if (!take_count(&text, &parts[0]))
			return false;
	}
	for (; count < 3 && span_skip(&text, ":"); count++)
		if (!take_count(&text, &parts[count]) || parts[count] >= 60)
			return false;
	if (span_skip(&text, "."))
	{
		Span decimals = span_take_digits(&text);

		for (int i = 0; i < 6; i++)
			microseconds = 10 * microseconds + (i < decimals.length ? decimals.data[i] - '0' : 0);
	}

	/* After days the parts begin with hours; otherwise they end with seconds. */
	int64 seconds;

	if (has_days || count == 3)
		seconds =
			days * SECS_PER_DAY + parts[0] * SECS_PER_HOUR + parts[1] * SECS_PER_MINUTE + parts[2];
	else if (count == 2)
		seconds = parts[0] * SECS_PER_MINUTE + parts[1];
	else
		seconds = parts[0] * unit;
	if (text.length > 0 || seconds >= LONGEST_DURATION / USECS_PER_SEC)
		return false;
	*duration = seconds * USECS_PER_SEC + microseconds;
	return true;
}
