/*
 * The fairshare command. It reads options, streams files to the extension, asks it, and prints.
 *
 * It holds no rule: the extension checks the options' values, has their defaults, and says which
 * files an answer needs (ask.c). input/ reads files and runs Slurm's commands, and output/ replaces
 * files. It includes no header of the extension.
 */
#include "cli/cli.h"

#include "cli/options.h"

int
main(int argc, char **argv)
{
	pg_logging_init(argv[0]);
	pg_logging_set_pre_callback(progress_clear);
	exit_prepare();
	options_read(argc, argv);
	finish(command->run());
}
