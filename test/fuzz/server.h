/* Stand-ins for the few parts of the server that the parsers call. */
#ifndef FAIRSHARE_FUZZ_SERVER_H
#define FAIRSHARE_FUZZ_SERVER_H

#include "common/text.h"

/* Call `function` in a memory context of its own. An error ends the call, and is no finding. */
extern void run_statement(void (*function)(Span input), Span input);

/* While errors are forbidden, one is a finding. */
extern void forbid_errors(bool forbidden);

/* Whether the server would take this as text: UTF-8 with no zero byte. */
extern bool is_text(Span bytes);

/* Report a finding, and abort. */
extern void fail(const char *what, const char *detail) __attribute__((noreturn));

#endif
