#include "time/timeline_stored.h"

static void
peek_bucket(ShareSteps *steps)
{
	steps->bucket = steps->buckets;
	if (steps->next < steps->end)
		value_read(steps->next, steps->bucket);
}

Buckets
timeline_head(const void *value)
{
	const StoredTimeline *stored = value;

	return (Buckets){stored->period, stored->width, .count = stored->buckets};
}

/* `next` is left at the first share. */
static Buckets
read_buckets(const StoredTimeline *stored, const char **next)
{
	Buckets buckets = timeline_head(stored);

	*next = stored->rest;
	buckets.is_cut = stored->header.version != UNCUT_FORMAT;
	if (follows_calendar(&stored->width) || buckets.is_cut)
	{
		buckets.edges = (const TimestampTz *) *next;
		*next += (stored->buckets + 1) * sizeof(TimestampTz);
	}
	buckets.zone = value_read_name(next).data;
	return buckets;
}

Buckets
timeline_buckets(const void *value)
{
	const char *next;

	return read_buckets(value, &next);
}

Timeline
timeline_open(const void *value)
{
	const StoredTimeline *stored = value;
	const char *next;
	Timeline timeline = {read_buckets(stored, &next), stored->shares,
						 new_array(ShareSteps, stored->shares)};

	for (int i = 0; i < timeline.count; i++)
	{
		Span share = value_read_name(&next);
		int32 size;

		value_read(next, size);
		timeline.shares[i] = (ShareSteps){share, next, next + size, .buckets = stored->buckets};
		peek_bucket(&timeline.shares[i]);
		next += size;
	}
	return timeline;
}

void
steps_advance(ShareSteps *steps, ExactSum *amount)
{
	CHECK_FOR_INTERRUPTS();
	steps->next = exact_add_packed(amount, steps->next);
	peek_bucket(steps);
}
