/* What every file of the command includes first, and how the command ends (exit.c). */
#ifndef FAIRSHARE_CLI_H
#define FAIRSHARE_CLI_H

#include "postgres_fe.h"

#include "common/logging.h"
#include "lib/stringinfo.h"
#include "libpq-fe.h"

#define EXIT_ALERT 1
#define EXIT_TROUBLE 2

/*
 * From here on, any end but finish() exits with EXIT_TROUBLE: pg_fatal, a library's exit(1) or a
 * signal. Each cancels the query in hand, and leaves no process and no partial file.
 */
extern void exit_prepare(void);
extern void finish(int status) __attribute__((noreturn));

/* Make signals wait, while something is created and not yet known to those who clean up. */
extern void signals_hold(void);
extern void signals_release(void);

/* In a new process that is to be another program: release them, with none of our handlers. */
extern void signals_hand_over(void);

/* A copy with its control characters, but those `kept`, as \x1b or \u009b. So are bytes that are not UTF-8 (terminal.c). */
extern char *spelled_out(const char *text, const char *kept);

/* Every warning and error is spelled out so, and is one line: pg_fatal and pg_log_* all end here. */
extern void log_message(enum pg_log_level level, enum pg_log_part part, const char *format, ...)
	pg_attribute_printf(3, 4);

#define pg_log_generic(...) log_message(__VA_ARGS__)

/* What another program says, in several lines. Those after the first are details. */
extern void log_lines(enum pg_log_level level, enum pg_log_part part, const char *text);

/* A line on a terminal that is written over, and goes before any message (progress.c). */
extern bool progress_is_shown(void);
extern void progress_show(const char *format, ...) pg_attribute_printf(1, 2);
extern void progress_clear(void);

/* Have the extension answer the subcommand, and return the exit status (ask.c). */
extern int ask(void);

/* The one subcommand that is no answer (snapshot.c). */
extern int run_snapshot(void);

#endif
