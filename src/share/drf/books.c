#include "share/drf/books.h"

#include "share/entitlements.h"

static void
allot_dimensions(Books *books, int count)
{
	if (count > MAX_CAPACITY_RESOURCES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a capacity to be shared has at most %d resources", MAX_CAPACITY_RESOURCES));
	books->dimensions = new_array(Dimension, count);
}

static void
list_dimensions(Books *books, const Resources *capacity)
{
	const char *names[MAX_RESOURCE_NAMES + CORE_RESOURCES];
	int count = 0;

	for (int core = 0; core < CORE_RESOURCES; core++)
		if (capacity->core[core] > 0)
			names[count++] = core_resource_names[core];
	for (int i = 0; i < capacity->named.count; i++)
		if (capacity->named.items[i].amount > 0 &&
			resource_is_compared(capacity->named.items[i].name))
			names[count++] = capacity->named.items[i].name;
	allot_dimensions(books, count);
	books->count = sort_distinct(names, count);
	for (int i = 0; i < count; i++)
		books->dimensions[i] =
			(Dimension){names[i], resource_in_units(names[i], resources_get(capacity, names[i]))};
}

/* The payload of each resource's name is its sums, by JobClass. */
static void
sum_resources(NameTable *totals, const ShareResources *usage, const JobStates *states)
{
	name_table_init(totals, JOB_CLASSES * sizeof(ExactSum));
	for (SummaryCursor entry = summary_cursor(usage); summary_next_share(&entry);)
		while (summary_next_kind(&entry))
		{
			const JobKind *kind = &entry.kinds[entry.kind];
			JobClass class = job_class(kind->status, states);

			for (int i = 0; i < kind->resources.count; i++)
			{
				if (!resource_is_compared(kind->resources.items[i]))
					continue;

				const NameEntry *name = name_table_enter(totals, span_of(kind->resources.items[i]));
				ExactSum *sums = name_payload(totals, name);

				exact_merge(&sums[class], &entry.sums[i]);
			}
		}
}

static void
list_dimensions_in_use(Books *books, const ShareResources *usage, const JobStates *states,
					   BooksPurpose purpose)
{
	NameTable totals;

	sum_resources(&totals, usage, states);
	allot_dimensions(books, totals.entries.count);

	NameEntry **names = name_table_sorted(&totals);

	for (int i = 0; i < totals.entries.count; i++)
	{
		const char *name = names[i]->name;
		const ExactSum *sums = name_payload(&totals, names[i]);
		double capacity = resource_sum_round(name, &sums[JOBS_EXECUTING]);

		if (purpose != TO_REPORT)
			capacity = capacity_in_use(capacity, resource_sum_round(name, &sums[JOBS_QUEUED]));
		if (purpose == TO_REPORT || capacity > 0)
			books->dimensions[books->count++] = (Dimension){name, capacity};
	}
}

static int
find_dimension(const Books *books, const char *name)
{
	int i = books->count - 1;

	while (i >= 0 && strcmp(books->dimensions[i].name, name) != 0)
		i--;
	return i;
}

/* A quota may spell a type of GPU in another letter case than the capacity. */
static int
dimension_of_quota(const Books *books, const char *name)
{
	int found = find_dimension(books, name);

	for (int i = 0; found < 0 && resource_is_gpu_type(name) && i < books->count; i++)
		if (span_is(span_of(name), books->dimensions[i].name))
			found = i;
	return found;
}

static void
check_size(const Books *books, int lines)
{
	if ((int64) lines * books->count > MAX_RESOURCE_ROWS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("shares times resources may be at most %d", MAX_RESOURCE_ROWS));
}

/* How a kind of job is booked. */
typedef struct KindBooking
{
	JobClass class;
	int *dimensions; /* by the kind's resources; -1 for one that the capacity lacks */
} KindBooking;

static KindBooking *
plan_bookings(const Books *books, const JobKind *kinds, int count, const JobStates *states)
{
	KindBooking *bookings = new_array(KindBooking, count);

	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		bookings[i] = (KindBooking){job_class(kinds[i].status, states),
									new_array(int, kinds[i].resources.count)};
		for (int k = 0; k < kinds[i].resources.count; k++)
			bookings[i].dimensions[k] = find_dimension(books, kinds[i].resources.items[k]);
	}
	return bookings;
}

static void
add_part(Books *books, int line, const SummaryCursor *entry, const KindBooking *booking)
{
	Part part = {line, inherits(books, line) ? host_of(books, line) : line,
				 booking->class == JOBS_QUEUED, new_array(double, books->count)};
	Strings resources = entry->kinds[entry->kind].resources;

	for (int i = 0; i < resources.count; i++)
		if (booking->dimensions[i] >= 0)
			part.amounts[booking->dimensions[i]] =
				resource_sum_round(resources.items[i], &entry->sums[i]);
	*vector_push(books->parts) = part;
}

static void
book_usage(Books *books, const ShareResources *usage, const JobStates *states, bool with_parts)
{
	SummaryCursor entry = summary_cursor(usage);
	const KindBooking *bookings = plan_bookings(books, entry.kinds, usage->kinds, states);

	while (summary_next_share(&entry))
	{
		int line = ledger_line(books->ledger, entry.share);
		ExactSum *sums = ledger_sums(books->ledger, line);

		check_size(books, ledger_lines(books->ledger));
		while (summary_next_kind(&entry))
		{
			const KindBooking *booking = &bookings[entry.kind];

			for (int i = 0; i < entry.kinds[entry.kind].resources.count; i++)
				if (booking->dimensions[i] >= 0)
					exact_merge(&sums[booking->dimensions[i] * JOB_CLASSES + booking->class],
								&entry.sums[i]);
			if (with_parts && booking->class != JOBS_OTHER && line < books->tree->count)
				add_part(books, line, &entry, booking);
		}
	}
}

static void
round_amounts(const Books *books, int resource, JobClass class)
{
	Dimension *dimension = &books->dimensions[resource];
	int column = resource * JOB_CLASSES + (int) class;
	uint64 divisor = resource_is_size(dimension->name) ? 1 : MILLI;

	if (class != JOBS_OTHER)
	{
		double *alone = ledger_amounts(books->ledger, column, divisor);

		dimension->own[class] = top_array(double, books->lines);
		for (int line = 0; line < books->lines; line++)
			dimension->own[class][inherits(books, line) ? host_of(books, line) : line] +=
				alone[line];
		pfree(alone);
	}
	ledger_roll_up(books->ledger, column);
	dimension->amounts[class] = ledger_amounts(books->ledger, column, divisor);
}

/* At first `kept` is what each share would keep by itself. */
static void
read_bounds(const Books *books)
{
	const ShareTree *tree = books->tree;
	StoredQuotas quotas = share_tree_quotas(tree);

	for (Dimension *dimension = books->dimensions; dimension < books->dimensions + books->count;
		 dimension++)
	{
		dimension->min = top_array(double, tree->count);
		dimension->max = top_array(double, tree->count);
		dimension->kept = top_array(double, tree->count);
		dimension->sets_min = top_array(bool, tree->count);
		dimension->max[NO_SHARE] = dimension->capacity;
		for (int share = 0; share < tree->count; share++)
			dimension->max[share] = INFINITY;
	}
	for (const StoredQuota *quota = quotas.items; quota < quotas.items + quotas.count; quota++)
	{
		const char *name = (const char *) tree + quota->resource;
		int found = dimension_of_quota(books, name), share = quota->share;
		int64 least = Max(quota->bounds[BOUND_MIN], 0);

		CHECK_FOR_INTERRUPTS();
		if (found < 0 || inherits(books, share))
			continue;

		Dimension *dimension = &books->dimensions[found];

		dimension->min[share] = resource_in_units(name, least);
		dimension->sets_min[share] = quota->bounds[BOUND_MIN] != NO_BOUND;
		if (quota->bounds[BOUND_MAX] != NO_BOUND)
			dimension->max[share] = resource_in_units(name, quota->bounds[BOUND_MAX]);
		if (quota->bounds[BOUND_LEND] != NO_BOUND)
			dimension->kept[share] = resource_in_units(name, least - quota->bounds[BOUND_LEND]);
		dimension->any_kept |= dimension->kept[share] > 0;
	}
}

/* A share keeps at least what its children do, within its max. What does not fit is scaled down. */
static void
settle_kept(const Books *books, Dimension *dimension)
{
	int shares = books->tree->count;
	double *kept = dimension->kept, *below = top_array(double, shares);

	for (int share = shares - 1; share >= NO_SHARE; share--)
	{
		kept[share] = fmin(fmax(kept[share], below[share]), dimension->max[share]);
		if (share != NO_SHARE)
			below[host_of(books, share)] += kept[share];
	}
	for (int share = 0; share < shares; share++)
	{
		int host = host_of(books, share);

		if (below[host] > kept[host])
			kept[share] = proportion(kept[host], kept[share], below[host]);
	}
	kept[NO_SHARE] = 0;
}

Books
books_open(const ShareTree *tree, const ShareResources *usage, const Resources *capacity,
		   const JobStates *states, BooksPurpose purpose)
{
	Books books = {tree};

	if (capacity)
		list_dimensions(&books, capacity);
	else
		list_dimensions_in_use(&books, usage, states, purpose);
	check_size(&books, tree->count);
	books.ledger = ledger_new(tree, books.count * JOB_CLASSES);
	book_usage(&books, usage, states, purpose == TO_SHARE_TOGETHER);
	books.lines = ledger_lines(books.ledger);
	read_bounds(&books);
	for (int resource = 0; resource < books.count; resource++)
	{
		for (JobClass class = 0; class < JOB_CLASSES; class ++)
			round_amounts(&books, resource, class);
		if (books.dimensions[resource].any_kept)
			settle_kept(&books, &books.dimensions[resource]);
	}
	return books;
}

double *
books_held(const Books *books, const Dimension *dimension, const double *own)
{
	double *held = top_array(double, books->lines);

	memcpy(held + NO_SHARE, own + NO_SHARE, (books->lines + 1) * sizeof(double));
	for (int line = books->lines - 1; line >= 0; line--)
		held[host_of(books, line)] +=
			line < books->tree->count ? fmax(held[line], dimension->kept[line]) : held[line];
	return held;
}

double
books_rounded(const Dimension *dimension, double amount)
{
	double round = resource_is_size(dimension->name) ? rint(amount / MEBIBYTE) * MEBIBYTE
													 : rint(amount * MILLI) / MILLI;

	return fmax(fabs(amount - round) <= ROUNDING * dimension->capacity ? round : amount, 0);
}
