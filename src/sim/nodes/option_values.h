/* The kinds of value in options and in jobs' details. Each takes a node that may be absent or null. */
#ifndef FAIRSHARE_SIM_NODES_OPTION_VALUES_H
#define FAIRSHARE_SIM_NODES_OPTION_VALUES_H

#include "common/times.h"

/* The object, or an empty one. With `keys`, which ends in NULL, any other key is an error. */
extern const JsonNode *object_or_empty(const JsonNode *node);
extern const JsonNode *object_with_keys(const JsonNode *node, const char *const *keys);

/* A whole number from 0 to `most`. */
extern int64 count_or(const JsonNode *node, int64 absent, int64 most);

/* A number that is not negative. */
extern double amount_or(const JsonNode *node, double absent);

/* A length of time: a number of seconds, or text that casts to an interval. */
extern int64 seconds_or(const JsonNode *node, int64 absent);

/* An array of strings. An empty one has items, and an absent one none. */
extern Strings names_or_none(const JsonNode *node);

/* A time that is the same in every session. This one must be given. */
extern TimestampTz iso_time_of(const JsonNode *node);

#endif
