/* The database that the options name. */
#ifndef FAIRSHARE_CLI_SESSION_H
#define FAIRSHARE_CLI_SESSION_H

#include "options.h"
#include "query.h"

/*
 * Connect, perhaps to a throwaway server, and check that the extension is that of this release.
 * These are then bound, from the options of the same names: $depth, $fraction, $now,
 * $timezone, $executing, $queued, $policies, $guarantee, $method, $under, $partition, $qos and
 * $status; and $roles, from --column.
 */
extern void session_open(void);

/* Instead of that: connect, begin the run's one transaction in this mode, and check the extension. */
extern void session_begin(const char *mode);

extern bool session_is_throwaway(void);

/* One of the extension's types, named so that no table can hide it. */
extern const char *our_type(const char *name);

/* Bind a value under the option's name, once the server has made `expression` of it as $typed. */
extern void bind_typed(OptionId id, const char *value, const char *type, const char *expression);

#endif
