#include "sim/nodes/diary.h"

Diary *
diary_new(Run *run)
{
	Calendar *calendar = run->site->cluster->calendar;

	if (calendar == NULL)
		return NULL;

	Diary *diary = palloc(sizeof(Diary));
	int64 now = run->engine.now;

	calendar_move(calendar, run->site->origin);
	*diary =
		(Diary){nodes_new(run->site->cluster), .next_turn = calendar_next_turn(calendar, now, true),
				.next_first_turn = calendar_next_turn(calendar, now, false), .quiet_since = now,
				.alarm_time = NEVER};
	diary->idle->now = now;
	diary->search = search_new(diary->idle);
	diary->later = *diary->idle;
	diary->later.now = Max(now, calendar->settled);
	diary->later_search = search_new(&diary->later);
	diary->alarm = engine_admit(&run->engine, &diary->alarm_job);
	return diary;
}

/* Between turns ever fewer jobs get in, so what has failed stays failed. After one, any may have room. */
void
diary_advance(Run *run)
{
	const Calendar *calendar = run->site->cluster->calendar;
	Diary *diary = run->diary;
	int64 now = run->engine.now;

	diary->idle->now = now;
	if (now < diary->next_turn)
		return;
	diary->next_turn = calendar_next_turn(calendar, now, true);
	if (now >= diary->next_first_turn)
	{
		diary->next_first_turn = calendar_next_turn(calendar, now, false);
		diary->quiet_since = now;
	}
	search_forget(diary->search);
	for (int core = 0; core < CORE_RESOURCES; core++)
		run->nodes->freed.core[core] = PG_INT64_MAX;
	run->nodes->freed.traits = PG_UINT64_MAX;
}

/* Repeats that have started nothing for two rounds never will, and must not keep the run going. */
void
diary_set_alarm(Run *run, const Task *task)
{
	Diary *diary = run->diary;

	if (diary == NULL || run->line.waiting == 0)
		return;
	if (task != diary->alarm)
		diary->quiet_since = run->engine.now;

	int64 quiet = run->engine.now - diary->quiet_since;
	int64 time = quiet <= 2 * run->site->cluster->calendar->longest_period ? diary->next_turn
																		   : diary->next_first_turn;

	if (time == NEVER || time == diary->alarm_time)
		return;
	diary->alarm_time = time;
	engine_wake(&run->engine, diary->alarm, time);
}

bool
diary_keeps_out(const Run *run, Choice *choice)
{
	if (choice_is_kept_out(run, choice))
		return true;
	if (search_fits(run->diary->search, &choice->ask, choice_least_time(choice)))
		return false;
	choice->kept_out_until = run->diary->next_turn;
	return true;
}
