/* fairshare_fit and fairshare_stranded: the waiting jobs that fit no node, and the GPUs that none can use. */
#include "answer/answers.h"

#include "answer/fitting.h"
#include "answer/output/aside.h"

/* The text names so many nodes, unless they are asked for. */
#define NODES_SHOWN 20

static void
emit_unfit(Rows *rows, const Fitting *fitting)
{
	for (const UnfitJob *job = fitting->unfit.items;
		 job < fitting->unfit.items + fitting->unfit.count; job++)
	{
		rows_text(rows, job->id);
		rows_text(rows, job->share);
		rows_bigint(rows, job->fit.fitting_nodes);
		rows_text(rows, job->fit.stopped_by);
		rows_bigint(rows, job->fit.needed_nodes);
		rows_text(rows, job->partition);
		rows_value(rows, job->request);
		rows_text(rows, job->fit.detail);
		rows_bigint(rows, job->tasks);
		rows_text(rows, job->account);
		rows_emit(rows);
	}
}

static void
emit_stranded(Rows *rows, const Fitting *fitting)
{
	for (const StrandedNode *node = fitting->stranded.items;
		 node < fitting->stranded.items + fitting->stranded.count; node++)
	{
		rows_text(rows, node->name);
		rows_text(rows, "gpu");
		rows_float(rows, (double) node->available / MILLI);
		rows_float(rows, (double) node->stranded / MILLI);
		rows_text(rows, node->stopped_by);
		rows_text(rows, resource_noun("gpu"));
		rows_emit(rows);
	}
}

/* The first so many, for the text or the gauges. */
static void
list_nodes(Reply *reply, const Fitting *fitting, int count)
{
	reply_other_rows(reply, "node stopped_by", "free stranded_gpus");
	for (const StrandedNode *node = fitting->stranded.items; node < fitting->stranded.items + count;
		 node++)
	{
		rows_text(reply->rows, node->name);
		rows_text(reply->rows, node->stopped_by);
		rows_float(reply->rows, (double) node->available / MILLI);
		rows_float(reply->rows, (double) node->stranded / MILLI);
		rows_emit(reply->rows);
	}
}

typedef struct StrandedSums
{
	double gpus;
	double for_lack_of_others; /* of cpus or memory */
} StrandedSums;

static StrandedSums
sum_stranded(const Fitting *fitting)
{
	StrandedSums sums = {0};

	for (int i = 0; i < fitting->stranded.count; i++)
	{
		const StrandedNode *node = &fitting->stranded.items[i];
		Span need = span_of(node->stopped_by);

		sums.gpus += (double) node->stranded;
		if (span_is(need, "cpu") || span_is(need, "memory"))
			sums.for_lack_of_others += (double) node->stranded;
	}
	return (StrandedSums){sums.gpus / MILLI, sums.for_lack_of_others / MILLI};
}

static void
print_unfit(Reply *reply, const Fitting *fitting)
{
	static const TextColumn table[] = {{"job", AS_IT_IS, "job_id"},
									   {"share"},
									   {"stopped by", AS_IT_IS, "stopped_by"},
									   {"why", AS_IT_IS, "detail"},
									   {NULL}};
	const char *plural = fitting->waiting == 1 ? "" : "s";

	if (fitting->waiting == 0)
		appendStringInfoString(&reply->text, "No job with a known request is waiting.\n\n");
	else if (fitting->unfit_tasks == 0)
		appendStringInfo(&reply->text,
						 "Every waiting job fits some node, up or down (%.0f job%s).\n\n",
						 fitting->waiting, plural);
	else
		print_table(reply,
					psprintf("%.0f of %.0f waiting job%s can never start on these nodes:",
							 fitting->unfit_tasks, fitting->waiting, plural),
					table);
}

static int
compare_most_stranded(const void *left, const void *right, void *unused)
{
	const StrandedNode *a = left, *b = right;

	return a->stranded != b->stranded ? three_way(b->stranded, a->stranded)
									  : strcmp(a->name, b->name);
}

static void
print_stranded(Reply *reply, Fitting *fitting, int most)
{
	static const TextColumn table[] = {{"node"},
									   {"free"},
									   {"stranded", AS_IT_IS, "stranded_gpus"},
									   {"stopped by", AS_IT_IS, "stopped_by"},
									   {NULL}};
	const char *free_gpus = float_text(fitting->free_gpus);
	int count = fitting->stranded.count;

	if (!fitting->knows_stranded)
		return print_sentence(reply, "It is not known whether GPUs are stranded.");
	if (count == 0)
		return print_sentence(reply, psprintf("No GPU is stranded (%s free).", free_gpus));

	qsort_interruptible(fitting->stranded.items, count, sizeof(StrandedNode), compare_most_stranded,
						NULL);
	list_nodes(reply, fitting, Min(count, most));
	print_table(
		reply,
		psprintf("Stranded GPUs: %s of the %s that are free, %s for lack of cpus or memory:",
				 float_text(sum_stranded(fitting).gpus), free_gpus,
				 float_text(sum_stranded(fitting).for_lack_of_others)),
		table);
	if (count > most)
		print_sentence(reply, psprintf("--stranded lists all %d nodes.", count));
}

/* Sums come without labels, so that there is a series when all is well. */
static void
print_metrics(Reply *reply, const Fitting *fitting)
{
	static const Described sums[] = {
		{"waiting_jobs", "Waiting jobs whose request is known."},
		{"unfit_jobs", "Those of them that fit no node."},
		{"free_gpus", "GPUs that are known to be free."},
		{"stranded_gpus", "Those of them that no waiting job can use."},
		{"unknown_nodes", "Nodes with GPUs that do not show what is free."},
		{NULL}};
	static const Described by_share[] = {{"share", "share"}, {"stopped_by", "stopped_by"}, {NULL}};
	static const Described of_share[] = {{"unfit_jobs", "A share's waiting jobs that fit no node."},
										 {NULL}};
	static const Described by_node[] = {{"node", "node"}, {"stopped_by", "stopped_by"}, {NULL}};
	static const Described of_node[] = {
		{"stranded_gpus", "A node's free GPUs that no waiting job can use."}, {NULL}};
	static const Metrics of_shares = {"fairshare_fit_share_", by_share, of_share};
	static const Metrics of_nodes = {"fairshare_fit_node_", by_node, of_node};
	bool knows = fitting->knows_stranded;
	NameTable counts;

	print_sums(reply, "fairshare_fit_", sums,
			   (double[]){fitting->waiting, fitting->unfit_tasks, knows ? fitting->free_gpus : NAN,
						  knows ? sum_stranded(fitting).gpus : NAN, fitting->unknown_nodes});
	name_table_init(&counts, sizeof(double));
	for (const UnfitJob *job = fitting->unfit.items;
		 job < fitting->unfit.items + fitting->unfit.count; job++)
		pair_count(&counts, job->share, job->fit.stopped_by, (double) job->tasks);
	rows_of_pairs(reply, &counts, &of_shares);
	write_metrics(&reply->text, reply);
	list_nodes(reply, fitting, fitting->stranded.count);
	reply->metrics = &of_nodes;
}

static void
prepare_fit(Question *question)
{
	question->needs =
		(Needs){FOR_ROWS, .resources = true, .required = FILE_BIT(FILE_QUEUE),
				.site_files = FILE_BIT(FILE_QUEUE) | FILE_BIT(FILE_NODES) | FILE_BIT(FILE_CONFIG) |
							  FILE_BIT(FILE_LICENCES) | FILE_BIT(FILE_CALENDAR)};
}

static void
give_fit(Reply *reply)
{
	bool tells_stranded = reply->form == AS_TEXT || reply->form == AS_PROMETHEUS;
	Fitting *fitting = fitting_find(reply->question, tells_stranded);

	if (reply->form == AS_PROMETHEUS)
		return print_metrics(reply, fitting);
	emit_unfit(reply->rows, fitting);
	if (reply->form != AS_TEXT)
		return;
	print_unfit(reply, fitting);
	print_stranded(reply, fitting, NODES_SHOWN);
}

static void
give_stranded(Reply *reply)
{
	Fitting *fitting = fitting_find(reply->question, true);

	if (reply->form == AS_PROMETHEUS)
		print_metrics(reply, fitting);
	else if (reply->form == AS_TEXT)
		print_stranded(reply, fitting, PG_INT32_MAX);
	else
		emit_stranded(reply->rows, fitting);
}

const Answer fit_answer = {"fairshare_fit", FIT, .prepare = prepare_fit, .give = give_fit};
const Answer stranded_answer = {"fairshare_stranded", FIT, OPTION_STRANDED, prepare_fit,
								give_stranded};

ANSWER_FUNCTION(fairshare_fit, fit_answer);
ANSWER_FUNCTION(fairshare_stranded, stranded_answer);
