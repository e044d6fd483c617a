/* The tree from the JSON of sacctmgr, of sshare and of slurmrestd. */
#include "read/slurm/associations.h"

#include "read/slurm/association_list.h"
#include "read/slurm/json_values.h"
#include "read/slurm/limit_list.h"

/* A text that outlives its record. */
static Span
kept_text(const JsonNode *record, const char *path)
{
	return span_of(span_copy(slurm_json_text(record, path)));
}

/* A record of one cluster's tree. */
static ShareRecord *
add_record(Associations *list, const JsonNode *record, Span account, Span user, const char *weight)
{
	associations_check_cluster(list, kept_text(record, "cluster"));
	return associations_add(list, account, user, slurm_json_text(record, "partition"),
							slurm_json_text(record, weight));
}

ShareRecords
associations_read_json(Reader *reader)
{
	SlurmRecords records = {reader, "associations"};
	Associations list;

	associations_init(&list);
	for (const JsonNode *record; (record = slurm_json_next(&records)) != NULL;)
	{
		Span user = slurm_json_text(record, "user");

		limits_write_json(&list.limits, OF_ASSOCIATION, record);

		ShareRecord *share =
			add_record(&list, record, kept_text(record, "account"), user, "shares_raw");

		if (user.length == 0)
			share->parent = kept_text(record, "parent_account");
	}
	return list.shares;
}

/* sshare lists every resource, with or without a limit. */
static Span
read_group_minutes(const JsonNode *record)
{
	const JsonNode *items = json_at(record, "tres.group_minutes");
	StringInfoData text;

	if (items == NULL)
		return span_of("");
	initStringInfo(&text);
	json_foreach(item, items)
	{
		Span name = slurm_json_text(item, "name");
		int64 minutes = slurm_json_number(item, "value");

		if (minutes >= 0 && minutes != SLURM_INFINITE)
			appendStringInfo(&text, "%s%.*s=" INT64_FORMAT, text.len > 0 ? "," : "",
							 SPAN_FORMAT(name), minutes);
	}

	Span kept = span_of(pstrdup(text.data));

	pfree(text.data);
	return kept;
}

ShareRecords
sshare_read_json(Reader *reader)
{
	SlurmRecords records = {reader, "shares"};
	Associations list;

	associations_init(&list);
	for (const JsonNode *record; (record = slurm_json_next(&records)) != NULL;)
	{
		Span name = kept_text(record, "name"), parent = kept_text(record, "parent");

		associations_limit(&list, span_of("GrpTRESMins"), read_group_minutes(record));

		ShareRecord *share = slurm_json_has(record, "type", "USER")
								 ? add_record(&list, record, parent, name, "shares")
								 : add_record(&list, record, name, span_of(""), "shares");

		share->parent = parent;
		share->raw_usage = slurm_json_float(record, "usage");
		if (slurm_json_has(record, "type", "USER"))
			share->factor = slurm_json_float(record, "fairshare.factor");
	}
	associations_settle_usage(&list);
	return list.shares;
}

bool
sacctmgr_recognize_json(Subject subject, const JsonRecord *record)
{
	return slurm_json_is_of(record, "associations", "shares_raw");
}

bool
sshare_recognize_json(Subject subject, const JsonRecord *record)
{
	return slurm_json_is_of(record, "shares", "shares_normalized") &&
		   (record->node == NULL || json_at(record->node, "type"));
}
