#include "read/pbs/clock.h"

#include "utils/datetime.h"

/* Zones are whole quarters of an hour from UTC, and a record is written soon after what it tells. */
#define ZONE_STEP (15 * SECS_PER_MINUTE)
#define WIDEST_OFFSET (15 * SECS_PER_HOUR)
#define WRITING_DELAY (2 * SECS_PER_MINUTE)

static int
two_digits(const char *at)
{
	return 10 * (at[0] - '0') + (at[1] - '0');
}

void
pbs_clock_advance(Reader *reader, Span stamp)
{
	const char *at = stamp.data;
	int month = two_digits(at), day = two_digits(at + 3);
	int year = 100 * two_digits(at + 6) + two_digits(at + 8);
	int hour = two_digits(at + 11), minute = two_digits(at + 14), second = two_digits(at + 17);
	LogClock *clock = &reader->found.clock;

	if (reader->scouting)
		return;
	clock->stamp = 0;
	if (year < 1970 || year > 2100 || month < 1 || month > MONTHS_PER_YEAR || day < 1 || day > 31)
		return;
	clock->stamp = (uint32) (date2j(year, month, day) - UNIX_EPOCH_JDATE) * SECS_PER_DAY +
				   hour * SECS_PER_HOUR + minute * SECS_PER_MINUTE + second;
	clock->latest = Max(clock->latest, clock->stamp);
}

void
pbs_clock_set(Reader *reader, TimestampTz time)
{
	LogClock *clock = &reader->found.clock;

	if (time == NO_TIME || clock->stamp == 0 || reader->scouting)
		return;

	int64 ahead = clock->stamp - (time / USECS_PER_SEC + SECS_FROM_1970_TO_2000);
	int64 offset = llround((double) ahead / ZONE_STEP) * ZONE_STEP;

	if (llabs(offset) > WIDEST_OFFSET || llabs(ahead - offset) > WRITING_DELAY)
		return;
	clock->offset = (int32) offset;
	clock->is_set = true;
}

static TimestampTz
by_own_offset(const LogClock *clock, int64 stamp)
{
	return (stamp - clock->offset - SECS_FROM_1970_TO_2000) * USECS_PER_SEC;
}

static TimestampTz
by_zone(Reader *reader, uint32 stamp)
{
	int year, month, day, seconds = (int) (stamp % SECS_PER_DAY);
	TimestampTz time = NO_TIME;

	j2date((int) (stamp / SECS_PER_DAY) + UNIX_EPOCH_JDATE, &year, &month, &day);
	clock_read(
		&reader->cells.clock,
		span_of(psprintf("%d-%02d-%02dT%02d:%02d:%02d", year, month, day, seconds / SECS_PER_HOUR,
						 seconds / SECS_PER_MINUTE % MINS_PER_HOUR, seconds % SECS_PER_MINUTE)),
		&time);
	return time;
}

/* Until the file shows how its clock is set, a time is read in the zone, and is corrected later. */
static JobRecord
event_at(Reader *reader, const JobRecord *job, EventKind kind, uint32 stamp)
{
	const LogClock *clock = &reader->found.clock;
	JobRecord event = event_record(
		job, kind, clock->is_set ? by_own_offset(clock, stamp) : by_zone(reader, stamp));

	if (!clock->is_set)
		event.marks |= MARK_LOCAL_TIME;
	return event;
}

void
pbs_add_event(Reader *reader, const JobRecord *job, EventKind kind, int64 before)
{
	if (reader->found.clock.stamp == 0)
		return;

	JobRecord event = event_at(reader, job, kind, reader->found.clock.stamp);

	if (event.ended == NO_TIME)
		return;
	event.ended = Max(event.ended - before, EARLIEST_TIME);
	*vector_push(reader->further) = event;
}

/* Nothing is written while nothing happens. So a log of the last 24 hours holds for the rest of its day. */
void
pbs_add_log_end(Reader *reader)
{
	const LogClock *clock = &reader->found.clock;
	TimestampTz now = reader->options.now;

	if (clock->latest == 0)
		return;

	JobRecord end = event_at(reader, &unknown_job, EVENT_LOG_END, clock->latest);

	if (end.ended == NO_TIME)
		return;
	if (clock->is_set)
	{
		int64 midnight = ((int64) clock->latest / SECS_PER_DAY + 1) * SECS_PER_DAY;

		end.started = by_zone(reader, clock->latest);
		end.eligible = end.ended;
		if (reader->options.has_now && now > end.ended && now <= end.ended + USECS_PER_DAY)
			end.ended = Min(now, by_own_offset(clock, midnight));
	}
	*vector_push(reader->further) = end;
}
