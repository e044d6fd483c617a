/* One page for each group: which groups, the names of their files, and the index. */
#include "page/share_page.h"

#include "common/sha2.h"
#include "common/cryptohash.h"
#include "page/words.h"

/*
 * File systems take 255 bytes. A longer name ends in a digest, and so does one with capitals, since
 * some take Hep and hep for one file.
 */
#define LONGEST_STEM 160
#define DIGEST_BYTES 16

static int
compare_names(const void *a, const void *b, void *tree)
{
	return natural_compare(share_name(tree, *(const int *) a), share_name(tree, *(const int *) b));
}

PageGroups
page_groups(const PageSubject *subject, int64 depth)
{
	const ShareTree *tree = subject->tree;
	int end = subject->under == NO_SHARE ? tree->count : tree->nodes[subject->under].end;
	PageGroups groups = {0};
	bool is_reached = false;

	for (int share = Max(subject->under, 0); share < end; share++)
	{
		const ShareNode *node = &tree->nodes[share];

		is_reached |= node->depth == depth;
		if (node->depth == depth ||
			(node->depth < depth && share_is_leaf(tree, share) && !node->user))
			*vector_push(groups) = share;
	}
	if (!is_reached)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("no share is at depth " INT64_FORMAT
					   ", so there is no group to make a page for",
					   depth));
	if (groups.count > MOST_PAGES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("%d groups are more than the %d that can get a page each", groups.count,
					   MOST_PAGES));
	qsort_interruptible(groups.items, groups.count, sizeof(int), compare_names,
						unconstify(ShareTree *, tree));
	return groups;
}

static void
append_digest(StringInfo name, const char *share)
{
	pg_cryptohash_ctx *context = pg_cryptohash_create(PG_SHA256);
	uint8 digest[PG_SHA256_DIGEST_LENGTH];

	if (pg_cryptohash_init(context) < 0 ||
		pg_cryptohash_update(context, (const uint8 *) share, strlen(share)) < 0 ||
		pg_cryptohash_final(context, digest, sizeof(digest)) < 0)
		elog(ERROR, "could not compute a digest: %s", pg_cryptohash_error(context));
	pg_cryptohash_free(context);
	appendStringInfoString(name, "~~");
	for (int i = 0; i < DIGEST_BYTES; i++)
		appendStringInfo(name, "%02x", digest[i]);
}

/*
 * Dots do not, since web servers act on a ".php" anywhere in a name. Nor does a first letter that
 * would make the name an option, or that of the index.
 */
static bool
stays_in_name(const char *share, const char *byte)
{
	if (byte == share && (*byte == '-' || strcmp(share, "index") == 0))
		return false;
	return is_letter(*byte) || is_digit(*byte) || *byte == '_' || *byte == '-';
}

/* Any other byte is ~ and its number. */
const char *
page_file_name(const char *share)
{
	StringInfoData name;
	const char *next = share;
	bool has_capitals = false;

	initStringInfo(&name);
	for (; *next && name.len < LONGEST_STEM; next++)
	{
		has_capitals |= ascii_lower(*next) != *next;
		if (stays_in_name(share, next))
			appendStringInfoChar(&name, *next);
		else
			appendStringInfo(&name, "~%02x", (uint8) *next);
	}
	if (*next || has_capitals)
		append_digest(&name, share);
	appendStringInfoString(&name, ".html");
	return name.data;
}

void
links_page_write(StringInfo out, const Frame *frame, Period period, Strings names,
				 const char *const *files, const char *under)
{
	Sentences summary = {0}, origin = {0};

	if (!period_is_empty(period))
		say(&summary, "%s.", period_words(period, frame->zone));
	say(&summary, "There is a page for each of %s.", count_words(names.count, "group"));
	frame_say_origin(frame, &origin);
	page_begin(out, frame, &summary, &origin);

	/* The command reads this list, to remove the pages of groups that have gone (cli/output/split.c). */
	appendStringInfoString(out, "<ul class=\"groups\"");
	if (under)
		appendStringInfo(out, " data-under=\"%s\"", page_file_name(under));
	appendStringInfoString(out, ">\n");
	for (int i = 0; i < names.count; i++)
		appendStringInfo(out, "<li><a href=\"%s\">%s</a></li>\n", files[i],
						 html_text(names.items[i]));
	appendStringInfoString(out, "</ul>\n");
	page_end(out, frame);
}

void
page_index_write(StringInfo out, const PageSubject *subject, const PageGroups *groups)
{
	Strings names = {new_array(const char *, groups->count), groups->count};
	const char **files = new_array(const char *, groups->count);
	Period period = subject->of_period ? subject->period : (Period){0};

	for (int i = 0; i < groups->count; i++)
	{
		names.items[i] = share_name(subject->tree, groups->items[i]);
		files[i] = page_file_name(names.items[i]);
	}
	links_page_write(out, &subject->frame, period, names, files,
					 share_name(subject->tree, subject->under));
}
