
-- What the planner should expect of the parts. A cost of 1 is that of an operator; rows are those of a site with 100 shares.
DO $$
DECLARE
    estimate record;
BEGIN
    FOR estimate IN
        SELECT p.oid::regprocedure AS function, cost, CASE WHEN proretset AND prorows = '1000' THEN 'ROWS ' || rows::text END AS rows
        FROM (VALUES
            (5, 0, '{share_percent, share_ancestor, share_within, share_resolve, job_share, job_status, slurm_duration}'::name[]),
            (20, 2, '{make_resources, make_resource_request, resource_fits, resource_holds, resource_grant, resource_take,
                resource_exhausted, resource_amount, resource_shortfall, resource_dominant_share, resource_offer,
                job_resources, job_rerun_request, duration_sample}'),
            (200, 0, '{slurm_tres, resource_charge, resource_ask, usage_period, file_format, work_allocate, work_remove, work_freeze,
                work_consume, work_weight, work_remaining, work_ratio, cpu_snapshot_free, cpu_snapshot_earliest}'),
            (5000, 5, '{share_alerts, share_check, share_explain, resource_check, resource_explain, read_partitions, read_qos}'),
            (5000, 100, '{share_tree_set, share_nodes, share_report, share_chart, share_entitlements, share_factors, share_burn,
                share_budget, share_tree_apportion, share_tree_at, share_tree_over, share_stretches, share_changes,
                share_resources_amount, share_resources_charge, resource_fit_nodes, resource_stranded, work_items, work_budget,
                slurm_shares, read_shares, read_grants, read_config}'),
            (5000, 300, '{share_usage_rows, share_resources_rows, resource_report, resource_entitlements, resource_pool_nodes,
                cpu_snapshot_slices, slurm_nodes, read_nodes}'),
            (100000, 100, '{share_dated_report, share_dated_chart, share_dated_usage, schedule_waits, slurm_options, share_html,
                share_page, share_pages, schedule_plan_page, schedule_replay_page}'),
            (100000, 3000, '{share_timeline_rows, share_history, share_dated_history}'),
            (1000000, 1000, '{resource_place, schedule_plan, schedule_priorities}'),
            (1000000, 10000, '{sacct_jobs, swf_jobs, read_jobs, workload_jobs, schedule_jobs_rows, workload_replay, workload_summary,
                schedule_replay}'),
            (10000000, 5, '{workload_compare, workload_compare_shares, workload_html, workload_page, schedule_remedies,
                schedule_backtest, schedule_tune}'),
            (10000000, 1000, '{schedule_forecast}')) e (cost, rows, names)
        JOIN pg_proc p ON proname = ANY (names)
        JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = (p.tableoid, p.oid, 'e')
        JOIN pg_extension x ON x.oid = d.refobjid AND extname = 'fairshare'
    LOOP
        EXECUTE pg_catalog.format('ALTER FUNCTION %s COST %s %s', estimate.function, estimate.cost, estimate.rows);
    END LOOP;
END $$;
