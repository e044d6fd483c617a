#include "sim/nodes/kept_out.h"

KeptOut *
kept_out_new(Run *run)
{
	Calendar *calendar = run->site->cluster->calendar;

	if (calendar == NULL)
		return NULL;

	KeptOut *kept_out = palloc(sizeof(KeptOut));
	int64 now = run->engine.now;

	calendar_move(calendar, run->site->origin);
	*kept_out = (KeptOut){nodes_new(run->site->cluster),
						  .next_turn = calendar_next_turn(calendar, now, true),
						  .next_first_turn = calendar_next_turn(calendar, now, false),
						  .quiet_since = now, .alarm_time = NEVER};
	kept_out->idle->now = now;
	kept_out->search = search_new(kept_out->idle);
	kept_out->later = *kept_out->idle;
	kept_out->later.now = Max(now, calendar->settled);
	kept_out->later_search = search_new(&kept_out->later);
	kept_out->alarm = engine_admit(&run->engine, &kept_out->alarm_job);
	return kept_out;
}

/* Between turns ever fewer jobs get in, so what has failed stays failed. After one, any may have room. */
void
kept_out_advance(Run *run)
{
	const Calendar *calendar = run->site->cluster->calendar;
	KeptOut *kept_out = run->kept_out;
	int64 now = run->engine.now;

	kept_out->idle->now = now;
	if (now < kept_out->next_turn)
		return;
	kept_out->next_turn = calendar_next_turn(calendar, now, true);
	if (now >= kept_out->next_first_turn)
	{
		kept_out->next_first_turn = calendar_next_turn(calendar, now, false);
		kept_out->quiet_since = now;
	}
	search_forget(kept_out->search);
	for (int core = 0; core < CORE_RESOURCES; core++)
		run->nodes->freed.core[core] = PG_INT64_MAX;
	run->nodes->freed.traits = PG_UINT64_MAX;
}

/* Repeats that have started nothing for two rounds never will, and must not keep the run going. */
void
kept_out_set_alarm(Run *run, const Task *task)
{
	KeptOut *kept_out = run->kept_out;

	if (kept_out == NULL || run->line.waiting == 0)
		return;
	if (task != kept_out->alarm)
		kept_out->quiet_since = run->engine.now;

	int64 quiet = run->engine.now - kept_out->quiet_since;
	int64 time = quiet <= 2 * run->site->cluster->calendar->longest_period
					 ? kept_out->next_turn
					 : kept_out->next_first_turn;

	if (time == NEVER || time == kept_out->alarm_time)
		return;
	kept_out->alarm_time = time;
	engine_wake(&run->engine, kept_out->alarm, time);
}

bool
reservations_keep_out(const Run *run, PartitionChoice *choice)
{
	if (is_known_kept_out(run, choice))
		return true;
	if (search_fits(run->kept_out->search, &choice->ask, choice_least_time(choice)))
		return false;
	choice->kept_out_until = run->kept_out->next_turn;
	return true;
}
