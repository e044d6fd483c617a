/* However the command ends, it leaves nothing behind, and only a result exits with 0 or 1. */
#include "cli/cli.h"

#include <signal.h>
#include <unistd.h>

#include "cli/input/child.h"
#include "cli/output/folder.h"
#include "cli/output/output.h"
#include "cli/query.h"
#include "cli/server.h"

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};

static int outcome = EXIT_TROUBLE;

static void
mask_signals(int how)
{
	sigset_t signals;

	sigemptyset(&signals);
	for (size_t i = 0; i < lengthof(fatal_signals); i++)
		sigaddset(&signals, fatal_signals[i]);
	sigprocmask(how, &signals, NULL);
}

void
signals_hold(void)
{
	mask_signals(SIG_BLOCK);
}

void
signals_release(void)
{
	mask_signals(SIG_UNBLOCK);
}

void
signals_hand_over(void)
{
	for (size_t i = 0; i < lengthof(fatal_signals); i++)
		sigaction(fatal_signals[i], &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
	signals_release();
}

/* All that this calls is safe in a signal handler. */
static void
clean_up(void)
{
	signals_hold();
	progress_clear();
	child_stop();
	output_discard();
	folder_discard();
	server_stop();
	_exit(outcome);
}

static void
on_signal(int number)
{
	query_cancel();
	clean_up();
}

void
exit_prepare(void)
{
	struct sigaction action = {.sa_handler = on_signal}, before;

	if (atexit(clean_up) != 0)
		_exit(EXIT_TROUBLE);
	sigfillset(&action.sa_mask);

	/* One that is ignored, as under nohup, stays so. */
	for (size_t i = 0; i < lengthof(fatal_signals); i++)
		if (sigaction(fatal_signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			sigaction(fatal_signals[i], &action, NULL);

	/* A file that grows past its limit gets an error that says so. */
	sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

void
finish(int status)
{
	if (fflush(stdout) != 0)
		pg_fatal("cannot write the output: %m");
	query_disconnect();
	outcome = status;
	exit(status);
}
