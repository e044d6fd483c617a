/* The requests in a job's category, such as -l h_rt=3600,h_vmem=4G -pe smp 8 -soft -l gpu=1. */
#include "read/gridengine/gridengine.h"

/* The names that sites use, the most telling first. */
static const char *const limit_names[] = {"h_rt", "s_rt", NULL};
static const char *const memory_names[] = {"m_mem_free", "mem_free", "h_rss",
										   "h_vmem",	 "h_data",	 NULL};

/* What sites call a parallel environment that keeps a job on one host. */
static const char *const one_host_names[] = {"smp",	   "openmp",	"omp",	  "thread", "shm",
											 "shared", "multicore", "serial", "local"};

/* Whose requests follow: from release 9 on, the first task may have others than the rest. */
typedef enum Scope
{
	MASTER = 1 << 0,
	SLAVES = 1 << 1,
	GLOBAL = MASTER | SLAVES,
} Scope;

typedef struct Request
{
	const char *name;
	Span value; /* empty if there is none */
	Scope scope;
} Request;

/* The value of the last option of that name, such as -pe. */
static Span
option_value(Span category, const char *option)
{
	Span value = {0};

	for (Span word = take_word(&category); word.length > 0; word = take_word(&category))
		if (span_is(word, option))
			value = take_word(&category);
	return value;
}

/* NULL if the site's settings are not given, or lack it. */
static const Complex *
find_complex(const GridSettings *settings, const char *name)
{
	const NameEntry *entry = settings && settings->complexes.entries.count > 0
								 ? name_table_find(&settings->complexes, span_of(name))
								 : NULL;

	return entry ? name_payload(&settings->complexes, entry) : NULL;
}

#define FIRST_UNCONSUMED_RANK (PG_INT32_MAX / 2)

/* The lower, the more telling. What the site consumes goes before what it only checks. */
static int
rank_of(const GridSettings *settings, const char *const *names, int place)
{
	const Complex *complex = find_complex(settings, names[place]);

	return complex && complex->kind == NOT_CONSUMED ? FIRST_UNCONSUMED_RANK + place : place;
}

typedef struct Search
{
	const GridSettings *settings; /* or NULL */
	const char *const *names;
	Request best;
	int rank;
} Search;

static void
offer(Search *search, int place, Span value, Scope scope)
{
	int rank = rank_of(search->settings, search->names, place);

	if (rank >= search->rank || value.length == 0 || span_is(value, "INFINITY"))
		return;
	search->best = (Request){search->names[place], value, scope};
	search->rank = rank;
}

static void
search_list(Search *search, Span list, Scope scope)
{
	while (list.length > 0)
	{
		Span value = span_split(&list, ','), name = span_split(&value, '=');

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; search->names[i] != NULL; i++)
			if (span_is(name, search->names[i]))
				offer(search, i, value, scope);
	}
}

static Scope
scope_named(Span name)
{
	if (span_is(name, "master"))
		return MASTER;
	return span_is(name, "slave") ? SLAVES : GLOBAL;
}

/* The request that holds for those tasks, or else the site's default. A soft one is only a wish. */
static Request
find_request(const GridSettings *settings, Span category, const char *const *names, Scope tasks)
{
	Search search = {settings, names, .rank = PG_INT32_MAX};
	Scope scope = GLOBAL;
	bool soft = false;

	for (Span word = take_word(&category); word.length > 0; word = take_word(&category))
		if (span_is(word, "-soft") || span_is(word, "-hard"))
			soft = span_is(word, "-soft");
		else if (span_is(word, "-scope"))
			scope = scope_named(take_word(&category));
		else if (span_is(word, "-l") && !soft && (scope & tasks))
			search_list(&search, take_word(&category), scope);
	for (int i = 0; names[i] != NULL && search.rank >= FIRST_UNCONSUMED_RANK; i++)
		if (find_complex(settings, names[i]))
			offer(&search, i, find_complex(settings, names[i])->preset, GLOBAL);
	return search.best;
}

int64
gridengine_time_limit(Span category)
{
	Request limit = find_request(NULL, category, limit_names, GLOBAL);

	return batch_duration(limit.name, limit.value);
}

/* Small letters are powers of 1000, and capitals of 1024. */
static int64
read_size(Request request)
{
	static const char letters[] = "kmgt";
	Span number = request.value;
	int64 unit = 1, power = 1;

	if (number.length == 0)
		return NO_COUNT;

	char last = number.data[number.length - 1];

	for (int i = 0; letters[i] != '\0'; i++)
	{
		power *= last == ascii_lower(last) ? 1000 : 1024;
		if (ascii_lower(last) == letters[i])
			unit = power;
	}
	if (unit > 1)
		number.length--;

	int64 bytes = batch_scaled(number, unit);

	if (bytes == NO_COUNT)
		refuse_value(request.name, request.value, "a size");
	return bytes;
}

/* 2, 2.000000 or 2(V100). At some sites it is a feature of hosts, which tells no number. */
static int64
read_gpus(Request request)
{
	if (request.value.length == 0)
		return NO_COUNT;
	return batch_scaled(span_split(&request.value, '('), 1);
}

/* The log names only the first host. */
static int64
count_hosts(const GridSettings *settings, Span category, Span environment, int64 slots,
			BatchDoubt *doubt)
{
	if (slots == 1)
		return 1;
	if (environment.length == 0)
		environment = option_value(category, "-pe");

	const NameEntry *entry = name_table_find(&settings->rules, environment);
	Span rule = span_contains(category, "-par ") ? option_value(category, "-par") : (Span){0};
	int64 each;

	if (rule.length == 0 && entry)
		rule = *(const Span *) name_payload(&settings->rules, entry);
	if (span_is(rule, "$pe_slots"))
		return 1;
	if (slots > 0 && span_to_integer(rule, &each) && each > 0)
		return 1 + (slots - 1) / each;
	for (size_t i = 0; i < lengthof(one_host_names) && rule.length == 0; i++)
		if (span_skip(&environment, one_host_names[i]))
		{
			doubt->assumed = "on one host";
			return 1;
		}
	doubt->is_unknown = true;
	return NO_COUNT;
}

/* What a job's resource is added up from. */
typedef struct Tally
{
	const GridSettings *settings;
	BatchCounts size;
	BatchResource resource;
	BatchDoubt *doubt;
	BatchDoubt of_hosts;
	bool is_usually_per_job;
} Tally;

/* Grid Engine's plain kind is for each slot. Univa's GPUs, and a site's gpu_card, are usually not. */
static ConsumableKind
usual_kind(const Tally *tally, Request request)
{
	bool is_per_job = tally->is_usually_per_job || strcmp(request.name, "gpu_card") == 0;

	if (tally->size.cpus > 1)
		tally->doubt->assumed = is_per_job ? "for the whole job" : "for each slot";
	return is_per_job ? PER_JOB : PER_SLOT;
}

/* A limit such as h_vmem is for each slot even where it is not consumed. Any other is then only checked on each host. */
static ConsumableKind
kind_of(const Tally *tally, Request request)
{
	const Complex *complex = find_complex(tally->settings, request.name);

	if (complex == NULL)
		return usual_kind(tally, request);
	if (complex->kind != NOT_CONSUMED)
		return complex->kind;
	return strncmp(request.name, "h_", strlen("h_")) == 0 ? PER_SLOT : PER_HOST;
}

/* For the master task, or for all the others. */
static int64
amount_for(const Tally *tally, Request request, Scope tasks)
{
	int64 each = tally->resource == BATCH_MEMORY ? read_size(request) : read_gpus(request);

	if (each == NO_COUNT && request.value.length > 0 && !span_is(request.value, "false"))
		tally->doubt->is_unknown = true;
	if (each <= 0)
		return each;

	ConsumableKind kind = kind_of(tally, request);

	if (tasks == MASTER)
		return each;
	if (kind == PER_SLOT)
		return batch_product(each, tally->size.cpus - 1);
	if (kind == PER_JOB)
		return request.scope == SLAVES ? each : 0;
	*tally->doubt = tally->of_hosts;
	return batch_product(each, Max(tally->size.nodes - 1, request.scope == SLAVES ? 1 : 0));
}

static int64
total_of(const Tally *tally, Span category, const char *const *names)
{
	Request request = find_request(tally->settings, category, names, MASTER);
	int64 total = amount_for(tally, request, MASTER);

	if (tally->size.cpus > 1 && span_contains(category, "-scope"))
		request = find_request(tally->settings, category, names, SLAVES);
	if (tally->size.cpus > 1)
		total = batch_sum(total, amount_for(tally, request, SLAVES));
	if (tally->size.cpus == NO_COUNT && total > 0)
		tally->doubt->is_unknown = true;
	return tally->doubt->is_unknown ? NO_COUNT : total;
}

/* A job with exclusive=true counts for its slots too, since the log does not tell the size of its host. */
void
gridengine_read_resources(const GridSettings *settings, GridRequests told, JobRecord *job)
{
	BatchCounts asked = unknown_counts;
	BatchDoubt doubts[BATCH_RESOURCES] = {0};

	asked.cpus = job->cpus;
	asked.nodes =
		count_hosts(settings, told.category, told.environment, job->cpus, &doubts[BATCH_NODES]);

	Tally memory = {settings, asked, BATCH_MEMORY, &doubts[BATCH_MEMORY], doubts[BATCH_NODES]};
	Tally gpus = {settings,		asked, BATCH_GPUS, &doubts[BATCH_GPUS], doubts[BATCH_NODES],
				  told.is_univa};

	asked.memory = total_of(&memory, told.category, memory_names);
	asked.gpus = total_of(&gpus, told.category, settings->gpu_names.items);
	batch_set_resources(job, asked, unknown_counts);
	batch_add_doubts(job, doubts);
}
