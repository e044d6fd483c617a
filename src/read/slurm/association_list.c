#include "read/slurm/association_list.h"

#include "common/json_text.h"
#include "read/slurm/limit_list.h"

/* How a dump spells fairshare=parent. */
#define INHERITED_SHARE 2147483647

void
associations_init(Associations *list)
{
	*list = (Associations){0};
	name_table_init(&list->names, 0);
	json_object_begin(&list->limits);
}

void
associations_check_cluster(Associations *list, Span cluster)
{
	if (list->cluster.length > 0 && !span_equal(cluster, list->cluster))
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("cluster %s follows cluster %s, and each has a tree of its own", quoted(cluster),
				   quoted(list->cluster)),
			errhint(
				"List one cluster at a time: sacctmgr takes cluster=NAME, and sshare -M NAME."));
	list->cluster = cluster;
}

void
associations_limit(Associations *list, Span heading, Span value)
{
	limit_write(&list->limits, OF_ASSOCIATION, heading, value);
}

static Span
take_limits(Associations *list)
{
	Span limits = span_of(span_copy(json_object_finish(&list->limits)));

	resetStringInfo(&list->limits);
	appendStringInfoChar(&list->limits, '{');
	return limits;
}

/* Slurm's default is 1, which is also what the root has where sshare prints nothing. */
static double
read_weight(Span text)
{
	int64 weight = 1;
	Span rest = text, digits = span_take_digits(&rest);

	if (span_is(text, "parent"))
		return NAN;
	if (text.length > 0 &&
		(!span_to_integer(is_zero_decimal(rest) ? digits : text, &weight) || weight < 0))
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("the share is %s, which is neither a whole number nor \"parent\"",
					   quoted(text)));
	return weight == INHERITED_SHARE ? NAN : (double) weight;
}

static const char *
options_of(bool user, bool inherit)
{
	if (user)
		return inherit ? "{\"user\":true,\"inherit\":true}" : "{\"user\":true}";
	return inherit ? "{\"inherit\":true}" : "{}";
}

Span
association_name(Span account, Span user, Span partition)
{
	Span name = user.length > 0 ? span_join(account, '/', user) : account;

	return user.length > 0 && partition.length > 0 ? span_join(name, '/', partition) : name;
}

ShareRecord *
associations_add(Associations *list, Span account, Span user, Span partition, Span weight)
{
	Span name = association_name(account, user, partition);

	if (account.length == 0)
		refuse_file("an association has no account");
	if (name_table_find(&list->names, name))
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("%s is listed twice", quoted(name)),
			errhint(
				"A user may have an association per partition. Show those with sshare -m, or add Partition to sacctmgr's format."));
	name_table_insert(&list->names, name);

	ShareRecord *share = vector_push(list->shares);

	*share = plain_share(name, user.length > 0 ? account : (Span){0}, read_weight(weight));
	share->limits = take_limits(list);
	share->options = span_of(options_of(user.length > 0, isnan(share->weight)));
	return share;
}

/* What the associations directly under an account have used. */
typedef struct Below
{
	double usage;
	int count;
} Below;

/*
 * The usage of a user who was deleted stays in the account's total. Slurm rounds each figure down, so
 * less than one for each association is no usage.
 */
void
associations_settle_usage(Associations *list)
{
	NameTable accounts;

	name_table_init(&accounts, sizeof(Below));
	for (int i = 0; i < list->shares.count; i++)
	{
		const ShareRecord *share = &list->shares.items[i];

		CHECK_FOR_INTERRUPTS();
		if (share->parent.length == 0)
			continue;

		Below *below = name_payload(&accounts, name_table_enter(&accounts, share->parent));

		*below = (Below){below->usage + share->raw_usage, below->count + 1};
	}
	for (int i = 0; i < list->shares.count; i++)
	{
		ShareRecord *share = &list->shares.items[i];

		CHECK_FOR_INTERRUPTS();
		if (span_contains(share->options, "\"user\""))
			continue;

		const Below *below = name_payload(&accounts, name_table_enter(&accounts, share->name));
		double own = share->raw_usage - below->usage;

		share->raw_usage = own >= Max(below->count, 1) ? own : NAN;
	}
}
