/* The requests in a job's category, such as -l h_rt=3600,h_vmem=4G -pe smp 8 -soft -l gpu=1. */
#include "format/gridengine.h"

/* The names that sites use, the most telling first. */
static const char *const limit_names[] = {"h_rt", "s_rt", NULL};
static const char *const memory_names[] = {"m_mem_free", "mem_free", "h_rss",
										   "h_vmem",	 "h_data",	 NULL};
static const char *const gpu_names[] = {"gpu", "gpus", "ngpus", "gpu_card", NULL};

typedef struct Request
{
	const char *name;
	Span value; /* empty if there is none */
} Request;

/* Improve on the best so far, whose place among the names is `rank`. */
static void
search_list(Span list, const char *const *names, Request *best, int *rank)
{
	while (list.length > 0)
	{
		Span value = span_split(&list, ','), name = span_split(&value, '=');

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < *rank && names[i] != NULL; i++)
			if (span_is(name, names[i]) && value.length > 0 && !span_is(value, "INFINITY"))
			{
				*best = (Request){names[i], value};
				*rank = i;
			}
	}
}

/* A soft request is only a wish. */
static Request
find_request(Span category, const char *const *names)
{
	Request best = {0};
	int rank = PG_INT32_MAX;
	bool soft = false;

	for (Span word = take_word(&category); word.length > 0; word = take_word(&category))
		if (span_is(word, "-soft") || span_is(word, "-hard"))
			soft = span_is(word, "-soft");
		else if (span_is(word, "-l") && !soft)
			search_list(take_word(&category), names, &best, &rank);
	return best;
}

int64
gridengine_time_limit(Span category)
{
	Request limit = find_request(category, limit_names);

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
		batch_refuse(request.name, request.value, "a size");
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

/* The log does not say which requests are per slot. Memory usually is, and GPUs are not. */
void
gridengine_read_resources(Span category, JobRecord *job)
{
	BatchCounts asked = unknown_counts;

	asked.cpus = job->cpus;
	asked.memory = batch_product(read_size(find_request(category, memory_names)), job->cpus);
	asked.gpus = read_gpus(find_request(category, gpu_names));
	batch_set_resources(job, asked, unknown_counts);
}
