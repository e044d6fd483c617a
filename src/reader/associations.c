#include "reader/associations.h"

#include "common/name_table.h"

#define LISTING_COMMAND "sacctmgr -P show assoc format=Account,User,Partition,Share,ParentName"

/* How a dump spells fairshare=parent. */
#define INHERITED_SHARE 2147483647

enum
{
	CLUSTER,
	ID,
	PARENT_ID,
	PARENT_NAME,
	ACCOUNT,
	USER,
	PARTITION,
	SHARE,
	RAW_SHARES,
	RAW_USAGE
};

static const Heading headings[] = {
	{"Cluster", CLUSTER},		 {"ID", ID},
	{"ParentID", PARENT_ID},	 {"Par ID", PARENT_ID},
	{"ParentName", PARENT_NAME}, {"Par Name", PARENT_NAME},
	{"Account", ACCOUNT},		 {"User", USER},
	{"Partition", PARTITION},	 {"Share", SHARE},
	{"Fairshare", SHARE},		 {"RawShares", RAW_SHARES},
	{"Raw Shares", RAW_SHARES},	 {"RawUsage", RAW_USAGE},
	{"Raw Usage", RAW_USAGE},	 {NULL},
};

typedef struct TreeReader
{
	Associations list;
	NameTable names;
	Span cluster;
} TreeReader;

/* Slurm's default is 1, which is also what the root has where sshare prints nothing. */
static double
read_weight(Span text)
{
	int64 weight = 1;

	if (span_is(text, "parent"))
		return NAN;
	if (text.length > 0 && (!span_to_integer(text, &weight) || weight < 0))
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("the share is %s, which is neither a whole number nor \"parent\"",
					   quoted(text)));
	return weight == INHERITED_SHARE ? NAN : (double) weight;
}

static void
check_cluster(TreeReader *reader, Span cluster)
{
	if (reader->cluster.length > 0 &&
		(cluster.length != reader->cluster.length ||
		 memcmp(cluster.data, reader->cluster.data, cluster.length) != 0))
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("cluster %s follows cluster %s, and each has a tree of its own", quoted(cluster),
				   quoted(reader->cluster)),
			errhint(
				"List one cluster at a time: sacctmgr takes cluster=NAME, and sshare -M NAME."));
	reader->cluster = cluster;
}

static Association *
add_association(TreeReader *reader, Span account, Span user, Span partition, Span weight)
{
	const char *name = user.length == 0
						   ? span_copy(account)
						   : psprintf("%.*s/%.*s%s%.*s", SPAN_FORMAT(account), SPAN_FORMAT(user),
									  partition.length > 0 ? "/" : "", SPAN_FORMAT(partition));

	if (account.length == 0)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("an association has no account"));
	if (name_table_find(&reader->names, span_of(name)))
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT), errmsg("\"%s\" is listed twice", name),
			errhint(
				"A user may have an association per partition. Show those with sshare -m, or add Partition to sacctmgr's format."));
	name_table_insert(&reader->names, span_of(name));

	Association association = {name, user.length > 0 ? span_copy(account) : NULL,
							   read_weight(weight), NAN, user.length > 0};

	*vector_push(reader->list) = association;
	return &reader->list.items[reader->list.count - 1];
}

/* A value up to the next colon. In quotes it may hold colons, and quotes that no colon follows. */
static Span
take_dump_value(Span *rest)
{
	*rest = span_trim(*rest);
	if (rest->length == 0 || (rest->data[0] != '\'' && rest->data[0] != '"'))
		return span_trim(span_split(rest, ':'));

	for (int end = 1; end < rest->length; end++)
		if (rest->data[end] == rest->data[0] &&
			(end + 1 == rest->length || rest->data[end + 1] == ':'))
		{
			Span value = {rest->data + 1, end - 1};

			*rest = (Span){rest->data + end + 1, rest->length - end - 1};
			span_skip(rest, ":");
			return value;
		}
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("the quote in %s is not closed", quoted(*rest)));
}

static void
read_dump_options(Span rest, Span *weight, Span *partition)
{
	while (rest.length > 0)
	{
		Span key = span_trim(span_split(&rest, '='));
		Span value = rest.data ? take_dump_value(&rest) : span_of("");

		/* A value with bare colons, such as a wall time, leaves its tail before the next key. */
		for (Span tail = key; tail.data;)
			key = span_split(&tail, ':');
		if (span_is(key, "Fairshare") || span_is(key, "Share") || span_is(key, "Shares"))
			*weight = value;
		else if (span_is(key, "Partition"))
			*partition = value;
	}
}

/* A Parent line names the account that the Account and User lines after it belong to. */
static void
read_dump(TreeReader *reader, Lines *lines)
{
	const Span none = span_of("");
	Span parent = span_of("root");

	for (Span line; lines_next_filled(lines, &line);)
	{
		Span rest = span_trim(line), kind = span_trim(span_split(&rest, '-'));
		Span weight = none, partition = none;
		bool known = rest.data &&
					 (span_is(kind, "Cluster") || span_is(kind, "Parent") ||
					  span_is(kind, "Account") || span_is(kind, "User") || span_is(kind, "QOS"));

		if (!known && (span_skip(&kind, "#") || reader->list.count == 0))
			continue;
		if (!known)
			ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
					errmsg("%s is no line of a sacctmgr dump", quoted(line)));
		if (span_is(kind, "QOS"))
			continue;

		Span name = take_dump_value(&rest);

		read_dump_options(rest, &weight, &partition);
		if (reader->list.count == 0)
			add_association(reader, span_of("root"), none, none,
							span_is(kind, "Cluster") ? weight : none);
		if (span_is(kind, "Cluster"))
			check_cluster(reader, name);
		else if (span_is(kind, "Parent"))
			parent = name;
		else if (span_is(kind, "User"))
			add_association(reader, parent, name, partition, weight);
		else
			add_association(reader, name, none, none, weight)->parent = span_copy(parent);
	}
}

/* An account of a listing, with what may tell its parent. */
typedef struct Account
{
	int index;
	int line;
	int indent;
	Span parent_id;
} Account;

typedef VECTOR(Account) Accounts;

static void
link_by_id(TreeReader *reader, const Accounts *accounts, const NameTable *ids, Lines *lines)
{
	for (int i = 0; i < accounts->count; i++)
	{
		const Account *account = &accounts->items[i];
		const NameEntry *parent = name_table_find(ids, account->parent_id);

		lines->current = account->line;
		if (parent)
			reader->list.items[account->index].parent = *(const char **) name_payload(ids, parent);
		else if (account->parent_id.length > 0 && !span_is(account->parent_id, "0"))
			ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
					errmsg("no account has the ParentID %s", quoted(account->parent_id)));
	}
}

/* An account's parent is the last one before it that is indented less. */
static void
link_by_indent(TreeReader *reader, const Accounts *accounts, bool from_sshare)
{
	int *above = new_array(int, accounts->count), depth = 0, tops = 0;

	for (int i = 0; i < accounts->count; i++)
	{
		while (depth > 0 && accounts->items[above[depth - 1]].indent >= accounts->items[i].indent)
			depth--;
		if (depth > 0)
			reader->list.items[accounts->items[i].index].parent =
				reader->list.items[accounts->items[above[depth - 1]].index].name;
		tops += depth == 0;
		above[depth++] = i;
	}
	if (tops > 1 && (!from_sshare || name_table_find(&reader->names, span_of("root"))))
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg(
				"this listing does not say which account is under which: it has neither ParentName nor the indents of a tree"),
			errhint("Use: %s", LISTING_COMMAND));
}

static double
read_usage(const Table *table)
{
	Span text = table_field(table, RAW_USAGE);
	double usage = NAN;

	if (text.length > 0 && (!span_to_float(text, &usage) || usage < 0))
		table_refuse(table, RAW_USAGE, "a number");
	return usage;
}

static void
read_listing(TreeReader *reader, Table *table)
{
	Accounts accounts = {0};
	NameTable ids;
	bool from_sshare = table_has(table, RAW_SHARES);

	if (!table_has(table, ACCOUNT) || (!from_sshare && !table_has(table, SHARE)))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("the columns Account and either Share or RawShares are needed"),
				errhint("Use sshare -a -m -P, or: %s", LISTING_COMMAND));

	name_table_init(&ids, sizeof(char *));
	while (table_next(table))
	{
		Span account = table_field(table, ACCOUNT), parent = table_field(table, PARENT_NAME);
		double usage = read_usage(table);

		check_cluster(reader, table_field(table, CLUSTER));

		Association *association = add_association(
			reader, account, table_field(table, USER), table_field(table, PARTITION),
			table_field(table, from_sshare ? RAW_SHARES : SHARE));

		if (association->user)
		{
			association->raw_usage = usage;
			continue;
		}
		association->parent = parent.length > 0 ? span_copy(parent) : NULL;
		*(const char **) name_payload(&ids, name_table_enter(&ids, table_field(table, ID))) =
			association->name;
		*vector_push(accounts) = (Account){reader->list.count - 1, table->lines->current,
										   (int) (account.data - table_raw(table, ACCOUNT).data),
										   table_field(table, PARENT_ID)};
	}

	if (table_has(table, PARENT_NAME))
		return;
	if (table_has(table, ID) && table_has(table, PARENT_ID))
		link_by_id(reader, &accounts, &ids, table->lines);
	else
		link_by_indent(reader, &accounts, from_sshare);
}

Associations
associations_read(Lines *lines)
{
	TreeReader reader = {0};
	Table table;

	name_table_init(&reader.names, 0);
	if (lines_have(*lines, "Cluster - ") || lines_have(*lines, "Parent - "))
		read_dump(&reader, lines);
	else if (table_open(&table, lines, headings, (Strings){0}, "sshare -a -m -P"))
		read_listing(&reader, &table);
	return reader.list;
}
