/* What a job of PBS's asked for and was given. */
#include "read/pbs/fields.h"

#include "common/name_table.h"
#include "job/phases.h"
#include "read/slurm_duration.h"

#define BYTES_PER_WORD 8

/* A report needs only the cpus, and no other amount may then fail it. */
typedef enum Wanted
{
	ONLY_CPUS,
	ALL_COUNTS,
} Wanted;

/* 4gb, 4g or 512mw: powers of 1024, of bytes or of words. NO_COUNT if it is none. */
static int64
try_size(Span text)
{
	static const char prefixes[] = "kmgtp";
	Span number = text;
	int64 unit = 1;

	if (text.length == 0)
		return NO_COUNT;

	int last = ascii_lower(text.data[text.length - 1]);

	if (last == 'b' || last == 'w')
		number.length--;
	if (last == 'w')
		unit = BYTES_PER_WORD;
	for (int i = 0; prefixes[i] != '\0' && number.length > 0; i++)
		if (ascii_lower(number.data[number.length - 1]) == prefixes[i])
		{
			unit <<= 10 * (i + 1);
			number.length--;
			break;
		}
	return batch_scaled(number, unit);
}

static int64
read_size(const char *name, Span text)
{
	int64 bytes = try_size(text);

	if (bytes == NO_COUNT && text.length > 0)
		refuse_value(name, text, "a size");
	return bytes;
}

/* One of the terms of 2:ppn=8:gpus=1, 2:ncpus=8:mem=4gb or (a:ncpus=8+b:ncpus=8). */
static BatchCounts
read_chunk(Span chunk, PbsKey key, Wanted wanted)
{
	BatchCounts each = {key == PBS_VNODES ? NO_COUNT : 1, 1, NO_COUNT, NO_COUNT};
	Span rest = chunk, first = span_split(&rest, ':');

	if (key == PBS_VNODES || !span_to_integer(first, &each.nodes))
	{
		each.nodes = 1;
		rest = chunk;
	}
	else if (each.nodes < 0)
		refuse_value(pbs_keys[key], chunk, "a number of nodes");
	while (rest.length > 0)
	{
		Span part = span_split(&rest, ':');

		if (part.length > 0 && part.data[part.length - 1] == ')')
			part.length--;
		if (span_skip(&part, "ncpus=") || span_skip(&part, "ppn="))
			each.cpus = batch_count("a number of cpus", part);
		else if (wanted == ONLY_CPUS)
			continue;
		else if (span_skip(&part, "ngpus=") || span_skip(&part, "gpus="))
			each.gpus = batch_count("a number of GPUs", part);
		else if (span_skip(&part, "gpu="))
			each.gpus = batch_either(each.gpus, batch_scaled(part, 1));
		else if (span_skip(&part, "mem="))
			each.memory = read_size("mem", part);
	}
	return each;
}

/* What follows a # holds for all of Torque's nodes, and is no amount. */
static BatchCounts
sum_chunks(const Span *fields, PbsKey key, Wanted wanted)
{
	BatchCounts total = unknown_counts;
	Span rest = fields[key];

	if (key != PBS_VNODES && key != PBS_SELECT && rest.length > 0)
	{
		Span all = rest;

		rest = span_split(&all, '#');
	}
	while (rest.length > 0)
	{
		BatchCounts each = read_chunk(span_split(&rest, '+'), key, wanted);

		CHECK_FOR_INTERRUPTS();
		total.nodes = batch_sum(total.nodes, each.nodes);
		total.cpus = batch_sum(total.cpus, batch_product(each.nodes, each.cpus));
		total.memory = batch_sum(total.memory, batch_product(each.nodes, each.memory));
		total.gpus = batch_sum(total.gpus, batch_product(each.nodes, each.gpus));
	}
	return total;
}

/* What follows a host's slash: 3 is one cpu, 0-1,5 are three, and 0*8 are eight. */
static int64
count_slots(Span slots)
{
	Span rest = slots;
	int64 count = 0;
	bool valid = true;

	do
	{
		int64 first, last, each = 1;

		valid &= span_to_integer(span_take_digits(&rest), &first);
		last = first;
		if (span_skip(&rest, "-"))
			valid &= span_to_integer(span_take_digits(&rest), &last);
		else if (span_skip(&rest, "*"))
			valid &= span_to_integer(span_take_digits(&rest), &each);
		valid &= first <= last && last <= PG_INT32_MAX && each <= PG_INT32_MAX;
		if (valid)
			count += (last - first + 1) * each;
	} while (valid && span_skip(&rest, ","));

	if (!valid || rest.length > 0)
		refuse_value("a part of exec_host", slots, "a list of cpus");
	return count;
}

static int64
cpus_of_hosts(Span hosts)
{
	int64 count = 0;

	while (hosts.length > 0)
	{
		Span slots = span_split(&hosts, '+');

		CHECK_FOR_INTERRUPTS();
		span_split(&slots, '/');
		count += slots.data ? count_slots(slots) : 1;
	}
	return count;
}

static int64
count_hosts(Span hosts)
{
	NameTable names;

	if (hosts.length == 0)
		return NO_COUNT;
	if (memchr(hosts.data, '+', hosts.length) == NULL)
		return 1;
	name_table_init(&names, 0);
	while (hosts.length > 0)
	{
		Span entry = span_split(&hosts, '+');

		CHECK_FOR_INTERRUPTS();
		name_table_enter(&names, span_split(&entry, '/'));
	}
	return names.entries.count;
}

static int64
count_of(const Span *fields, PbsKey key)
{
	return batch_count(pbs_keys[key], fields[key]);
}

/* One request such as tasks=2:lprocs=8:memory=16gb:gpus=1, whose amounts are for each task. Bare memory is in kB. */
static void
add_tasks(Span request, BatchCounts *total)
{
	BatchCounts each = {1, NO_COUNT, NO_COUNT, NO_COUNT};
	int64 tasks = batch_count("a number of tasks", span_split(&request, ':'));

	while (request.length > 0)
	{
		Span part = span_split(&request, ':');

		if (span_skip(&part, "lprocs="))
			each.cpus = batch_scaled(part, 1); /* it may be "all" */
		else if (span_skip(&part, "gpus="))
			each.gpus = batch_count("a number of GPUs", part);
		else if (span_skip(&part, "memory=") && part.length > 0)
			each.memory = batch_product(read_size("memory", part),
										is_digit(part.data[part.length - 1]) ? 1024 : 1);
	}
	total->cpus = batch_sum(total->cpus, batch_product(tasks, each.cpus));
	total->memory = batch_sum(total->memory, batch_product(tasks, each.memory));
	total->gpus = batch_sum(total->gpus, batch_product(tasks, each.gpus));
}

/* Torque's -L, which may come several times. */
static BatchCounts
sum_tasks(Span requests)
{
	BatchCounts total = unknown_counts;

	for (Span word = take_word(&requests); word.length > 0; word = take_word(&requests))
	{
		CHECK_FOR_INTERRUPTS();
		span_skip(&word, "-L");
		if (span_skip(&word, "tasks="))
			add_tasks(word, &total);
	}
	return total;
}

/* A site may have a default of 0 under one name, and its GPUs under another. `gpu` may be a type. */
static int64
requested_gpus(const Span *fields, int64 of_chunks)
{
	int64 gpus = count_of(fields, PBS_NGPUS);

	if (gpus <= 0)
		gpus = of_chunks;
	if (gpus <= 0)
		gpus = count_of(fields, PBS_GPUS);
	if (gpus <= 0)
		gpus = batch_scaled(fields[PBS_GPU], 1);
	if (gpus <= 0 && span_contains(fields[PBS_NODE_COUNT], "gpu"))
		gpus = sum_chunks(fields, PBS_NODE_COUNT, ALL_COUNTS).gpus;
	if (gpus <= 0 && span_contains(fields[PBS_NEEDED_NODES], "gpu"))
		gpus = sum_chunks(fields, PBS_NEEDED_NODES, ALL_COUNTS).gpus;
	return gpus;
}

/* Torque leaves the default of 1 in whichever of nodes, ncpus and procs the job does not use. */
static BatchCounts
read_request(const Span *fields, Wanted wanted)
{
	bool selects = fields[PBS_SELECT].length > 0;
	BatchCounts asked = sum_chunks(fields, selects ? PBS_SELECT : PBS_NODES, wanted);
	int64 ncpus = count_of(fields, PBS_NCPUS), procs = count_of(fields, PBS_PROCS);

	asked.cpus = selects ? batch_either(ncpus, asked.cpus) : Max(asked.cpus, Max(ncpus, procs));

	BatchCounts tasks = sum_tasks(fields[PBS_TASKS]);

	asked.cpus = batch_either(tasks.cpus, asked.cpus);
	if (wanted == ONLY_CPUS)
		return asked;
	if (fields[PBS_TASKS].length > 0)
		asked.nodes = NO_COUNT;

	Span node_count = fields[PBS_NODE_COUNT];
	int64 memory = read_size(pbs_keys[PBS_MEMORY], fields[PBS_MEMORY]);
	int64 per_process = read_size(pbs_keys[PBS_PROCESS_MEMORY], fields[PBS_PROCESS_MEMORY]);

	if (asked.nodes == NO_COUNT && fields[PBS_TASKS].length == 0)
		asked.nodes = batch_count(pbs_keys[PBS_NODE_COUNT], span_take_digits(&node_count));
	asked.memory = batch_either(tasks.memory, batch_either(memory, asked.memory));
	asked.memory = batch_either(asked.memory, batch_product(per_process, asked.cpus));
	asked.gpus = batch_either(tasks.gpus, requested_gpus(fields, asked.gpus));
	return asked;
}

/* A host that has several vnodes is listed as a/0*0, whatever the job holds there. */
int64
pbs_cpus(const Span *fields)
{
	int64 cpus = sum_chunks(fields, PBS_VNODES, ONLY_CPUS).cpus;

	if (cpus != NO_COUNT)
		return cpus;
	cpus = cpus_of_hosts(fields[PBS_HOSTS]);
	return cpus > 0 ? cpus : read_request(fields, ONLY_CPUS).cpus;
}

static BatchCounts
read_given(const Span *fields, int64 cpus)
{
	BatchCounts given = sum_chunks(fields, PBS_VNODES, ALL_COUNTS);

	given.cpus = cpus;
	given.nodes = count_hosts(fields[PBS_HOSTS]);

	/* Torque lists them as it does cpus. */
	if (fields[PBS_GPU_HOSTS].length > 0)
		given.gpus = cpus_of_hosts(fields[PBS_GPU_HOSTS]);
	return given;
}

void
pbs_read_resources(const Span *fields, JobRecord *job)
{
	batch_set_resources(job, read_request(fields, ALL_COUNTS), read_given(fields, job->cpus));
}

static bool
raise_to(int64 *count, int64 assigned)
{
	bool is_more = assigned > Max(*count, 0);

	if (is_more)
		*count = assigned;
	return is_more;
}

bool
pbs_read_assigned(const Reader *reader, JobRecord *job)
{
	const Span *fields = reader->table.fields;
	bool counts_cpus = job->amount == (double) job->cpus;
	bool is_more = raise_to(&job->cpus, count_of(fields, PBS_ASSIGNED_CPUS));

	if (counts_cpus)
		job->amount = (double) job->cpus;
	if (!reader_wants_resources(reader))
		return is_more;

	BatchCounts given = read_given(fields, job->cpus);

	is_more |= raise_to(&given.memory,
						read_size(pbs_keys[PBS_ASSIGNED_MEMORY], fields[PBS_ASSIGNED_MEMORY]));
	is_more |= raise_to(&given.gpus, count_of(fields, PBS_ASSIGNED_GPUS));
	if (is_more)
		batch_set_resources(job, read_request(fields, ALL_COUNTS), given);
	return is_more;
}

/*
 * A figure that a node got wrong is not known. An R record has the use of the run that it ends, and OpenPBS then
 * clears that, so E has only the last run's. But a job that goes on from a checkpoint keeps counting. Its own clock
 * then shows more than the run took, and the run gets its part of the cpu time.
 */
void
pbs_read_use(const Span *fields, JobRecord *job)
{
	int64 cpu_time, clock;
	double seconds = NAN;

	if (slurm_read_duration(fields[PBS_USED_CPU], 1, &cpu_time) && cpu_time != NO_DURATION)
		seconds = (double) cpu_time / USECS_PER_SEC;
	if (slurm_read_duration(fields[PBS_USED_WALLTIME], 1, &clock) && job->elapsed > 0 &&
		clock > job->elapsed + RUN_OVERHEAD)
		seconds *= (double) job->elapsed / (double) clock;
	batch_set_use(job, seconds, (double) try_size(fields[PBS_USED_MEMORY]));
}
