/* fairshare_versus: why one user's jobs rank behind another's, in sentences. */
#include "answer/answers.h"

#include "answer/asked.h"
#include "answer/output/aside.h"
#include "answer/scheduling.h"

typedef VECTOR(int) UserShares;

typedef struct Ranking
{
	Reply *reply;
	const ShareTree *tree;
	FactorAlgorithm algorithm;
	const ShareFactor *lines; /* by share */
	double *factors;		  /* sshare's, or else those of the lines */
} Ranking;

/* Whether the name is account/user or account/user/partition, and the user is given with or without the account. */
static bool
is_of_user(const char *name, Span user)
{
	Span rest = span_of(name), account = span_split(&rest, '/');

	if (rest.data == NULL)
		return false;

	Span own = span_split(&rest, '/');

	return span_equal(own, user) || span_equal((Span){name, account.length + 1 + own.length}, user);
}

static void
print_gap(Reply *reply)
{
	if (reply->form == AS_TEXT)
		print_sentence(reply, "");
}

/* A share of that very name, or else each of that user's. */
static UserShares
find_associations(const Ranking *ranking, const char *user)
{
	const ShareTree *tree = ranking->tree;
	int named = share_find(tree, span_of(user));
	UserShares found = {0};
	StringInfoData names;

	initStringInfo(&names);
	for (int share = 0; share < tree->count; share++)
		if (named != NO_SHARE ? share == named : is_of_user(share_name(tree, share), span_of(user)))
		{
			appendStringInfo(&names, "%s%s", found.count > 0 ? ", " : "", share_name(tree, share));
			*vector_push(found) = share;
		}
	if (found.count == 0)
		refuse("there is no user or share \"%s\" in the tree", user);
	if (found.count > 1)
	{
		reply_line(ranking->reply,
				   psprintf("%s has %d associations, each with a factor of its own: %s.", user,
							found.count, names.data));
		print_gap(ranking->reply);
	}
	return found;
}

static const char *
figure(double value, int decimals, const char *unit)
{
	if (isnan(value))
		return "an unknown part";
	return isinf(value) ? "infinity" : psprintf("%s%s", rounded_text(value, decimals, true), unit);
}

static const char *
percent(double part)
{
	return figure(100 * part, 1, "%");
}

static void
tell_difference(const Ranking *ranking, int share)
{
	if (factors_differ(ranking->factors[share], ranking->lines[share].factor))
		reply_line(
			ranking->reply,
			psprintf(
				"The factor of %s is sshare's. Its shares and usage would give %s, which Slurm may reach at its next calculation. If not, the difference is not explained.",
				share_name(ranking->tree, share), figure(ranking->lines[share].factor, 3, "")));
}

/* Accounts have no factors under Fair Tree, and go by `levels`. Returns the order that it told. */
static int
tell_order(const Ranking *ranking, int one, int other, int levels)
{
	double ours = ranking->factors[one], theirs = ranking->factors[other];
	bool has_factors = !isnan(ours + theirs);
	int order = has_factors ? three_way(ours, theirs) : levels;
	const char *const words[] = {"behind", "level with", "ahead of"};

	reply_line(ranking->reply,
			   psprintf("%s is %s %s%s.", share_name(ranking->tree, one), words[order + 1],
						share_name(ranking->tree, other),
						has_factors ? psprintf(": their fair-share factors are %s and %s",
											   figure(ours, 3, ""), figure(theirs, 3, ""))
									: ""));
	tell_difference(ranking, one);
	tell_difference(ranking, other);
	return order;
}

static const char *
level_in_words(const Ranking *ranking, int share)
{
	const ShareFactor *line = &ranking->lines[share];

	return psprintf("%s has %s of the shares and %s of the usage, for a level fair share of %s",
					share_name(ranking->tree, share), percent(line->norm_shares),
					percent(line->effective_usage), figure(line->level_fs, 3, ""));
}

static void
tell_by_fair_tree(const Ranking *ranking, int one, int other)
{
	const ShareTree *tree = ranking->tree;
	int ours = one, theirs = other;

	share_find_rivals(tree, &ours, &theirs);

	int order = three_way(ranking->lines[ours].level_fs, ranking->lines[theirs].level_fs);
	int told = tell_order(ranking, one, other, order);

	reply_line(ranking->reply,
			   psprintf("Fair Tree compares them where their branches part. There %s; %s.",
						level_in_words(ranking, ours), level_in_words(ranking, theirs)));
	if (order != 0 && told != order)
		reply_line(ranking->reply,
				   psprintf("That would put %s first, but Slurm goes by its own factors.",
							share_name(tree, order > 0 ? one : other)));
	else if (order != 0 && (ours != one || theirs != other))
		reply_line(ranking->reply,
				   psprintf("So all of %s comes before all of %s, whatever each user has used.",
							share_name(tree, order > 0 ? ours : theirs),
							share_name(tree, order > 0 ? theirs : ours)));
}

static const char *
standing_in_words(const Ranking *ranking, int share)
{
	const ShareFactor *line = &ranking->lines[share];

	return psprintf("%s has %s of all shares and an effective usage of %s",
					share_name(ranking->tree, share), percent(line->norm_shares),
					percent(line->effective_usage));
}

/* The other algorithms set each share's usage, with a part of its account's, against its part of the whole cluster. */
static void
tell_by_factors(const Ranking *ranking, int one, int other)
{
	tell_order(ranking, one, other, 0);
	reply_line(ranking->reply,
			   psprintf("The site uses the %s algorithm. By that %s; %s.",
						ranking->algorithm == CLASSIC ? "classic" : "depth-oblivious",
						standing_in_words(ranking, one), standing_in_words(ranking, other)));
}

/* Only under Fair Tree does sshare -l print LevelFS between these two. */
static bool
lacks_level(const TextFile *sshare)
{
	const char *heading = sshare ? strstr(sshare->content.data, "FairShare") : NULL;
	Span rest = span_of(heading ? heading + strlen("FairShare") : "");
	int gap = (int) strspn(rest.data, "| ");

	return gap > 0 && span_skip(&(Span){rest.data + gap, rest.length - gap}, "GrpTRESMins");
}

static PrioritySettings
priority_of(Question *question)
{
	PrioritySettings priority = site_priority(question);
	const TextFile *sshare = file_of(question, FILE_USAGE);

	if (file_of(question, FILE_CONFIG) ||
		!lacks_level(sshare ? sshare : file_of(question, FILE_SHARES)))
		return priority;
	caveat(
		question,
		"sshare shows no LevelFS, so the site does not use Fair Tree. It is taken to use the classic algorithm, without dampening; %s would tell.",
		site_advice(question));
	priority.algorithm = CLASSIC;
	return priority;
}

static Ranking
open_ranking(Reply *reply)
{
	Question *question = reply->question;
	const Shares *shares = shares_open(question);
	const ShareUsage *usage = past_usage(question, shares);

	if (shares == NULL || usage == NULL)
		refuse(
			"%s needs the shares with their past usage: %s",
			spelt_for(question, "--versus", "fairshare_versus"),
			spelt_for(
				question,
				"give --slurm, a --site with sshare.psv, or what sshare -a -l -P prints as --shares",
				"load them with fairshare load --slurm"));

	const ShareTree *tree = shares_now(shares);
	PrioritySettings priority = priority_of(question);
	Ranking ranking = {
		reply, tree, priority.algorithm,
		share_factors_make(tree, usage, priority.algorithm, priority.dampening).lines,
		new_array(double, tree->count)};
	NamedWeights reported = reported_factors(question, shares);

	for (int share = 0; share < tree->count; share++)
		ranking.factors[share] = ranking.lines[share].factor;
	for (int i = 0; i < reported.count; i++)
	{
		int share = share_find(tree, span_of(reported.items[i].name));

		CHECK_FOR_INTERRUPTS();
		if (share != NO_SHARE && !isnan(ranking.factors[share]))
			ranking.factors[share] = reported.items[i].weight;
	}
	return ranking;
}

static void
prepare_versus(Question *question)
{
	const char *other = option(question, OPTION_VERSUS);

	if (question->subject == NULL || other == NULL)
		refuse("fairshare_versus needs two users");
	if (strcmp(question->subject, other) == 0)
		refuse("\"%s\" is on both sides. For two of its associations, give each as ACCOUNT/NAME.",
			   other);
	question->needs =
		(Needs){.site_files = FILE_BIT(FILE_CONFIG) | FILE_BIT(FILE_SHARES) |
							  (site_gives_shares(question) ? 0 : FILE_BIT(FILE_USAGE))};
}

static void
give_versus(Reply *reply)
{
	const char *user = reply->question->subject, *rival = option(reply->question, OPTION_VERSUS);
	Ranking ranking = open_ranking(reply);
	UserShares ones = find_associations(&ranking, user);
	UserShares others = find_associations(&ranking, rival);
	bool has_pair = false;

	for (const int *one = ones.items; one < ones.items + ones.count; one++)
		for (const int *other = others.items; other < others.items + others.count; other++)
		{
			CHECK_FOR_INTERRUPTS();
			if (*one == *other)
				continue;
			if (has_pair)
				print_gap(reply);
			has_pair = true;
			if (ranking.algorithm == FAIR_TREE)
				tell_by_fair_tree(&ranking, *one, *other);
			else
				tell_by_factors(&ranking, *one, *other);
		}
	if (!has_pair)
		refuse("\"%s\" and \"%s\" are the same share", user, rival);
}

static const OptionId of_plans[] = {OPTION_EXECUTING, OPTION_QUEUED, OPTION_POLICY, OPTION_FORECAST,
									0};

const Answer versus_answer = {"fairshare_versus", WHY,		   OPTION_VERSUS,
							  prepare_versus,	  give_versus, .refused = of_plans};

ANSWER_FUNCTION(fairshare_versus, versus_answer);
