/* The listings of sshare and sacctmgr, and which account is under which. */
#include "read/slurm/associations.h"

#include "read/slurm/association_list.h"
#include "read/csv/csv.h"

#define LISTING_COMMAND "sacctmgr -P show assoc format=Account,User,Partition,Share,ParentName"

/* sshare prints six decimals. */
#define NORM_SHARES_ROUNDING 5.1e-7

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
	NORM_SHARES,
	RAW_USAGE
};

static const Heading headings[] = {
	{"Cluster", CLUSTER},
	{"ID", ID},
	{"ParentID", PARENT_ID},
	{"Par ID", PARENT_ID},
	{"ParentName", PARENT_NAME},
	{"Par Name", PARENT_NAME},
	{"Account", ACCOUNT},
	{"User", USER},
	{"Partition", PARTITION},
	{"Share", SHARE},
	{"Fairshare", SHARE},
	{"RawShares", RAW_SHARES},
	{"Raw Shares", RAW_SHARES},
	{"RawUsage", RAW_USAGE},
	{"Raw Usage", RAW_USAGE},
	{"NormShares", NORM_SHARES},
	{NULL},
};

/* An account of a listing, with what may tell its parent. */
typedef struct Account
{
	int index;
	int64 line;
	int indent;
	Span parent_id;
} Account;

typedef VECTOR(Account) Accounts;

static void
link_by_id(Associations *list, const Accounts *accounts, const NameTable *ids, Lines *lines)
{
	for (int i = 0; i < accounts->count; i++)
	{
		const Account *account = &accounts->items[i];
		const NameEntry *parent = name_table_find(ids, account->parent_id);

		lines->current = account->line;
		if (parent)
			list->shares.items[account->index].parent = *(Span *) name_payload(ids, parent);
		else if (account->parent_id.length > 0 && !span_is(account->parent_id, "0"))
			refuse_file("no account has the ParentID %s", quoted(account->parent_id));
	}
}

/* An account's parent is the last one before it that is indented less. */
static void
link_by_indent(Associations *list, const Accounts *accounts, bool from_sshare, Lines *lines)
{
	int *above = new_array(int, accounts->count), depth = 0;
	const Account *second_top = NULL;
	bool indented = false;

	for (int i = 0; i < accounts->count; i++)
	{
		while (depth > 0 && accounts->items[above[depth - 1]].indent >= accounts->items[i].indent)
			depth--;
		if (depth > 0)
			list->shares.items[accounts->items[i].index].parent =
				list->shares.items[accounts->items[above[depth - 1]].index].name;
		else if (i > 0 && second_top == NULL)
			second_top = &accounts->items[i];
		indented |= accounts->items[i].indent > 0;
		above[depth++] = i;
	}
	if (second_top == NULL || (from_sshare && !name_table_find(&list->names, span_of("root"))))
		return;
	if (!indented)
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg(
				"this listing does not say which account is under which: it has neither ParentName nor the indents of a tree"),
			errhint("Use: %s", LISTING_COMMAND));
	lines->current = second_top->line;
	refuse_file("%s is not indented under %s, so its place in the tree is unknown",
				quoted(list->shares.items[second_top->index].name),
				quoted(list->shares.items[accounts->items[0].index].name));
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

static void __attribute__((noreturn)) refuse_no_weights(const char *message)
{
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT), errmsg("%s", message),
			errhint("Use sshare -a -m -P, or: %s", LISTING_COMMAND));
}

/* The root's says nothing. Any other 0 may be a rounded figure, or a share that is inherited. */
static double
read_norm_shares(const Table *table, bool is_top)
{
	double fraction;

	if (!span_to_float(table_field(table, NORM_SHARES), &fraction) || fraction < 0 || fraction > 1)
		table_refuse(table, NORM_SHARES, "a fraction");
	if (fraction == 0 && !is_top)
		refuse_no_weights("without RawShares, a NormShares of 0 does not tell the weight");
	return is_top && fraction == 0 ? 1 : fraction;
}

/*
 * Under Fair Tree, NormShares is a share's part among its siblings. Where they do not add up to 1,
 * it is multiplied down the tree, or some inherit theirs or are hidden.
 */
static void
check_norm_shares(const Associations *list, Lines *lines)
{
	typedef struct Family
	{
		double sum;
		int count;
	} Family;
	NameTable families;

	lines->current = 0;
	name_table_init(&families, sizeof(Family));
	for (int pass = 0; pass < 2; pass++)
		for (int i = 0; i < list->shares.count; i++)
		{
			const ShareRecord *share = &list->shares.items[i];

			CHECK_FOR_INTERRUPTS();
			if (share->parent.length == 0)
				continue;

			Family *family = name_payload(&families, name_table_enter(&families, share->parent));

			if (pass == 0)
				*family = (Family){family->sum + share->weight, family->count + 1};
			else if (fabs(family->sum - 1) > family->count * NORM_SHARES_ROUNDING)
				refuse_no_weights(psprintf(
					"there is no RawShares, and the NormShares under %s do not add up to 1",
					quoted(share->parent)));
		}
}

static void
read_listing(Associations *list, Table *table)
{
	Accounts accounts = {0};
	NameTable ids;
	bool from_sshare = table_has(table, RAW_SHARES) || table_has(table, NORM_SHARES);
	bool by_fractions = from_sshare && !table_has(table, RAW_SHARES);

	if (!table_has(table, ACCOUNT) || (!from_sshare && !table_has(table, SHARE)))
		refuse_no_weights("the columns Account and either Share or RawShares are needed");

	name_table_init(&ids, sizeof(Span));
	while (table_next(table))
	{
		Span account = table_field(table, ACCOUNT), parent = table_field(table, PARENT_NAME);
		double usage = read_usage(table), factor;

		associations_check_cluster(list, table_field(table, CLUSTER));
		for (int i = 0; i < table->names.count; i++)
			associations_limit(list, table->names.items[i], span_trim(table->fields[i]));

		/* In sshare's output, FairShare is a factor and no weight. */
		ShareRecord *association =
			associations_add(list, account, table_field(table, USER), table_field(table, PARTITION),
							 table_field(table, from_sshare ? RAW_SHARES : SHARE));

		if (by_fractions)
			association->weight = read_norm_shares(table, list->shares.count == 1);
		association->raw_usage = usage;
		if (from_sshare && span_to_float(table_field(table, SHARE), &factor))
			association->factor = factor;
		if (table_field(table, USER).length > 0)
			continue;
		association->parent = parent;
		*(Span *) name_payload(&ids, name_table_enter(&ids, table_field(table, ID))) =
			association->name;
		*vector_push(accounts) = (Account){list->shares.count - 1, table->lines->current,
										   (int) (account.data - table_raw(table, ACCOUNT).data),
										   table_field(table, PARENT_ID)};
	}

	if (!table_has(table, PARENT_NAME) && table_has(table, ID) && table_has(table, PARENT_ID))
		link_by_id(list, &accounts, &ids, table->lines);
	else if (!table_has(table, PARENT_NAME))
		link_by_indent(list, &accounts, from_sshare, table->lines);
	if (by_fractions)
		check_norm_shares(list, table->lines);
	associations_settle_usage(list);
}

ShareRecords
associations_read(Reader *reader)
{
	Lines *lines = &reader->lines;
	Associations list;

	associations_init(&list);
	if (lines_have(*lines, "Cluster - ") || lines_have(*lines, "Parent - "))
		associations_read_dump(&list, lines);
	else if (table_open(&reader->table, lines, headings, reader->options.columns,
						"sshare -a -m -P"))
		read_listing(&list, &reader->table);
	return list.shares;
}

bool
sshare_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	Table table = {0};

	if (table_read_header(&table, line, headings))
		return table_has(&table, RAW_SHARES) || table_has(&table, NORM_SHARES);
	return (fixed_width_roles(line, headings) & 1 << ACCOUNT) &&
		   (span_contains(line, "RawShares") || span_contains(line, "Raw Shares"));
}

/* A user's own file may have the columns account and share too, of jobs or beside a weight. */
static bool
is_users_own(const Reader *reader, const Table *table, Span line)
{
	const ReadOptions *options = &reader->options;
	Table csv = {0};

	if (csv_read_header(&csv, options, SUBJECT_SHARES, line, &(Lines){0}))
		return !span_is(table->delimiter, "|") ||
			   role_find(ROLE_WEIGHT, csv.names.items, csv.names.count, &options->roles) >= 0;
	return role_find(ROLE_AMOUNT, table->names.items, table->names.count, &options->roles) >= 0;
}

bool
sacctmgr_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	const uint64 both = 1 << ACCOUNT | 1 << SHARE;
	Table table = {0};

	if (is_dump_line(line))
		return true;
	if (table_read_header(&table, line, headings))
		return table_has(&table, ACCOUNT) && table_has(&table, SHARE) &&
			   !is_users_own(reader, &table, line);
	return (fixed_width_roles(line, headings) & both) == both;
}
