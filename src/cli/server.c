/*
 * A keeper process makes the server, and removes it when its line to the command closes. It has a
 * session of its own and takes no signals, so that this happens even if the command is killed.
 */
#include "server.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "options.h"

/* Not under TMPDIR: a socket's path holds about 100 bytes. */
#define FOLDER_TEMPLATE "/tmp/fairshare.XXXXXX"

extern char **environ;

static pid_t keeper;
static int line_to_keeper = -1;

/* The programs beside the command, else those that it was built for, else those on the PATH. */
static char *
find_program(const char *name)
{
	char own[MAXPGPATH];

	if (find_my_exec(program_path, own) == 0)
	{
		get_parent_directory(own);
		if (access(psprintf("%s/initdb", own), X_OK) == 0)
			return psprintf("%s/%s", own, name);
	}
	if (access(PG_BINDIR "/initdb", X_OK) == 0)
		return psprintf("%s/%s", PG_BINDIR, name);
	return pg_strdup(name);
}

/* Settings that are meant for a real server must not reach this one. */
static void
forget_libpq_variables(void)
{
	for (char **entry = environ; *entry;)
	{
		bool is_libpq = strncmp(*entry, "PG", 2) == 0 && strncmp(*entry, "PGTZ=", 5) != 0;

		if (is_libpq && strchr(*entry, '=') &&
			unsetenv(pnstrdup(*entry, strcspn(*entry, "="))) == 0)
			entry = environ;
		else
			entry++;
	}
}

static void
name_server(const char *folder)
{
	if (setenv("PGHOST", folder, true) != 0 || setenv("PGUSER", "postgres", true) != 0 ||
		setenv("PGDATABASE", "postgres", true) != 0)
		pg_fatal("out of memory");
}

/* PostgreSQL refuses to run as root. */
static bool
enter_folder(const char *folder)
{
	if (geteuid() == 0)
	{
		const struct passwd *user = getpwnam("nobody");

		if (user == NULL || chown(folder, user->pw_uid, user->pw_gid) != 0 ||
			setgroups(0, NULL) != 0 || setgid(user->pw_gid) != 0 || setuid(user->pw_uid) != 0)
		{
			pg_log_error("cannot run the throwaway server as the user nobody: %m");
			return false;
		}
	}
	if (chdir(folder) != 0)
	{
		pg_log_error("cannot enter \"%s\": %m", folder);
		return false;
	}
	return true;
}

/* What it says goes to `log`, which is read only if it fails. */
static pid_t
spawn(char *const *arguments, int log)
{
	pid_t child = fork();

	if (child != 0)
		return child;
	dup2(log, STDERR_FILENO);
	sigaction(SIGTERM, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
	signals_release();
	execvp(arguments[0], arguments);
	fprintf(stderr, "cannot run %s: %m\n", arguments[0]);
	_exit(EXIT_TROUBLE);
}

static bool
has_succeeded(pid_t child)
{
	int status;

	return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static bool
comes_up(pid_t postmaster)
{
	while (postmaster > 0 && waitpid(postmaster, NULL, WNOHANG) == 0)
	{
		if (PQping("") == PQPING_OK)
			return true;
		pg_usleep(5000);
	}
	return false;
}

static void
report_failure(int log)
{
	char text[4096];
	ssize_t length = read(log, text, sizeof(text) - 1);

	text[Max(length, 0)] = '\0';
	pg_log_error("the throwaway server did not start");
	log_lines(PG_LOG_ERROR, PG_LOG_DETAIL, text);
	pg_log_error_hint("Name a database with -d.");
}

/* The log is a pipe that drops what does not fit, so that a full disk can still be told of. */
static void
serve(int line, char *folder, char *initdb, char *postgres)
{
	char *const make[] = {initdb,  "-D", "data", "-U",			"postgres", "-A",
						  "trust", "-E", "UTF8", "--no-locale", "-N",		NULL};
	char *const run[] = {postgres, "-D",
						 "data",   "-k",
						 folder,   "-F",
						 "-c",	   "listen_addresses=",
						 "-c",	   "log_min_messages=fatal",
						 NULL};
	int log[2];
	pid_t postmaster;

	if (pipe(log) != 0 || !pg_set_noblock(log[0]) || !pg_set_noblock(log[1]))
	{
		pg_log_error("cannot make a pipe: %m");
		return;
	}
	name_server(folder);
	if (!has_succeeded(spawn(make, log[1])) || !comes_up(postmaster = spawn(run, log[1])))
	{
		report_failure(log[0]);
		return;
	}
	if (write(line, folder, sizeof(FOLDER_TEMPLATE)) > 0)
		while (read(line, log, 1) > 0)
			;
	kill(postmaster, SIGQUIT);
	waitpid(postmaster, NULL, 0);
}

/* It keeps the signals held that it was forked with. */
static void __attribute__((noreturn)) keep(int line, char *initdb, char *postgres)
{
	char folder[] = FOLDER_TEMPLATE;
	int nothing = open(DEVNULL, O_RDWR);

	setsid();
	dup2(nothing, STDIN_FILENO);
	dup2(nothing, STDOUT_FILENO);
	fcntl(line, F_SETFD, FD_CLOEXEC);
	if (mkdtemp(folder) == NULL)
	{
		pg_log_error("cannot make a folder for the throwaway server in /tmp: %m");
		_exit(EXIT_TROUBLE);
	}
	if (enter_folder(folder))
		serve(line, folder, initdb, postgres);
	rmtree(folder, true);
	_exit(0);
}

void
server_start(void)
{
	char *initdb = find_program("initdb"), *postgres = find_program("postgres");
	char folder[sizeof(FOLDER_TEMPLATE)];
	int line[2];

	forget_libpq_variables();
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, line) != 0)
		pg_fatal("cannot make a socket: %m");
	signals_hold();
	keeper = fork();
	if (keeper < 0)
		pg_fatal("cannot start the throwaway server: %m");
	close(line[keeper == 0 ? 0 : 1]);
	if (keeper == 0)
		keep(line[1], initdb, postgres);
	line_to_keeper = line[0];
	fcntl(line_to_keeper, F_SETFD, FD_CLOEXEC);
	signals_release();

	/* If no folder comes, the keeper has said why. */
	if (recv(line_to_keeper, folder, sizeof(folder), MSG_WAITALL) != sizeof(folder))
		exit(EXIT_TROUBLE);
	name_server(folder);
}

void
server_stop(void)
{
	if (keeper <= 0)
		return;
	close(line_to_keeper);
	waitpid(keeper, NULL, 0);
}
