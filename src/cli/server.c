/*
 * A keeper process makes the server, and removes it when its line to the command closes. It has a
 * session of its own and takes no signals, so that this happens even if the command is killed.
 */
#include "cli/server.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/options.h"
#include "cli/template.h"

/* A socket's path holds about 100 bytes. */
#define FOLDER_BYTES 80

/* What the keeper tells the command once the server is up. */
typedef struct Started
{
	char folder[FOLDER_BYTES];
	bool template_is_whole;
} Started;

/* What the keeper works with. */
typedef struct Keeper
{
	int line; /* its end of the socket to the command */
	char *initdb;
	char *postgres;
	Template template;
	int log[2]; /* a pipe that drops what does not fit, so that a full disk can still be told of */
	Started started;
} Keeper;

extern char **environ;

static pid_t keeper_process;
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

		/* unsetenv moves the entries, so the search then begins again. */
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
spawn(char *const *arguments, int input, int output, int log)
{
	pid_t child = fork();

	if (child != 0)
		return child;
	dup2(input, STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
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
		pg_usleep(2000);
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

static bool
runs(const Keeper *keeper, char *const *arguments, int input, int output)
{
	return has_succeeded(spawn(arguments, input, output, keeper->log[1]));
}

static bool
make_data(const Keeper *keeper)
{
	static const char statement[] = "CREATE EXTENSION fairshare SCHEMA public\n";
	char *const make[] = {
		keeper->initdb, "-D",	"data",		   "-U", "postgres",		"-A", "trust",
		"-E",			"UTF8", "--no-locale", "-N", "--wal-segsize=1", NULL};
	char *const fill[] = {keeper->postgres,	  "--single", "-D", "data", "-F", "-c",
						  "exit_on_error=on", "postgres", NULL};
	int script[2];

	if (!runs(keeper, make, STDIN_FILENO, STDOUT_FILENO) || pipe(script) != 0)
		return false;

	bool is_written = write(script[1], statement, strlen(statement)) > 0;

	close(script[1]);
	return is_written && runs(keeper, fill, script[0], STDOUT_FILENO);
}

/* The databases 1 and 4 are the templates of PostgreSQL, of which no copy is ever made here. */
static bool
provide_data(Keeper *keeper)
{
	char *const unpack[] = {"tar", "-xf", "-", NULL};
	char *const pack[] = {"tar",  "-cf", "-", "--exclude=data/base/1", "--exclude=data/base/4",
						  "data", NULL};
	const Template *template = &keeper->template;
	bool *is_whole = &keeper->started.template_is_whole;

	if (template->file >= 0 && !template->is_new)
	{
		*is_whole = runs(keeper, unpack, template->file, STDOUT_FILENO);
		if (*is_whole)
			return true;
		if (access("data", F_OK) == 0)
			rmtree("data", true);
	}
	if (!make_data(keeper))
		return false;
	*is_whole =
		template->file >= 0 && template->is_new && runs(keeper, pack, STDIN_FILENO, template->file);
	return true;
}

static void
await_closing(int line)
{
	char unheard;

	while (read(line, &unheard, 1) > 0)
		continue;
}

/* It serves one client, and keeps nothing. */
static void
serve(Keeper *keeper)
{
	char *const run[] = {keeper->postgres,
						 "-D",
						 "data",
						 "-k",
						 keeper->started.folder,
						 "-F",
						 "--listen_addresses=",
						 "--log_min_messages=fatal",
						 "--autovacuum=off",
						 "--max_worker_processes=0",
						 "--max_wal_senders=0",
						 "--max_connections=8",
						 "--shared_buffers=8MB",
						 NULL};

	if (pipe(keeper->log) != 0 || !pg_set_noblock(keeper->log[0]) ||
		!pg_set_noblock(keeper->log[1]))
	{
		pg_log_error("cannot make a pipe: %m");
		return;
	}
	name_server(keeper->started.folder);

	pid_t postmaster = -1;

	if (provide_data(keeper))
		postmaster = spawn(run, STDIN_FILENO, STDOUT_FILENO, keeper->log[1]);
	if (!comes_up(postmaster))
	{
		report_failure(keeper->log[0]);
		return;
	}
	if (write(keeper->line, &keeper->started, sizeof(Started)) > 0)
		await_closing(keeper->line);
	kill(postmaster, SIGQUIT);
	waitpid(postmaster, NULL, 0);
}

/* The jobs of files wait in it. Root's TMPDIR may be closed to the server's user. */
static void
choose_folder(char *folder)
{
	const char *parent = getenv("TMPDIR");

	if (parent == NULL || *parent != '/' || geteuid() == 0 || strchr(parent, ',') ||
		snprintf(folder, FOLDER_BYTES, "%s/fairshare.XXXXXX", parent) >= FOLDER_BYTES)
		strlcpy(folder, "/tmp/fairshare.XXXXXX", FOLDER_BYTES);
}

/* It keeps the signals held that it was forked with. */
static void __attribute__((noreturn)) keep(Keeper *keeper)
{
	char *folder = keeper->started.folder;
	int nothing = open(DEVNULL, O_RDWR);

	setsid();
	dup2(nothing, STDIN_FILENO);
	dup2(nothing, STDOUT_FILENO);
	fcntl(keeper->line, F_SETFD, FD_CLOEXEC);
	choose_folder(folder);
	if (mkdtemp(folder) == NULL)
	{
		pg_log_error("cannot make the folder \"%s\" for the throwaway server: %m", folder);
		_exit(EXIT_TROUBLE);
	}
	if (enter_folder(folder))
		serve(keeper);
	rmtree(folder, true);
	_exit(0);
}

/* The extension is installed with the command, so a new command means a new template. */
static Template
open_template(const Keeper *keeper)
{
	char own[MAXPGPATH];

	if (find_my_exec(program_path, own) != 0 || !is_absolute_path(keeper->postgres))
		return (Template){.file = -1};
	return template_open((const char *[]){own, keeper->initdb, keeper->postgres}, 3);
}

void
server_start(void)
{
	Keeper keeper = {.initdb = find_program("initdb"), .postgres = find_program("postgres")};
	Started started;
	int line[2];

	forget_libpq_variables();
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, line) != 0)
		pg_fatal("cannot make a socket: %m");
	keeper.line = line[1];
	keeper.template = open_template(&keeper);
	signals_hold();
	keeper_process = fork();
	if (keeper_process < 0)
		pg_fatal("cannot start the throwaway server: %m");
	if (keeper_process == 0)
	{
		close(line[0]);
		keep(&keeper);
	}
	close(line[1]);
	line_to_keeper = line[0];
	fcntl(line_to_keeper, F_SETFD, FD_CLOEXEC);
	signals_release();

	/* If nothing comes, the keeper has said why. */
	bool is_up = recv(line_to_keeper, &started, sizeof(started), MSG_WAITALL) == sizeof(started);

	template_close(&keeper.template, is_up && started.template_is_whole);
	if (!is_up)
		exit(EXIT_TROUBLE);
	name_server(started.folder);
}

void
server_stop(void)
{
	if (keeper_process <= 0)
		return;
	close(line_to_keeper);
	waitpid(keeper_process, NULL, 0);
}
