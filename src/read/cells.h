/*
 * Numbers, times and durations as people type and save them.
 *
 * A value that could mean two things, such as 1,234 or 01/02/2026, is read as the file's other
 * values show. If none has shown it yet, the cell is in doubt: its result is not to be used, and its
 * record is read again once the whole file has been seen.
 */
#ifndef FAIRSHARE_READ_CELLS_H
#define FAIRSHARE_READ_CELLS_H

#include "read/advice.h"
#include "read/clock.h"

/* What a file has shown, one bit each. */
typedef enum Evidence
{
	SHOWS_DECIMAL_COMMA = 1 << 0,
	SHOWS_DECIMAL_POINT = 1 << 1,
	SHOWS_ANY_COMMA = 1 << 2,
	SHOWS_ANY_POINT = 1 << 3,
	SHOWS_UNCLEAR_NUMBER = 1 << 4, /* one such as 1,234 */
	SHOWS_DAY_FIRST = 1 << 5,
	SHOWS_MONTH_FIRST = 1 << 6,
	SHOWS_COUNTED_SECONDS = 1 << 7, /* see cell_counts_seconds */
	SHOWS_ALL = 1 << 8,				/* it has been seen to its end */
	SHOWS_GPU_PERCENT = 1 << 9,		/* a GPU's utilization that is too large for a fraction */
	SHOWS_GPU_FRACTION = 1 << 10,	/* one above 0 that could be either */
} Evidence;

typedef struct Cells
{
	Clock clock;
	Caller caller;
	uint32 stated; /* the Evidence that options give, which goes before any other */
	uint32 evidence;
	bool semicolons; /* separate the fields, as where commas mark decimals */
	bool forgiving;	 /* any order of day and month will do, and an unclear or bad number is NaN */
	bool in_doubt;	 /* a cell of the record in hand is */
} Cells;

/* Without the blanks around it, also those that do not break. */
extern Span cell_trim(Span text);

/* Whether it is empty, or a word for no value such as NULL or n/a. */
extern bool cell_is_missing(Span text);

/* Or a dash or "none", as people write where there is none of a resource. */
extern bool cell_is_none(Span text);

/* These raise an error for text that is none. A missing value is NaN, NO_TIME or NO_DURATION. */
extern double cell_number(Cells *cells, Span text);
extern TimestampTz cell_time(Cells *cells, Span text);

/* A bare number counts `unit` seconds. */
extern int64 cell_duration(Cells *cells, Span text, double unit);

/* As cell_time, but a date without a time of day includes that day. */
extern TimestampTz cell_end_time(Cells *cells, Span text);

/* As cell_number, but with every digit: as text that has a decimal point. The cell is not missing. */
extern const char *cell_decimal(Cells *cells, Span text);

/* These return false instead, though a date or a number that is unclear is still an error. */
extern bool cell_try_time(Cells *cells, Span text, TimestampTz *time);
extern bool cell_try_duration(Cells *cells, Span text, double unit, int64 *duration);

/* The error of cell_time. */
extern void cell_refuse_time(Span text) __attribute__((noreturn));

/*
 * Whether the text is a count of seconds from any moment, as a replay's submissions may be. Unless
 * that is `certain`, 20261102 is a date until another value shows otherwise.
 */
extern bool cell_counts_seconds(Cells *cells, Span text, bool certain, TimestampTz *time);

/* Take note of the order of day and month, in a time that is not read. */
extern void cell_observe_time(Cells *cells, Span text);

#endif
