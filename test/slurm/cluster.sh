# shellcheck shell=sh
# A real Slurm for tests, run by root. Its files are in a private folder, and it listens only on loopback.
#
#   nodes       c1 and c2 with 16 cpus; g1 with 16 cpus and four A100s
#   partitions  batch (c1, c2), gpu (g1) and the hidden staff (c2), each with its billing weights
#   accounts    science (60) over physics (2: ada, ben) and biology (1: cleo); arts (40: dan, ada)

slurm_home=
slurm_users='ada ben cleo dan'
slurm_nodes='c1 c2 g1'
# Those that run, the latest first.
slurm_daemons=
# A scenario that sets this finds MariaDB on loopback too, at $mariadb_port.
mariadb_listens=

PATH=$PATH:/usr/sbin

need_slurm() {
	scripts/need slurmctld slurmd slurmdbd sacct=slurm-client munged=munge mariadbd=mariadb-server-core \
		mariadb=mariadb-client-core ss=iproute2 /usr/share/doc/libnss-wrapper=libnss-wrapper
}

# await WHAT COMMAND...: until it succeeds.
await() {
	awaited=$1 deadline=$(($(date +%s) + 60))
	shift
	until "$@" >"$slurm_home/awaited" 2>&1; do
		if [ "$(date +%s)" -ge $deadline ]; then
			echo "FAILED: waiting for $awaited" >&2
			tail -n 15 "$slurm_home/awaited" "$slurm_home"/*.log >&2
			exit 1
		fi
		sleep 0.2
	done
}

# as_user NAME COMMAND...
as_user() (
	user=$1
	shift
	cd "$slurm_home" && exec setpriv --reuid="$(id -u "$user")" --regid=100 --clear-groups "$@"
)

# The accounting database, whose tables begin with the cluster's name, `test`.
accounting() {
	mariadb --no-defaults -uroot -NB "$@"
}

# start_daemon NAME COMMAND...
start_daemon() {
	name=$1
	shift
	"$@" </dev/null >>"$slurm_home/$name.log" 2>&1 &
	echo $! >"$slurm_home/$name.process"
	slurm_daemons="$name $slurm_daemons"
}

# stop_daemon NAME [SIGNAL]
stop_daemon() {
	process=$(cat "$slurm_home/$1.process")
	kill -s "${2:-TERM}" "$process" 2>/dev/null || true
	wait "$process" 2>/dev/null || true
	slurm_daemons=$(echo "$slurm_daemons" | sed "s/\<$1 //")
}

# The first of six in a row that are free, below those that the kernel hands out.
free_ports() {
	port=$((20000 + $$ % 2000 * 6))
	while [ -n "$(ss -Htan "sport >= :$port and sport < :$((port + 6))")" ]; do
		port=$((port + 6))
	done
	echo $port
}

# The users and the host's name exist only for our processes. The daemons listen where that name leads.
invent_names() {
	cp /etc/passwd "$slurm_home/passwd"
	uid=64100
	for user in $slurm_users; do
		uid=$((uid + 1))
		sed -i "/^$user:/d" "$slurm_home/passwd"
		echo "$user:x:$uid:100::$slurm_home:/bin/sh" >>"$slurm_home/passwd"
	done
	echo "127.0.0.1 head localhost $slurm_nodes" >"$slurm_home/hosts"
	export LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_PASSWD="$slurm_home/passwd" NSS_WRAPPER_GROUP=/etc/group \
		NSS_WRAPPER_HOSTS="$slurm_home/hosts" NSS_WRAPPER_HOSTNAME=head
}

configure_slurm() {
	port=$(free_ports)
	mariadb_port=$((port + 5))
	cat >"$slurm_home/slurm.conf" <<-END
		ClusterName=test
		SlurmctldHost=head(127.0.0.1)
		SlurmctldPort=$port
		CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
		MessageTimeout=60
		SlurmUser=root
		AuthInfo=socket=$slurm_home/munge.socket
		StateSaveLocation=$slurm_home/state
		SlurmctldPidFile=$slurm_home/slurmctld.pid
		SlurmdSpoolDir=$slurm_home/spool/%n
		SlurmdPidFile=$slurm_home/%n.pid
		SlurmdParameters=config_overrides
		MailProg=/bin/true
		MpiDefault=none
		ProctrackType=proctrack/pgid
		TaskPlugin=task/none
		JobAcctGatherType=jobacct_gather/none
		AccountingStorageType=accounting_storage/slurmdbd
		AccountingStorageHost=127.0.0.1
		AccountingStoragePort=$((port + 1))
		AccountingStoragePass=$slurm_home/munge.socket
		AccountingStorageEnforce=limits,qos
		AccountingStorageTRES=gres/gpu,gres/gpu:a100
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU_Memory
		SchedulerParameters=sched_interval=1,bf_interval=2,batch_sched_delay=0
		PriorityType=priority/multifactor
		PriorityCalcPeriod=1
		PriorityDecayHalfLife=0
		PriorityUsageResetPeriod=NONE
		PriorityWeightFairshare=10000
		DefMemPerCPU=1024
		GresTypes=gpu
		KillWait=1
		MinJobAge=3600
		ReturnToService=2
		NodeName=DEFAULT CPUs=16 Sockets=1 CoresPerSocket=16 ThreadsPerCore=1 RealMemory=65536
		NodeName=c1 NodeAddr=127.0.0.1 Port=$((port + 2)) Features=intel
		NodeName=c2 NodeAddr=127.0.0.1 Port=$((port + 3)) Features=amd
		NodeName=g1 NodeAddr=127.0.0.1 Port=$((port + 4)) Features=amd Gres=gpu:a100:4
		PartitionName=batch Nodes=c1,c2 Default=YES TRESBillingWeights=CPU=1
		PartitionName=gpu Nodes=g1 TRESBillingWeights=CPU=1,Mem=0.25G,GRES/gpu=8
		PartitionName=staff Nodes=c2 Hidden=YES TRESBillingWeights=CPU=1
	END
	cat >"$slurm_home/slurmdbd.conf" <<-END
		DbdHost=head
		DbdAddr=127.0.0.1
		DbdPort=$((port + 1))
		CommunicationParameters=NoInAddrAny
		MessageTimeout=60
		SlurmUser=root
		AuthInfo=socket=$slurm_home/munge.socket
		PidFile=$slurm_home/slurmdbd.pid
		StorageType=accounting_storage/mysql
		StorageHost=localhost
		StorageUser=root
		StorageLoc=slurm
	END
	chmod 600 "$slurm_home/slurmdbd.conf"
	touch "$slurm_home/gpu0" "$slurm_home/gpu1" "$slurm_home/gpu2" "$slurm_home/gpu3"
	echo "NodeName=g1 Name=gpu Type=a100 File=$slurm_home/gpu[0-3]" >"$slurm_home/gres.conf"
	mkdir "$slurm_home/state" "$slurm_home/spool"
}

start_munge() {
	(umask 077 && head -c 128 /dev/urandom >"$slurm_home/munge.key")
	start_daemon munged munged --foreground --force --socket="$slurm_home/munge.socket" \
		--key-file="$slurm_home/munge.key" --pid-file="$slurm_home/munged.pid" --seed-file="$slurm_home/munge.seed"
	await munged munge --no-input --socket="$slurm_home/munge.socket"
}

# Only root can reach its socket. On starting it removes all temporary tables in its tmpdir, so that is its own too.
start_mariadb() {
	mkdir -m 700 "$slurm_home/mariadb" "$slurm_home/mariadb.tmp"
	export MYSQL_UNIX_PORT="$slurm_home/mariadb/socket"
	set -- --no-defaults --user=root --datadir="$slurm_home/mariadb" --tmpdir="$slurm_home/mariadb.tmp" --innodb-log-file-size=16M \
		--innodb-use-native-aio=0 --innodb-flush-method=nosync --innodb-flush-log-at-trx-commit=0 --debug-no-sync
	mariadb-install-db "$@" --skip-test-db --force >"$slurm_home/mariadbd.log" 2>&1 || { cat "$slurm_home/mariadbd.log" >&2 && false; }
	[ -n "$mariadb_listens" ] || set -- "$@" --skip-networking
	start_daemon mariadbd mariadbd "$@" --socket="$MYSQL_UNIX_PORT" --bind-address=127.0.0.1 --port="$mariadb_port"
	await mariadbd accounting -e 'SELECT 1'
}

start_slurmdbd() {
	start_daemon slurmdbd slurmdbd -D
	await slurmdbd sacctmgr show cluster
}

start_slurmctld() {
	start_daemon slurmctld slurmctld -D
	await slurmctld scontrol show partitions
}

add_accounts() {
	sacctmgr -Q -i add cluster test
	sacctmgr -Q -i add account science fairshare=60
	sacctmgr -Q -i add account arts fairshare=40
	sacctmgr -Q -i add account physics parent=science fairshare=2
	sacctmgr -Q -i add account biology parent=science fairshare=1
	sacctmgr -Q -i add user ada,ben account=physics
	sacctmgr -Q -i add user cleo account=biology
	sacctmgr -Q -i add user dan,ada account=arts
}

# has_state JOB STATES: by the accounting, run after run.
has_state() {
	[ "$(sacct -nXDP -j "$1" -o State | paste -sd' ')" = "$2" ]
}

nodes_are_idle() {
	[ "$(sinfo -ah -o %T | sort -u)" = idle ]
}

queue_is_empty() {
	queue=$(squeue -ah "$@") && [ -z "$queue" ]
}

# Afterwards the environment leads Slurm's commands to this cluster, and to no other.
start_slurm() {
	for name in $(env | sed -En 's/^((SLURM|SBATCH|SACCT|SCONTROL|SQUEUE|SINFO|SREPORT|MYSQL)_[A-Z_]*)=.*/\1/p'); do
		unset "$name"
	done
	umask 022
	slurm_home=$(mktemp -d /tmp/fairshare.XXXXXX)
	chmod 755 "$slurm_home"
	export SLURM_CONF="$slurm_home/slurm.conf"
	configure_slurm
	invent_names
	start_munge
	start_mariadb
	start_slurmdbd
	add_accounts >/dev/null
	start_slurmctld
	for node in $slurm_nodes; do
		start_daemon "$node" slurmd -D -N "$node"
	done
	await 'the nodes' nodes_are_idle
}

# reconfigure_slurm FILE LINE: change a setting of slurm.conf or slurmdbd.conf, and restart its daemon.
reconfigure_slurm() {
	sed -i "/^${2%%=*}=/d" "$slurm_home/$1"
	echo "$2" >>"$slurm_home/$1"
	if [ "$1" = slurm.conf ]; then
		stop_daemon slurmctld && start_slurmctld
	else
		stop_daemon slurmdbd && start_slurmdbd
	fi
}

# The processes of jobs and their slurmstepd, which are no children of a daemon. Only they have our SLURM_CONF.
job_processes() {
	SLURM_CONF='' grep -lszxF "SLURM_CONF=$slurm_home/slurm.conf" /proc/[0-9]*/environ | cut -d/ -f3
}

# Nothing of it is kept, so nothing needs to end in good order.
stop_slurm() {
	[ -n "$slurm_home" ] || return 0
	unset SLURM_CONF LD_PRELOAD
	for name in $slurm_daemons; do
		stop_daemon "$name" KILL
	done
	for process in $(job_processes); do
		kill -s KILL "$process" 2>/dev/null || true
	done
	rm -rf "$slurm_home"
	slurm_home=
}
