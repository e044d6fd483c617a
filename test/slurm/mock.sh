# shellcheck shell=sh
# mock_slurm FOLDER: put Slurm's programs there, for a site that hides nothing. The caller adds a snapshot's files.
mock_slurm() {
	cp "${CHECKOUT:-.}/test/slurm/mock" "$1/mock"
	for program in sacct sacctmgr scontrol sshare; do
		ln -s mock "$1/$program"
	done
	echo 'PrivateData = none' >"$1/scontrol-config.txt"
	printf '%s\n' 'SlurmDBD configuration:' 'PrivateData = none' >"$1/sacctmgr-config.txt"
	echo None >"$1/admin-level.txt"
	: >"$1/calls"
}
