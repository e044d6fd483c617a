#include "answer/free_room.h"

#include "answer/input/gpu_types.h"
#include "answer/finished.h"
#include "answer/input/selection.h"
#include "answer/node_room.h"
#include "job/held.h"

/* A part of what is taken of one partition is taken of another too, as far as they share nodes. */
typedef struct Overlap
{
	int place;
	Amounts part;
} Overlap;

/* A partition, or all of the machine. */
typedef struct PartitionRoom
{
	Amounts total;
	Amounts free;
	bool is_waited_for;
	VECTOR(Overlap) overlaps; /* with those that are waited for, once it is known */
	bool knows_overlaps;
} PartitionRoom;

/* What many jobs have alike. With a sum it is waited for, and otherwise taken. */
typedef struct RoomClaim
{
	int64 place;
	double *sum;
	Amounts amounts;
	int64 nodes; /* with even parts; 0 if it may spread in any way */
} RoomClaim;

typedef struct Claimants
{
	RoomClaim claim;
	NodeNeed need; /* of no nodes if only the sum over the partition counts */
	int64 waiting;
	int position;	/* among those that have any */
	bool knows_fit; /* on the nodes, as they are now */
	bool fits;
} Claimants;

/* A wait or a run begins or ends; or, without claimants, a node's absence. */
typedef struct Turn
{
	TimestampTz time;
	TimestampTz end; /* of the pair of turns */
	Claimants *claimants;
	int sign;
	int number; /* of that pair, or of the node */
} Turn;

struct FreeRoom
{
	const Cluster *cluster; /* these two are NULL for a count of cpus */
	const PastNodes *past;
	const Question *question;
	const char *counted[MOST_COUNTED];
	int count;
	NodeRoom nodes;
	PartitionRoom *places;
	int place_count;
	NameTable claims;
	NameTable texts; /* of the jobs that ran; the payload points to their claimants */
	VECTOR(Turn) turns;
	Period waited;
	Claimants **waiting; /* in the sweep */
	int waiting_count;
};

static FreeRoom *
free_room_new(int place_count)
{
	FreeRoom *room = palloc(sizeof(FreeRoom));

	*room = (FreeRoom){.counted = {"cpu"},
					   .count = 1,
					   .places = new_array(PartitionRoom, place_count),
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

static bool
has_node(const FreeRoom *room, int place, int node)
{
	return node_is_in(room->cluster->partitions[place].members, node) &&
		   !room->cluster->nodes[node].down;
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
	room->nodes = (NodeRoom){cluster->count, new_array(Amounts, cluster->count),
							 new_array(Amounts, cluster->count)};
	for (int node = 0; node < cluster->count; node++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!cluster->nodes[node].down)
			room->nodes.total[node] = room->nodes.free[node] =
				amounts_of(room, cluster->nodes[node].shape->total);
		for (int place = 0; place < room->place_count; place++)
			if (has_node(room, place, node))
				amounts_add(&room->places[place].total, &room->nodes.total[node], 1);
	}
	for (int place = 0; place < room->place_count; place++)
		room->places[place].free = room->places[place].total;
	return room;
}

/* One that no idle nodes hold in even parts has spread in some other way. */
static Claimants *
claimants_of(FreeRoom *room, RoomClaim claim)
{
	Span key = {(const char *) &claim, sizeof(claim)};
	int known = room->claims.entries.count;
	Claimants *claimants = name_payload(&room->claims, name_table_enter(&room->claims, key));

	if (room->claims.entries.count == known)
		return claimants;
	claimants->claim = claim;
	if (claim.nodes == 0 || claim.nodes > room->nodes.count)
		return claimants;

	NodeNeed need = {room->cluster->partitions[claim.place].members, .nodes = (int) claim.nodes};

	amounts_add(&need.each, &claim.amounts, 1 / (double) claim.nodes);
	if (node_room_could_fit(&room->nodes, &need))
		claimants->need = need;
	return claimants;
}

static int64
nodes_of(const Resources *value)
{
	return Max(resources_get(value, "node") / MILLI, 1);
}

static void
add_turns(FreeRoom *room, Claimants *claimants, Period period, int number)
{
	MemoryContext caller = MemoryContextSwitchTo(room->claims.context);

	*vector_push(room->turns) = (Turn){period.start, period.end, claimants, 1, number};
	*vector_push(room->turns) = (Turn){period.end, period.end, claimants, -1, number};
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
free_room_add_wait(FreeRoom *room, const char *partition, const Resources *request, bool may_spread,
				   Period waited, double *sum)
{
	RoomClaim claim = {place_of(room, partition), sum, amounts_of(room, request),
					   may_spread ? 0 : nodes_of(request)};

	if (period_is_empty(waited))
		return;
	room->places[claim.place].is_waited_for = true;
	room->waited =
		(Period){Min(room->waited.start, waited.start), Max(room->waited.end, waited.end)};
	add_turns(room, claimants_of(room, claim), waited, 0);
}

static Claimants *
claimants_like(FreeRoom *room, const JobRecord *job)
{
	bool is_bare = room->cluster == NULL || job->request.length + job->allocation.length == 0;
	Span partitions = job->partition;
	const char *partition = partitions.length > 0 ? span_copy(span_split(&partitions, ',')) : NULL;

	if (is_bare)
		return claimants_of(room, (RoomClaim){place_of(room, partition),
											  .amounts = {{fmax(job->amount, 0)}}, .nodes = 1});

	Span key = span_of(psprintf("%s\n%.*s\n%.*s", partition ? partition : "", job->request.length,
								job->request.data ? job->request.data : "", job->allocation.length,
								job->allocation.data ? job->allocation.data : ""));
	Claimants **known = name_payload(&room->texts, name_table_enter(&room->texts, key));

	if (*known == NULL)
	{
		Resources held = gpu_types_folded(job_held(job));

		*known = claimants_of(room, (RoomClaim){place_of(room, partition),
												.amounts = amounts_of(room, &held),
												.nodes = nodes_of(&held)});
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
		add_turns(room, claimants_like(room, &job->record), ran, room->turns.count / 2);
}

static void
add_absences(FreeRoom *room, int node)
{
	Absences absences = past_absences(room->past, room->cluster->nodes[node].name);

	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < absences.count; i++)
		add_turns(room, NULL, absences.items[i], node);
}

/* For the sums, a job counts as spread evenly over its partition. */
static void
find_overlaps(FreeRoom *room, int own)
{
	PartitionRoom *place = &room->places[own];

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
				amounts_add(&shared, &room->nodes.total[node], 1);
				shares_any = true;
			}
		for (int i = 0; i < room->count; i++)
			shared.of[i] = other == own ? 1 : shared.of[i] / fmax(place->total.of[i], SLACK);
		if (shares_any)
			*vector_push(place->overlaps) = (Overlap){other, shared};
	}
}

static void
take_room(FreeRoom *room, const RoomClaim *claim, int sign)
{
	PartitionRoom *place = &room->places[claim->place];

	if (!place->knows_overlaps)
		find_overlaps(room, (int) claim->place);
	for (const Overlap *overlap = place->overlaps.items;
		 overlap < place->overlaps.items + place->overlaps.count; overlap++)
		for (int i = 0; i < room->count; i++)
			room->places[overlap->place].free.of[i] -=
				sign * overlap->part.of[i] * claim->amounts.of[i];
}

/* What fitted may no longer once room is taken, and what did not may once a node that would serve is freed. */
static void
note_change(const FreeRoom *room, const int *nodes, int count, int sign)
{
	for (int i = 0; i < room->waiting_count; i++)
	{
		Claimants *each = room->waiting[i];

		if (each->fits && sign > 0)
			each->knows_fit = false;
		for (int k = 0; sign < 0 && !each->fits && each->knows_fit && k < count; k++)
			each->knows_fit = !node_room_has(&room->nodes, nodes[k], &each->need);
	}
}

/* A run that finds no nodes counts in the sums alone. */
static void
turn_run(FreeRoom *room, const Turn *turn, int **nodes)
{
	const NodeNeed *need = &turn->claimants->need;

	take_room(room, &turn->claimants->claim, turn->sign);
	if (turn->sign > 0 && need->nodes > 0)
		*nodes = node_room_take(&room->nodes, need);
	if (*nodes == NULL)
		return;
	for (int i = 0; turn->sign < 0 && i < need->nodes; i++)
		amounts_add(&room->nodes.free[(*nodes)[i]], &need->each, 1);
	note_change(room, *nodes, need->nodes, turn->sign);
	if (turn->sign < 0)
		pfree(*nodes);
}

static void
turn_absence(FreeRoom *room, const Turn *turn)
{
	const Amounts *total = &room->nodes.total[turn->number];

	amounts_add(&room->nodes.free[turn->number], total, -turn->sign);
	for (int place = 0; place < room->place_count; place++)
		if (has_node(room, place, turn->number))
			amounts_add(&room->places[place].free, total, -turn->sign);
	note_change(room, &turn->number, 1, turn->sign);
}

static void
turn_wait(FreeRoom *room, const Turn *turn)
{
	Claimants *claimants = turn->claimants;

	if (claimants->waiting == 0)
	{
		claimants->position = room->waiting_count;
		claimants->knows_fit = false;
		room->waiting[room->waiting_count++] = claimants;
	}
	claimants->waiting += turn->sign;
	if (claimants->waiting == 0)
	{
		Claimants *last = room->waiting[--room->waiting_count];

		room->waiting[claimants->position] = last;
		last->position = claimants->position;
	}
}

static inline bool
has_room_for(const FreeRoom *room, Claimants *claimants)
{
	if (!amounts_fit(&claimants->claim.amounts, &room->places[claimants->claim.place].free))
		return false;
	if (!claimants->knows_fit)
		claimants->fits = node_room_fits(&room->nodes, &claimants->need);
	claimants->knows_fit = true;
	return claimants->fits;
}

/* Ends come first. The order in which a source gives its jobs must not decide where they are put. */
static inline int
compare_turns(const Turn *a, const Turn *b)
{
	if (a->time != b->time || a->sign != b->sign)
		return a->time != b->time ? three_way(a->time, b->time) : a->sign - b->sign;
	if (a->claimants == NULL || b->claimants == NULL)
		return (b->claimants == NULL) - (a->claimants == NULL);

	const RoomClaim *first = &a->claimants->claim, *second = &b->claimants->claim;
	int order = three_way(first->place, second->place);

	for (int i = 0; i < MOST_COUNTED && order == 0; i++)
		order = three_way(second->amounts.of[i], first->amounts.of[i]);
	if (order == 0)
		order = three_way(first->nodes, second->nodes);
	return order != 0 ? order : three_way(a->end, b->end);
}

#define ST_SORT sort_turns
#define ST_ELEMENT_TYPE Turn
#define ST_COMPARE(a, b) compare_turns(a, b)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static void
sweep(FreeRoom *room)
{
	const Turn *turns = room->turns.items;
	int **nodes_of_runs = new_array(int *, room->turns.count / 2);

	room->waiting = new_array(Claimants *, room->claims.entries.count);
	sort_turns(room->turns.items, room->turns.count);
	for (const Turn *turn = turns; turn + 1 < turns + room->turns.count; turn++)
	{
		CHECK_FOR_INTERRUPTS();
		if (turn->claimants == NULL)
			turn_absence(room, turn);
		else if (turn->claimants->claim.sum)
			turn_wait(room, turn);
		else
			turn_run(room, turn, &nodes_of_runs[turn->number]);
		if (turn->time == turn[1].time || room->waiting_count == 0)
			continue;

		double seconds = seconds_between(turn->time, turn[1].time);

		for (int i = 0; i < room->waiting_count; i++)
			if (has_room_for(room, room->waiting[i]))
				*room->waiting[i]->claim.sum += seconds * (double) room->waiting[i]->waiting;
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
