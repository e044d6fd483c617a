/*
 * How far long work has come, for the command to show on a terminal. Nothing is sent to other clients, and no
 * result depends on it.
 */
#ifndef FAIRSHARE_PROGRESS_H
#define FAIRSHARE_PROGRESS_H

#include "common/compat.h"

/* From now on, send it as INFO; or no longer. */
extern void progress_send(bool is_wanted);

/* Name the work that begins, such as "replaying scenario 2 of 3": short, and without users' text. */
extern void progress_stage(const char *format, ...) pg_attribute_printf(1, 2);

/* So many steps of that work are done. It is cheap enough for each job. */
extern void progress_at(int64 done, int64 steps);

/* The same for work of about so many steps, which are counted where they are done. */
extern void progress_expect(int64 steps);
extern void progress_step(void);

#endif
