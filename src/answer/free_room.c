#include "answer/free_room.h"

#include "answer/finished.h"
#include "answer/input/selection.h"
#include "job/held.h"

/* Cpus, memory, GPUs, and the first types of GPU. */
#define MOST_COUNTED 8

/* Sums of parts are not exact. */
#define SLACK 1e-6

/* In cpus, GPUs and GiB. */
typedef struct Amounts
{
	double of[MOST_COUNTED];
} Amounts;

/* A part of what is taken of one partition is taken of another too, as far as they share nodes. */
typedef struct Overlap
{
	int place;
	Amounts part;
} Overlap;

/* A partition, or all of the machine. */
typedef struct Place
{
	Amounts total;
	Amounts free;
	bool is_waited_for;
	VECTOR(Overlap) overlaps; /* with those that are waited for, once it is known */
	bool knows_overlaps;
} Place;

/* What many jobs have alike. With a sum it is waited for, and otherwise taken. */
typedef struct Claim
{
	int64 place;
	double *sum;
	Amounts amounts;
	int64 is_absence; /* of a node, and so of this place alone */
} Claim;

typedef struct Claimants
{
	Claim claim;
	int64 waiting;
	int position; /* among those that have any */
} Claimants;

typedef struct Turn
{
	TimestampTz time;
	Claimants *claimants;
	int sign;
} Turn;

struct FreeRoom
{
	const Cluster *cluster; /* these two are NULL for a count of cpus */
	const PastNodes *past;
	const Question *question;
	const char *counted[MOST_COUNTED];
	int count;
	Place *places;
	int place_count;
	NameTable claims;
	NameTable texts; /* of the jobs that ran; the payload points to their claimants */
	VECTOR(Turn) turns;
	Period waited;
};

static FreeRoom *
free_room_new(int place_count)
{
	FreeRoom *room = palloc(sizeof(FreeRoom));

	*room = (FreeRoom){.counted = {"cpu"},
					   .count = 1,
					   .places = new_array(Place, place_count),
					   .place_count = place_count,
					   .waited = {DT_NOEND, DT_NOBEGIN}};
	name_table_init(&room->claims, sizeof(Claimants));
	name_table_init(&room->texts, sizeof(Claimants *));
	return room;
}

static Amounts
amounts_of(const FreeRoom *room, const Resources *value)
{
	Amounts amounts = {0};

	for (int i = 0; i < room->count; i++)
		amounts.of[i] = (double) resources_get(value, room->counted[i]) /
						(resource_is_size(room->counted[i]) ? 1024.0 * MEBIBYTE : MILLI);
	return amounts;
}

static void
add_amounts(Amounts *sum, const Amounts *amounts, double factor)
{
	for (int i = 0; i < MOST_COUNTED; i++)
		sum->of[i] += factor * amounts->of[i];
}

static bool
has_node(const FreeRoom *room, int place, int node)
{
	return node_is_in(room->cluster->partitions[place].members, node) &&
		   !room->cluster->nodes[node].down;
}

static Amounts
amounts_of_node(const FreeRoom *room, int node)
{
	return amounts_of(room, room->cluster->nodes[node].shape->total);
}

FreeRoom *
free_room_of_cpus(int64 cpus)
{
	FreeRoom *room = free_room_new(1);

	room->places->total.of[0] = room->places->free.of[0] = (double) cpus;
	return room;
}

FreeRoom *
free_room_of_nodes(const Cluster *cluster, const PastNodes *past)
{
	FreeRoom *room = free_room_new(cluster->partition_count);
	const Resources *all = &cluster_whole(cluster)->total;

	room->cluster = cluster;
	room->past = past;
	if (cluster->settings->counts_memory && all->core[RESOURCE_MEMORY] > 0)
		room->counted[room->count++] = "memory";
	room->counted[room->count++] = "gpu";
	for (int i = 0; i < all->named.count && room->count < MOST_COUNTED; i++)
		if (resource_is_gpu_type(all->named.items[i].name))
			room->counted[room->count++] = all->named.items[i].name;
	for (int node = 0; node < cluster->count; node++)
	{
		Amounts has = amounts_of_node(room, node);

		CHECK_FOR_INTERRUPTS();
		for (int place = 0; place < room->place_count; place++)
			if (has_node(room, place, node))
				add_amounts(&room->places[place].total, &has, 1);
	}
	for (int place = 0; place < room->place_count; place++)
		room->places[place].free = room->places[place].total;
	return room;
}

static Claimants *
claimants_of(FreeRoom *room, Claim claim)
{
	Span key = {(const char *) &claim, sizeof(claim)};
	Claimants *claimants = name_payload(&room->claims, name_table_enter(&room->claims, key));

	claimants->claim = claim;
	return claimants;
}

static void
add_turns(FreeRoom *room, Claimants *claimants, Period period)
{
	MemoryContext caller = MemoryContextSwitchTo(room->claims.context);

	*vector_push(room->turns) = (Turn){period.start, claimants, 1};
	*vector_push(room->turns) = (Turn){period.end, claimants, -1};
	MemoryContextSwitchTo(caller);
}

/* A partition that the nodes no longer have stands for all of them. */
static int
place_of(const FreeRoom *room, const char *name)
{
	const Partition *partition = room->cluster ? cluster_find_partition(room->cluster, name) : NULL;

	return partition ? partition->number : room->place_count - 1;
}

void
free_room_add_wait(FreeRoom *room, const char *partition, const Resources *request, Period waited,
				   double *sum)
{
	Claim claim = {place_of(room, partition), sum, amounts_of(room, request)};

	if (period_is_empty(waited))
		return;
	room->places[claim.place].is_waited_for = true;
	room->waited =
		(Period){Min(room->waited.start, waited.start), Max(room->waited.end, waited.end)};
	add_turns(room, claimants_of(room, claim), waited);
}

static Claimants *
claimants_like(FreeRoom *room, const JobRecord *job)
{
	bool is_bare = room->cluster == NULL || job->request.length + job->allocation.length == 0;
	Span partitions = job->partition;
	const char *partition = partitions.length > 0 ? span_copy(span_split(&partitions, ',')) : NULL;

	if (is_bare)
		return claimants_of(
			room, (Claim){place_of(room, partition), .amounts = {{fmax(job->amount, 0)}}});

	Span key = span_of(psprintf("%s\n%.*s\n%.*s", partition ? partition : "", job->request.length,
								job->request.data ? job->request.data : "", job->allocation.length,
								job->allocation.data ? job->allocation.data : ""));
	Claimants **known = name_payload(&room->texts, name_table_enter(&room->texts, key));

	if (*known == NULL)
	{
		Resources held = job_held(job);

		*known = claimants_of(
			room, (Claim){place_of(room, partition), .amounts = amounts_of(room, &held)});
	}
	return *known;
}

/* A machine without partitions is that of the ones that the options name. */
static void
add_run(const Job *job, void *state)
{
	FreeRoom *room = state;
	Period ran = period_overlap(observed_run(&job->record), room->waited);

	if (!period_is_empty(ran) &&
		(room->place_count > 1 || job_passes(room->question, OPTION_PARTITION, &job->record)))
		add_turns(room, claimants_like(room, &job->record), ran);
}

static void
add_absences(FreeRoom *room, int node)
{
	Absences absences = past_absences(room->past, room->cluster->nodes[node].name);

	for (int place = 0; place < room->place_count && absences.count > 0; place++)
	{
		if (!room->places[place].is_waited_for || !has_node(room, place, node))
			continue;

		Claimants *claimants =
			claimants_of(room, (Claim){place, NULL, amounts_of_node(room, node), true});

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < absences.count; i++)
			add_turns(room, claimants, absences.items[i]);
	}
}

/* The input seldom says on which nodes a job ran, so it counts as spread evenly over its partition. */
static void
find_overlaps(FreeRoom *room, int own)
{
	Place *place = &room->places[own];

	place->knows_overlaps = true;
	for (int other = 0; other < room->place_count; other++)
	{
		Amounts shared = {0};
		bool shares_any = other == own;

		if (!room->places[other].is_waited_for)
			continue;
		CHECK_FOR_INTERRUPTS();
		for (int node = 0; other != own && node < room->cluster->count; node++)
			if (has_node(room, own, node) && has_node(room, other, node))
			{
				Amounts has = amounts_of_node(room, node);

				add_amounts(&shared, &has, 1);
				shares_any = true;
			}
		for (int i = 0; i < room->count; i++)
			shared.of[i] = other == own ? 1 : shared.of[i] / fmax(place->total.of[i], SLACK);
		if (shares_any)
			*vector_push(place->overlaps) = (Overlap){other, shared};
	}
}

static void
take_room(FreeRoom *room, const Claim *claim, int sign)
{
	Place *place = &room->places[claim->place];

	if (claim->is_absence)
		return add_amounts(&place->free, &claim->amounts, -sign);
	if (!place->knows_overlaps)
		find_overlaps(room, (int) claim->place);
	for (const Overlap *overlap = place->overlaps.items;
		 overlap < place->overlaps.items + place->overlaps.count; overlap++)
		for (int i = 0; i < room->count; i++)
			room->places[overlap->place].free.of[i] -=
				sign * overlap->part.of[i] * claim->amounts.of[i];
}

static inline bool
has_room_for(const FreeRoom *room, const Claim *claim)
{
	const Amounts *free = &room->places[claim->place].free;

	for (int i = 0; i < room->count; i++)
		if (claim->amounts.of[i] > 0 && claim->amounts.of[i] > free->of[i] + SLACK)
			return false;
	return true;
}

typedef struct Waiting
{
	Claimants **items;
	int count;
} Waiting;

static void
count_waiting(Waiting *waiting, Claimants *claimants, int sign)
{
	if (claimants->waiting == 0)
	{
		claimants->position = waiting->count;
		waiting->items[waiting->count++] = claimants;
	}
	claimants->waiting += sign;
	if (claimants->waiting == 0)
	{
		Claimants *last = waiting->items[--waiting->count];

		waiting->items[claimants->position] = last;
		last->position = claimants->position;
	}
}

#define ST_SORT sort_turns
#define ST_ELEMENT_TYPE Turn
#define ST_COMPARE(a, b) three_way((a)->time, (b)->time)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static void
sweep(FreeRoom *room)
{
	const Turn *turns = room->turns.items;
	Waiting waiting = {new_array(Claimants *, room->claims.entries.count)};

	sort_turns(room->turns.items, room->turns.count);
	for (int i = 0; i + 1 < room->turns.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (turns[i].claimants->claim.sum)
			count_waiting(&waiting, turns[i].claimants, turns[i].sign);
		else
			take_room(room, &turns[i].claimants->claim, turns[i].sign);
		if (turns[i].time == turns[i + 1].time || waiting.count == 0)
			continue;

		double seconds = seconds_between(turns[i].time, turns[i + 1].time);

		for (int k = 0; k < waiting.count; k++)
			if (has_room_for(room, &waiting.items[k]->claim))
				*waiting.items[k]->claim.sum += seconds * (double) waiting.items[k]->waiting;
	}
}

void
free_room_measure(FreeRoom *room, const Jobs *jobs)
{
	if (room->turns.count == 0)
		return;
	room->question = jobs->question;
	jobs_visit(jobs, room->waited, add_run, room);
	for (int node = 0; room->cluster && node < room->cluster->count; node++)
		add_absences(room, node);
	sweep(room);
}
