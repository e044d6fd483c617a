#include "cli/input/privacy.h"

#include <pwd.h>
#include <unistd.h>

#include "cli/options.h"
#include "cli/input/slurm.h"

typedef struct Secret
{
	const char *word; /* of PrivateData; NULL for a file that is never cut short in silence */
	bool of_database; /* it is slurmdbd's setting that counts, and not the controller's */
	const char *what;
} Secret;

static const Secret secrets[SITE_FILES] = {
	[SITE_JOBS] = {"jobs", false, "other users' running and waiting jobs"},
	[SITE_SSHARE] = {"usage", false, "other users' usage"},
	[SITE_SACCT] = {"jobs", true, "other users' past jobs"},
	[SITE_PRESENT_RESERVATIONS] = {"reservations", false, "other users' reservations"},
	[SITE_EVENTS] = {"events", true, "the nodes' outages"},
	[SITE_RESERVATIONS] = {"reservations", true, "past reservations"},
	[SITE_ASSOC] = {"users", true, "other users' associations"},
};

static const char *
database_config(void)
{
	static bool warned;
	const char *config = slurm_database_config();

	if (*config == '\0' && !warned)
		pg_log_warning(
			"sacctmgr does not show slurmdbd's settings, so its PrivateData may hide other users' jobs");
	warned = true;
	return config;
}

/* No word that we look for is a part of another. */
static bool
is_private(const char *config, const Secret *secret)
{
	const char *words = slurm_setting(config, "PrivateData");

	return words && strstr(words, secret->word);
}

/* It is printed as slurm(64030). */
static bool
is_slurm_user(const char *config)
{
	const char *user = slurm_setting(config, "SlurmUser");

	return user && strstr(user, psprintf("(%u)", (unsigned) geteuid()));
}

/* This user's, or "" if sacctmgr does not tell. */
static const char *
admin_level(void)
{
	const struct passwd *user = getpwuid(geteuid());

	if (user == NULL)
		return "";

	const char *level =
		slurm_ask((const char *[]){"sacctmgr", "-nP", "show", "user",
								   psprintf("name=%s", user->pw_name), "format=AdminLevel", NULL});

	return level ? level : "";
}

/* The manual exempts only administrators, but both daemons let operators see all too. */
static bool
is_operator(void)
{
	static const char *level;

	if (level == NULL)
		level = admin_level();
	return strncmp(level, "Operator", 8) == 0 || strncmp(level, "Admin", 5) == 0;
}

static bool
is_hidden(const Secret *secret)
{
	if (secret->word == NULL || geteuid() == 0)
		return false;

	const char *config = secret->of_database ? database_config() : site_text(SITE_CONFIG);

	return is_private(config, secret) && !is_slurm_user(config) && !is_operator();
}

/*
 * From whom a part of the file is hidden, in words; or NULL. A snapshot that was made by hand does
 * not say by whom, and has only the controller's settings.
 */
static const char *
hidden_from(SiteFile file)
{
	const Secret *secret = &secrets[file];

	if (!option_given(OPTION_SITE))
		return is_hidden(secret) ? "you" : NULL;
	if (site_has(SITE_HIDDEN))
		return strstr(site_text(SITE_HIDDEN), site_file_name(file)) ? "whoever took the snapshot"
																	: NULL;
	if (site_has(SITE_CONFIG) && is_private(site_text(SITE_CONFIG), secret))
		return "whoever took the snapshot, unless that was an operator";
	return NULL;
}

void (*privacy_listener)(const char *message);

bool
privacy_warn(SiteFile file)
{
	static bool hinted;
	const Secret *secret = &secrets[file];
	const char *reader = secret->word ? hidden_from(file) : NULL;

	if (reader == NULL)
		return false;

	bool is_of_database = secret->of_database && site_has(SITE_HIDDEN);
	const char *message =
		psprintf("PrivateData=%s in %s hides %s from %s", secret->word,
				 is_of_database ? "slurmdbd.conf" : "slurm.conf", secret->what, reader);

	if (privacy_listener)
		privacy_listener(message);
	else
		pg_log_warning("%s", message);
	if (!hinted)
		pg_log_warning_hint(
			"Root, the SlurmUser and users with the AdminLevel Operator see all. A coordinator sees a part.");
	hinted = true;
	return true;
}

char *
privacy_hidden_files(void)
{
	StringInfoData names;

	initStringInfo(&names);
	for (SiteFile file = 0; file < SITE_FILES; file++)
		if (is_hidden(&secrets[file]))
			appendStringInfo(&names, "%s\n", site_file_name(file));
	return names.len > 0 ? names.data : pg_strdup("none\n");
}
