/* Stand-ins for the few parts of the server that the parsers call. */
#ifndef FAIRSHARE_FUZZ_SERVER_H
#define FAIRSHARE_FUZZ_SERVER_H

#include "common/text.h"

typedef struct Target Target;
typedef void (*Statement)(const Target *target, Span input);

/*
 * Call it in a memory context of its own. An error ends the call, and is no finding. Returns the
 * warnings and the error as a client would get them, a line each.
 */
extern const char *run_statement(Statement statement, const Target *target, Span input);

/* The statement's input was accepted, so from here on an error is a finding. */
extern void forbid_errors(void);

/* Yet one of this kind is none, until the next call; 0 for no kind. */
extern void allow_error(int sqlstate);

/* Whether the server would take this as text: UTF-8 with no zero byte. */
extern bool is_text(Span bytes);

/* Report a finding, and abort. */
extern void fail(const char *what, const char *detail) __attribute__((noreturn));

#endif
