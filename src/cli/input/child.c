#include "cli/input/child.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef HAVE_SYS_PRCTL_H
#include <sys/prctl.h>
#endif

/* It leads a process group, since a site may wrap a program in a script. */
static volatile pid_t child;

static void
make_pipe(int ends[2])
{
	if (pipe(ends) != 0 || fcntl(ends[0], F_SETFD, FD_CLOEXEC) != 0 ||
		fcntl(ends[1], F_SETFD, FD_CLOEXEC) != 0)
		pg_fatal("cannot make a pipe: %m");
}

/* Returns only if the program cannot run. */
static void
become(const char *const *arguments, int output)
{
	int nothing = open(DEVNULL, O_RDONLY | O_CLOEXEC);

#ifdef PR_SET_PDEATHSIG
	/* For when the command is killed, and cannot clean up. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
	if (setpgid(0, 0) != 0 || dup2(nothing, STDIN_FILENO) < 0 || dup2(output, STDOUT_FILENO) < 0)
		return;

	/* Its group is not the terminal's, and must not be stopped for a message or a prompt. */
	sigaction(SIGTTOU, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
	sigaction(SIGTTIN, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
	signals_hand_over();
	execvp(arguments[0], (char *const *) arguments);
}

FILE *
child_start(const char *const *arguments, void (*prepare)(void))
{
	int output[2], failure[2], cause = 0;

	make_pipe(output);
	make_pipe(failure);

	/* If our caller left this ignored, the exit status would be lost. */
	sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
	signals_hold();
	child = fork();
	if (child < 0)
		pg_fatal("cannot start %s: %m", arguments[0]);
	if (child == 0)
	{
		prepare();
		become(arguments, output[1]);
		cause = errno;
		_exit(write(failure[1], &cause, sizeof(cause)) < 0);
	}
	setpgid(child, child);
	signals_release();
	close(output[1]);
	close(failure[1]);

	/* The exec closes this pipe, with nothing in it. */
	bool runs = read(failure[0], &cause, sizeof(cause)) == 0;

	close(failure[0]);
	if (!runs)
	{
		close(output[0]);
		child_stop();
		errno = cause;
		return NULL;
	}

	FILE *file = fdopen(output[0], "r");

	if (file == NULL)
		pg_fatal("out of memory");
	return file;
}

const char *
child_wait(void)
{
	siginfo_t end;

	/* Until it is reaped, no other process can get its group's number. */
	if (waitid(P_PID, child, &end, WEXITED | WNOWAIT) != 0)
		pg_fatal("cannot wait for a program: %m");
	child_stop();
	if (end.si_code != CLD_EXITED)
		return psprintf("was ended by signal %d (%s)", end.si_status, pg_strsignal(end.si_status));
	return end.si_status == 0 ? NULL : psprintf("failed with exit status %d", end.si_status);
}

void
child_stop(void)
{
	pid_t leader = child;

	if (leader <= 0)
		return;
	kill(-leader, SIGKILL);
	child = 0;
	waitpid(leader, NULL, 0);
}
