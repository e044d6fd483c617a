#include "answer/judgement.h"

#include "common/json_text.h"
#include "sim/nodes/schedule_sql.h"

/* A single partition's figures are the whole's. */
static bool
has_parts(const Replayed *baseline)
{
	return baseline->likenesses.count > 1 && !isnan(baseline->observed.mean);
}

static void
write_figure(StringInfo json, const char *key, double value)
{
	if (isnan(value))
		json_write_string(json, key, NULL);
	else
		json_write_float(json, key, value);
}

static const char *
parts_as_json(const Likenesses *parts)
{
	StringInfoData json;

	json_object_begin(&json);
	for (const Likeness *part = parts->items; part < parts->items + parts->count; part++)
	{
		json_write_open(&json, part->partition ? part->partition : "", '{');
		write_figure(&json, "jobs", part->jobs);
		write_figure(&json, "observed_mean_wait", part->observed);
		write_figure(&json, "baseline_mean_wait", part->replayed);
		write_figure(&json, "baseline_ratio", likeness_ratio(part));
		write_figure(&json, "beside_free_room", part->beside_free_room);
		appendStringInfoChar(&json, '}');
	}
	return span_copy(json_object_finish(&json));
}

static const char *
verdict_of(const Replayed *each)
{
	if (each->is_baseline)
		return "baseline";
	if (each->loses_jobs)
		return "loses_jobs";
	return each->is_best ? "best" : NULL;
}

void
rows_judgement(Rows *rows, const Replayed *each, const ReplayGroup *group)
{
	const Replayed *baseline = group->baseline;
	Likeness whole = likeness_of(baseline);

	rows_text(rows, baseline->policy);
	rows_float(rows, whole.replayed);
	rows_float(rows, likeness_ratio(&whole));
	rows_float(rows, whole.beside_free_room);
	rows_float(rows, each->least_gain);
	rows_float(rows, each->most_gain);
	rows_text(rows, verdict_of(each));
	if (has_parts(baseline))
		rows_jsonb(rows, parts_as_json(&baseline->likenesses));
	else
		rows_value(rows, NULL);
}

static void
print_sentences(Reply *reply, Sentences sentences, const char *indent)
{
	for (int i = 0; i < sentences.count; i++)
		print_sentence(reply, psprintf("%s%s", indent, sentences.items[i]));
}

void
print_likenesses(Reply *reply, ReplayGroups groups, bool is_by_partition)
{
	Sentences ranges = {0};

	for_each_replay_group(group, groups)
	{
		Sentences whole = {0}, parts = {0};

		say_likeness(&whole, group, is_by_partition);
		for (int i = 0; has_parts(group->baseline) && i < group->baseline->likenesses.count; i++)
			say_part(&parts, &group->baseline->likenesses.items[i]);
		print_sentences(reply, whole, "");
		print_sentences(reply, parts, "  ");
	}
	say_ranges(&ranges, groups);
	print_sentences(reply, ranges, "");
	print_sentence(reply, "");
}

void
print_gains(Reply *reply, const ReplayGroup *group, bool is_by_partition)
{
	Sentences gains = {0}, findings = {0};

	for_each_replayed(each, group)
		if (*gain_words(each, group))
			say(&gains, "%s is %s", replayed_name(each, group), gain_words(each, group));
	say_best(&findings, group, is_by_partition);
	if (gains.count > 0 && replay_group_is_off(group))
		print_sentence(
			reply,
			"The table has the replay's own waits, and these ranges estimate the real ones. Against the observed one, the real mean wait of");
	else if (gains.count > 0)
		print_sentence(reply, "Against the baseline's, the mean wait of");
	print_sentences(reply, gains, "  ");
	print_sentences(reply, findings, "");
	if (gains.count + findings.count > 0)
		print_sentence(reply, "");
}
