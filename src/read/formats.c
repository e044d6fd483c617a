/* The table of formats. formats.h says how to add one. */
#include "read/formats.h"

#include "read/htcondor/condor.h"
#include "read/gridengine/gridengine.h"
#include "read/lsf/lsf.h"
#include "read/pbs/pbs.h"
#include "read/csv/csv.h"
#include "read/grants.h"
#include "read/prices.h"
#include "read/swf/swf.h"
#include "read/slurm/associations.h"
#include "read/slurm/config.h"
#include "read/slurm/nodes.h"
#include "read/slurm/partitions.h"
#include "read/slurm/qos.h"
#include "read/slurm/sacct.h"

#define SLURM_JOBS                                                                                 \
	.from_slurm = true, .open_jobs = sacct_open, .take_job = sacct_take, .close_jobs = sacct_close

#define SLURM_JSON_JOBS                                                                            \
	.from_slurm = true, .open_jobs = facts_open, .take_job = json_jobs_take,                       \
	.close_jobs = facts_close

/* A line is offered to them in this order. */
const Format formats[] = {
	{"swf", "an SWF log", .recognize = swf_recognize, .open_jobs = swf_open, .take_job = swf_take,
	 .close_jobs = swf_close},
	{"scontrol", "scontrol's list of jobs", .from_slurm = true, .is_queue = true,
	 .recognize = scontrol_jobs_recognize, .open_jobs = scontrol_jobs_open,
	 .take_job = scontrol_jobs_take, .close_jobs = facts_close},
	{"squeue", "squeue's output", .is_queue = true, .recognize = squeue_recognize, SLURM_JOBS},
	{"sacct", "sacct's output", .recognize = sacct_recognize, SLURM_JOBS},
	{"squeue", "squeue's JSON", .is_queue = true, .recognize_json = squeue_recognize_json,
	 SLURM_JSON_JOBS},
	{"sacct", "sacct's JSON", .recognize_json = sacct_recognize_json, SLURM_JSON_JOBS},
	{"sshare", "sshare's output", .from_slurm = true, .recognize = sshare_recognize,
	 .read_shares = associations_read, .read_grants = limits_read_grants},
	{"sacctmgr", "sacctmgr's output", .from_slurm = true, .recognize = sacctmgr_recognize,
	 .read_shares = associations_read, .read_grants = limits_read_grants},
	{"scontrol", "scontrol's output", .from_slurm = true, .recognize = scontrol_nodes_recognize,
	 .read_nodes = nodes_read},
	{"sinfo", "sinfo's output", .from_slurm = true, .recognize = sinfo_recognize,
	 .read_nodes = nodes_read},
	{"pbs", "a file of PBS's", .is_log = true, .recognize = pbs_recognize, .open_jobs = pbs_open,
	 .take_job = pbs_take, .close_jobs = pbs_close, .read_shares = pbs_read_shares},
	{"gridengine", "a file of Grid Engine's", .is_log = true, .recognize = gridengine_recognize,
	 .open_jobs = gridengine_open, .take_job = gridengine_take, .close_jobs = batch_close,
	 .read_shares = gridengine_read_shares},
	{"gridengine", "Grid Engine's accounting", .is_log = true,
	 .recognize_json = gridengine_recognize_json, .open_jobs = gridengine_open,
	 .take_job = gridengine_take_json, .close_jobs = batch_close},
	{"lsf", "LSF's accounting", .is_log = true, .recognize = lsf_recognize, .open_jobs = lsf_open,
	 .take_job = lsf_take, .close_jobs = batch_close},
	{"htcondor", "a file of HTCondor's", .is_log = true, .recognize = condor_recognize,
	 .open_jobs = condor_open, .take_job = condor_take, .close_jobs = condor_close,
	 .read_shares = condor_read_groups},
	{"htcondor", "HTCondor's JSON", .is_log = true, .recognize_json = condor_recognize_json,
	 .open_jobs = condor_open, .take_job = condor_take_json, .close_jobs = condor_close},
	{"scontrol", "scontrol's JSON", .from_slurm = true,
	 .recognize_json = scontrol_nodes_recognize_json, .read_nodes = nodes_read_json},
	{"sinfo", "sinfo's JSON", .from_slurm = true, .recognize_json = sinfo_recognize_json,
	 .read_nodes = nodes_read_json},
	{"sshare", "sshare's JSON", .from_slurm = true, .recognize_json = sshare_recognize_json,
	 .read_shares = sshare_read_json, .read_grants = limits_read_grants},
	{"sacctmgr", "sacctmgr's JSON", .from_slurm = true, .recognize_json = sacctmgr_recognize_json,
	 .read_shares = associations_read_json, .read_grants = limits_read_grants},
	{"scontrol", "scontrol's output", .from_slurm = true, .recognize = partitions_recognize,
	 .read_partitions = partitions_read},
	{"scontrol", "scontrol's JSON", .from_slurm = true, .recognize_json = partitions_recognize_json,
	 .read_partitions = partitions_read_json},
	{"sacctmgr", "sacctmgr's output", .from_slurm = true, .recognize = qos_recognize,
	 .read_qos = qos_read},
	{"sacctmgr", "sacctmgr's JSON", .from_slurm = true, .recognize_json = qos_recognize_json,
	 .read_qos = qos_read_json},
	{"scontrol", "scontrol's output", .from_slurm = true, .recognize = settings_recognize,
	 .read_settings = settings_read},
	{"csv", "CSV", .is_users_own = true, .recognize = csv_recognize, .open_jobs = csv_open_jobs,
	 .take_job = csv_take_job, .close_jobs = csv_close_jobs, .read_shares = csv_read_shares,
	 .read_nodes = csv_read_nodes, .read_grants = csv_read_grants, .read_prices = csv_read_prices},
	{NULL},
};
