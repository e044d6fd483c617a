CREATE TABLE public.loaded (
    cluster text,
    job_id text NOT NULL,
    raw_id bigint,
    name text,
    owner text,
    account text,
    share text,
    partition text,
    qos text,
    state text,
    submitted timestamp with time zone NOT NULL,
    eligible timestamp with time zone,
    started timestamp with time zone,
    ended timestamp with time zone,
    elapsed interval,
    time_limit interval,
    tasks bigint,
    nodes bigint,
    cpus bigint,
    request public.resource_request,
    allocation public.resources,
    fields jsonb,
    reason text,
    priority bigint,
    details jsonb
);
COMMENT ON TABLE public.loaded IS 'Jobs that fairshare load keeps. The first were read in the zone UTC';
CREATE TABLE public.loaded_nodes (
    name text NOT NULL,
    state text,
    partitions text[],
    total public.resources,
    available public.resources,
    details jsonb
);
COMMENT ON TABLE public.loaded_nodes IS 'Nodes that fairshare load keeps';
CREATE TABLE public.loaded_shares (
    name text NOT NULL,
    parent text,
    weight double precision,
    options jsonb,
    valid_from timestamp with time zone,
    valid_to timestamp with time zone,
    CONSTRAINT kept_by_fairshare_load CHECK ((valid_from < valid_to))
);
COMMENT ON TABLE public.loaded_shares IS 'The present tree of shares, which fairshare load keeps from a file';
CREATE TABLE public.loaded_shares_history (
    name text NOT NULL,
    parent text,
    weight double precision,
    options jsonb,
    valid_from timestamp with time zone,
    valid_to timestamp with time zone,
    CONSTRAINT kept_by_fairshare_load CHECK ((valid_from < valid_to))
);
COMMENT ON TABLE public.loaded_shares_history IS 'The rows of other times than the present, which fairshare load keeps';
CREATE TABLE public.site_jobs (
    cluster text,
    job_id text NOT NULL,
    raw_id bigint,
    name text,
    owner text,
    account text,
    share text,
    partition text,
    qos text,
    state text,
    submitted timestamp with time zone NOT NULL,
    eligible timestamp with time zone,
    started timestamp with time zone,
    ended timestamp with time zone,
    elapsed interval,
    time_limit interval,
    tasks bigint,
    nodes bigint,
    cpus bigint,
    request public.resource_request,
    allocation public.resources,
    fields jsonb,
    reason text,
    priority bigint,
    details jsonb
);
COMMENT ON TABLE public.site_jobs IS 'Jobs that fairshare load keeps. The first were read in the zone UTC';
CREATE TABLE public.site_nodes (
    name text NOT NULL,
    state text,
    partitions text[],
    total public.resources,
    available public.resources,
    details jsonb
);
COMMENT ON TABLE public.site_nodes IS 'Nodes that fairshare load keeps';
CREATE TABLE public.site_shares (
    name text NOT NULL,
    parent text,
    weight double precision,
    options jsonb,
    valid_from timestamp with time zone,
    valid_to timestamp with time zone,
    CONSTRAINT kept_by_fairshare_load CHECK ((valid_from < valid_to))
);
COMMENT ON TABLE public.site_shares IS 'The present tree of shares, which fairshare load keeps from Slurm';
CREATE TABLE public.site_shares_history (
    name text NOT NULL,
    parent text,
    weight double precision,
    options jsonb,
    valid_from timestamp with time zone,
    valid_to timestamp with time zone,
    CONSTRAINT kept_by_fairshare_load CHECK ((valid_from < valid_to))
);
COMMENT ON TABLE public.site_shares_history IS 'The rows of other times than the present, which fairshare load keeps';
COPY public.loaded (cluster, job_id, raw_id, name, owner, account, share, partition, qos, state, submitted, eligible, started, ended, elapsed, time_limit, tasks, nodes, cpus, request, allocation, fields, reason, priority, details) FROM stdin;
\N	1	1	\N	\N	\N	hep	batch	\N	completed	2026-11-01 00:00:00+00	\N	2026-11-01 00:10:00+00	2026-11-02 06:10:00+00	30:00:00	48:00:00	1	\N	16	cpu=16,memory=32G	cpu=16,memory=32G	{}	\N	\N	{"partitions": ["batch"]}
\N	2	2	\N	\N	\N	astro	gpu	\N	completed	2026-11-01 01:00:00+00	\N	2026-11-01 03:00:00+00	2026-11-01 15:00:00+00	12:00:00	24:00:00	1	\N	8	cpu=8,memory=64G,gpu=2	cpu=8,memory=64G,gpu=2	{}	\N	\N	{"partitions": ["gpu"]}
\N	3	3	\N	\N	\N	fluids	batch	\N	failed	2026-11-01 02:00:00+00	\N	2026-11-02 06:10:00+00	2026-11-02 07:10:00+00	01:00:00	02:00:00	1	\N	32	cpu=32,memory=16G	cpu=32,memory=16G	{}	\N	\N	{"partitions": ["batch"]}
\N	4	4	\N	\N	\N	hep	batch	\N	running	2026-11-02 08:00:00+00	\N	2026-11-02 09:00:00+00	\N	\N	48:00:00	1	\N	24	cpu=24,memory=48G	cpu=24,memory=48G	{}	\N	\N	{"partitions": ["batch"]}
\N	5	5	\N	\N	\N	astro	batch	\N	pending	2026-11-02 10:00:00+00	\N	\N	\N	\N	01:00:00	1	\N	16	cpu=16,memory=16G	\N	{}	\N	\N	{"partitions": ["batch"]}
\N	6	6	\N	\N	\N	teaching	gpu	\N	pending	2026-11-02 11:00:00+00	\N	\N	\N	\N	01:00:00	1	\N	4	cpu=4,memory=16G,gpu=8	\N	{}	\N	\N	{"partitions": ["gpu"]}
\.
COPY public.loaded_nodes (name, state, partitions, total, available, details) FROM stdin;
c01	\N	{batch}	cpu=32,memory=128G	\N	{}
g01	\N	{gpu}	cpu=16,memory=128G,gpu=4	\N	{}
\.
COPY public.loaded_shares (name, parent, weight, options, valid_from, valid_to) FROM stdin;
hep	\N	3	{}	2026-11-02 00:00:00+00	\N
astro	\N	1	{}	\N	\N
teaching	\N	1	{}	\N	\N
fluids	\N	2	{}	\N	\N
\.
COPY public.loaded_shares_history (name, parent, weight, options, valid_from, valid_to) FROM stdin;
hep	\N	1	{}	\N	2026-11-02 00:00:00+00
\.
COPY public.site_jobs (cluster, job_id, raw_id, name, owner, account, share, partition, qos, state, submitted, eligible, started, ended, elapsed, time_limit, tasks, nodes, cpus, request, allocation, fields, reason, priority, details) FROM stdin;
\N	1	1	history	arlo	astro	astro/arlo	batch	seed	COMPLETED	2026-12-25 16:26:28+00	2026-12-25 16:26:28+00	2026-12-25 16:26:29+00	2026-12-25 16:26:43+00	00:00:14	00:02:00	1	1	16	cpu=16,memory=1G,billing=16,node=1	cpu=16,memory=1G,billing=16,node=1	{"Flags": "SchedBackfill,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c03", "Priority": "730", "Constraints": ""}	\N	730	{"qos": "seed", "eligible": "2026-12-25T16:26:28+00:00", "priority": 730, "partitions": ["batch"]}
\N	2	2	history	bexa	astro	astro/bexa	batch	seed	COMPLETED	2026-12-25 16:26:28+00	2026-12-25 16:26:28+00	2026-12-25 16:26:29+00	2026-12-25 16:26:36+00	00:00:07	00:02:00	1	1	8	cpu=8,memory=1G,billing=8,node=1	cpu=8,memory=1G,billing=8,node=1	{"Flags": "SchedBackfill,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c04", "Priority": "646", "Constraints": ""}	\N	646	{"qos": "seed", "eligible": "2026-12-25T16:26:28+00:00", "priority": 646, "partitions": ["batch"]}
\N	3	3	history	cato	plasma	plasma/cato	batch	seed	COMPLETED	2026-12-25 16:26:28+00	2026-12-25 16:26:28+00	2026-12-25 16:26:29+00	2026-12-25 16:26:47+00	00:00:18	00:02:00	1	1	20	cpu=20,memory=1G,billing=20,node=1	cpu=20,memory=1G,billing=20,node=1	{"Flags": "SchedBackfill,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c02", "Priority": "772", "Constraints": ""}	\N	772	{"qos": "seed", "eligible": "2026-12-25T16:26:28+00:00", "priority": 772, "partitions": ["batch"]}
\N	4	4	history	dova	plasma	plasma/dova	batch	seed	COMPLETED	2026-12-25 16:26:28+00	2026-12-25 16:26:28+00	2026-12-25 16:26:29+00	2026-12-25 16:26:39+00	00:00:10	00:02:00	1	1	4	cpu=4,memory=1G,billing=4,node=1	cpu=4,memory=1G,billing=4,node=1	{"Flags": "SchedBackfill,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c01", "Priority": "604", "Constraints": ""}	\N	604	{"qos": "seed", "eligible": "2026-12-25T16:26:28+00:00", "priority": 604, "partitions": ["batch"]}
\N	5	5	history	enzi	genomics	genomics/enzi	batch	seed	COMPLETED	2026-12-25 16:26:28+00	2026-12-25 16:26:28+00	2026-12-25 16:26:29+00	2026-12-25 16:26:40+00	00:00:11	00:02:00	1	1	12	cpu=12,memory=1G,billing=12,node=1	cpu=12,memory=1G,billing=12,node=1	{"Flags": "SchedBackfill,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c02", "Priority": "688", "Constraints": ""}	\N	688	{"qos": "seed", "eligible": "2026-12-25T16:26:28+00:00", "priority": 688, "partitions": ["batch"]}
\N	6	6	history	fenn	genomics	genomics/fenn	batch	seed	COMPLETED	2026-12-25 16:26:28+00	2026-12-25 16:26:28+00	2026-12-25 16:26:29+00	2026-12-25 16:26:34+00	00:00:05	00:02:00	1	1	4	cpu=4,memory=1G,billing=4,node=1	cpu=4,memory=1G,billing=4,node=1	{"Flags": "SchedBackfill,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c04", "Priority": "604", "Constraints": ""}	\N	604	{"qos": "seed", "eligible": "2026-12-25T16:26:28+00:00", "priority": 604, "partitions": ["batch"]}
\N	7	7	history	gilo	ecology	ecology/gilo	batch	seed	COMPLETED	2026-12-25 16:26:28+00	2026-12-25 16:26:28+00	2026-12-25 16:26:29+00	2026-12-25 16:26:37+00	00:00:08	00:02:00	1	1	16	cpu=16,memory=1G,billing=16,node=1	cpu=16,memory=1G,billing=16,node=1	{"Flags": "SchedBackfill,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c03", "Priority": "730", "Constraints": ""}	\N	730	{"qos": "seed", "eligible": "2026-12-25T16:26:28+00:00", "priority": 730, "partitions": ["batch"]}
\N	8	8	history	hask	vision	vision/hask	batch	seed	COMPLETED	2026-12-25 16:26:29+00	2026-12-25 16:26:29+00	2026-12-25 16:26:29+00	2026-12-25 16:26:48+00	00:00:19	00:02:00	1	1	28	cpu=28,memory=1G,billing=28,node=1	cpu=28,memory=1G,billing=28,node=1	{"Flags": "SchedBackfill,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c01", "Priority": "856", "Constraints": ""}	\N	856	{"qos": "seed", "eligible": "2026-12-25T16:26:29+00:00", "priority": 856, "partitions": ["batch"]}
\N	9	9	history	ivet	vision	vision/ivet	batch	seed	COMPLETED	2026-12-25 16:26:29+00	2026-12-25 16:26:29+00	2026-12-25 16:26:29+00	2026-12-25 16:26:35+00	00:00:06	00:02:00	1	1	6	cpu=6,memory=1G,billing=6,node=1	cpu=6,memory=1G,billing=6,node=1	{"Flags": "SchedBackfill,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c04", "Priority": "625", "Constraints": ""}	\N	625	{"qos": "seed", "eligible": "2026-12-25T16:26:29+00:00", "priority": 625, "partitions": ["batch"]}
\N	10	10	history	juno	teaching	teaching/juno	batch	seed	COMPLETED	2026-12-25 16:26:29+00	2026-12-25 16:26:29+00	2026-12-25 16:26:29+00	2026-12-25 16:26:33+00	00:00:04	00:02:00	1	1	2	cpu=2,memory=1G,billing=2,node=1	cpu=2,memory=1G,billing=2,node=1	{"Flags": "SchedBackfill,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c04", "Priority": "583", "Constraints": ""}	\N	583	{"qos": "seed", "eligible": "2026-12-25T16:26:29+00:00", "priority": 583, "partitions": ["batch"]}
\N	11	11	history	arlo	vision	vision/arlo	batch	seed	COMPLETED	2026-12-25 16:26:29+00	2026-12-25 16:26:29+00	2026-12-25 16:26:29+00	2026-12-25 16:26:42+00	00:00:13	00:02:00	1	1	8	cpu=8,memory=1G,billing=8,node=1	cpu=8,memory=1G,billing=8,node=1	{"Flags": "SchedBackfill,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c04", "Priority": "646", "Constraints": ""}	\N	646	{"qos": "seed", "eligible": "2026-12-25T16:26:29+00:00", "priority": 646, "partitions": ["batch"]}
\N	12	12	nbody	arlo	astro	astro/arlo	batch	normal	RUNNING	2026-12-25 16:26:49+00	2026-12-25 16:26:49+00	2026-12-25 16:26:49+00	\N	00:05:22	09:10:00	1	1	24	cpu=24,memory=48G,billing=24,node=1	cpu=24,memory=48G,billing=24,node=1	{"Flags": "SchedBackfill,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c01", "Priority": "2431", "Constraints": ""}	\N	2431	{"qos": "normal", "nodes": {"c01": "cpu=24,memory=48G"}, "eligible": "2026-12-25T16:26:49+00:00", "priority": 2431, "partitions": ["batch"]}
\N	13	13	tokamak	cato	plasma	plasma/cato	batch	normal	RUNNING	2026-12-25 16:26:51+00	2026-12-25 16:26:51+00	2026-12-25 16:26:52+00	\N	00:05:19	06:20:00	1	1	24	cpu=24,memory=48G,billing=24,node=1	cpu=24,memory=48G,billing=24,node=1	{"Flags": "SchedMain,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c02", "Priority": "2431", "Constraints": ""}	\N	2431	{"qos": "normal", "nodes": {"c02": "cpu=24,memory=48G"}, "eligible": "2026-12-25T16:26:51+00:00", "priority": 2431, "partitions": ["batch"]}
\N	14	14	fold	enzi	genomics	genomics/enzi	gpu	normal	RUNNING	2026-12-25 16:26:53+00	2026-12-25 16:26:53+00	2026-12-25 16:26:54+00	\N	00:05:17	05:05:00	1	1	8	cpu=8,memory=64G,gpu=2,billing=8,gpu:a100=2,node=1	cpu=8,memory=64G,gpu=2,billing=8,gpu:a100=2,node=1	{"Flags": "SchedMain,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "g01", "Priority": "3298", "Constraints": ""}	\N	3298	{"qos": "normal", "nodes": {"g01": "cpu=8,memory=64G,gpu=2,gpu:a100=2"}, "eligible": "2026-12-25T16:26:53+00:00", "priority": 3298, "partitions": ["gpu"]}
\N	15	15	train	hask	vision	vision/hask	gpu	normal	RUNNING	2026-12-25 16:26:55+00	2026-12-25 16:26:55+00	2026-12-25 16:26:56+00	\N	00:05:15	11:40:00	1	1	6	cpu=6,memory=32G,gpu=1,billing=6,gpu:v100=1,node=1	cpu=6,memory=32G,gpu=1,billing=6,gpu:v100=1,node=1	{"Flags": "SchedMain,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "g02", "Priority": "2965", "Constraints": ""}	\N	2965	{"qos": "normal", "nodes": {"g02": "cpu=6,memory=32G,gpu=1,gpu:v100=1"}, "eligible": "2026-12-25T16:26:55+00:00", "priority": 2965, "partitions": ["gpu"]}
\N	16	16	assemble	gilo	ecology	ecology/gilo	batch	normal	RUNNING	2026-12-25 16:26:58+00	2026-12-25 16:26:58+00	2026-12-25 16:26:58+00	\N	00:05:13	07:45:00	1	1	12	cpu=12,memory=400G,billing=12,node=1	cpu=12,memory=400G,billing=12,node=1	{"Flags": "SchedMain,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "m01", "Priority": "2433", "Constraints": ""}	\N	2433	{"qos": "normal", "nodes": {"m01": "cpu=12,memory=400G"}, "eligible": "2026-12-25T16:26:58+00:00", "priority": 2433, "partitions": ["batch"]}
\N	17	17	homework	juno	teaching	teaching/juno	batch	normal	RUNNING	2026-12-25 16:27:00+00	2026-12-25 16:27:00+00	2026-12-25 16:27:02+00	\N	00:05:09	03:15:00	1	1	2	cpu=2,memory=4000M,billing=2,node=1	cpu=2,memory=4000M,billing=2,node=1	{"Flags": "SchedMain,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c01", "Priority": "2184", "Constraints": ""}	\N	2184	{"qos": "normal", "nodes": {"c01": "cpu=2,memory=4000M"}, "eligible": "2026-12-25T16:27:00+00:00", "priority": 2184, "partitions": ["batch"]}
\N	18	18	blast	fenn	genomics	genomics/fenn	batch	low	RUNNING	2026-12-25 16:27:02+00	2026-12-25 16:27:02+00	2026-12-25 16:27:04+00	\N	00:05:07	04:30:00	1	1	8	cpu=8,memory=8G,billing=8,node=1	cpu=8,memory=8G,billing=8,node=1	{"Flags": "SchedMain,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c02", "Priority": "1049", "Constraints": ""}	\N	1049	{"qos": "low", "nodes": {"c02": "cpu=8,memory=8G"}, "eligible": "2026-12-25T16:27:02+00:00", "priority": 1049, "partitions": ["batch"]}
\N	19	19	halo	bexa	astro	astro/bexa	batch	normal	RUNNING	2026-12-25 16:27:04+00	2026-12-25 16:27:04+00	2026-12-25 16:27:04+00	\N	00:05:07	02:25:00	1	2	12	cpu=12,memory=40G,billing=12,node=2	cpu=12,memory=40G,billing=12,node=2	{"Flags": "SchedBackfill,StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "c[03-04]", "Priority": "2490", "Constraints": "amd"}	\N	2490	{"qos": "normal", "nodes": {"c03": null, "c04": null}, "labels": ["amd"], "eligible": "2026-12-25T16:27:04+00:00", "priority": 2490, "partitions": ["batch"]}
\N	20	20	cosmo	arlo	astro	astro/arlo	batch	normal	PENDING	2026-12-25 16:27:10+00	2026-12-25 16:27:10+00	\N	\N	00:00:00	08:00:00	1	3	72	cpu=72,memory=180G,billing=72,node=3	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "9191", "Constraints": ""}	PartitionDown	9191	{"qos": "normal", "eligible": "2026-12-25T16:27:10+00:00", "priority": 9191, "partitions": ["batch"]}
\N	21	21	spectra	bexa	astro	astro/bexa	batch	normal	PENDING	2026-12-25 16:27:14+00	2026-12-25 16:27:14+00	\N	\N	00:00:00	01:30:00	1	1	4	cpu=4,memory=8G,billing=4,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "8874", "Constraints": ""}	PartitionDown	8874	{"qos": "normal", "eligible": "2026-12-25T16:27:14+00:00", "priority": 8874, "partitions": ["batch"]}
\N	22	22	sheath	cato	plasma	plasma/cato	batch	normal	PENDING	2026-12-25 16:27:19+00	2026-12-25 16:27:19+00	\N	\N	00:00:00	01:00:00	1	1	12	cpu=12,memory=18000M,billing=12,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "6461", "Constraints": ""}	PartitionDown	6461	{"qos": "normal", "eligible": "2026-12-25T16:27:19+00:00", "priority": 6461, "partitions": ["batch"]}
\N	23	23	pic	dova	plasma	plasma/dova	batch	normal	PENDING	2026-12-25 16:27:24+00	2026-12-25 16:27:24+00	\N	\N	00:00:00	04:00:00	1	1	20	cpu=20,memory=30G,billing=20,node=1	\N	{"Flags": "StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "7383", "Constraints": ""}	\N	7383	{"qos": "normal", "eligible": "2026-12-25T16:27:24+00:00", "priority": 7383, "partitions": ["batch"]}
\N	24	24	align	enzi	genomics	genomics/enzi	batch	normal	PENDING	2026-12-25 16:27:27+00	2026-12-25 16:27:27+00	\N	\N	00:00:00	00:50:00	1	1	6	cpu=6,memory=24G,billing=6,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "10567", "Constraints": ""}	PartitionDown	10567	{"qos": "normal", "eligible": "2026-12-25T16:27:27+00:00", "priority": 10567, "partitions": ["batch"]}
\N	25	25	basecall	fenn	genomics	genomics/fenn	gpu	normal	PENDING	2026-12-25 16:27:31+00	2026-12-25 16:27:31+00	\N	\N	00:00:00	03:00:00	1	1	4	cpu=4,memory=16G,gpu=1,billing=4,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "12066", "Constraints": ""}	PartitionDown	12066	{"qos": "normal", "eligible": "2026-12-25T16:27:31+00:00", "priority": 12066, "partitions": ["gpu"]}
\N	26	26	sdm	gilo	ecology	ecology/gilo	batch	normal	PENDING	2026-12-25 16:27:33+00	2026-12-25 16:27:33+00	\N	\N	00:00:00	05:00:00	1	1	8	cpu=8,memory=300G,billing=8,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "9855", "Constraints": ""}	PartitionDown	9855	{"qos": "normal", "eligible": "2026-12-25T16:27:33+00:00", "priority": 9855, "partitions": ["batch"]}
\N	27	27	detect	hask	vision	vision/hask	gpu	normal	PENDING	2026-12-25 16:27:34+00	2026-12-25 16:27:34+00	\N	\N	00:00:00	10:00:00	1	1	16	cpu=16,memory=128G,gpu=4,billing=16,gpu:a100=4,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "4893", "Constraints": ""}	PartitionDown	4893	{"qos": "normal", "eligible": "2026-12-25T16:27:34+00:00", "priority": 4893, "partitions": ["gpu"]}
\N	28	28	augment	ivet	vision	vision/ivet	gpu	normal	PENDING	2026-12-25 16:27:38+00	2026-12-25 16:27:38+00	\N	\N	00:00:00	02:00:00	1	1	4	cpu=4,memory=16G,gpu=1,billing=4,gpu:v100=1,node=1	\N	{"Flags": "StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "5399", "Constraints": ""}	\N	5399	{"qos": "normal", "eligible": "2026-12-25T16:27:38+00:00", "priority": 5399, "partitions": ["gpu"]}
\N	29	29	lab1	juno	teaching	teaching/juno	short	normal	PENDING	2026-12-25 16:27:41+00	2026-12-25 16:27:41+00	\N	\N	00:00:00	00:30:00	1	1	2	cpu=2,memory=4000M,billing=2,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "6648", "Constraints": ""}	PartitionDown	6648	{"qos": "normal", "eligible": "2026-12-25T16:27:41+00:00", "priority": 6648, "partitions": ["short"]}
\N	30	30	lab2	juno	teaching	teaching/juno	batch	normal	PENDING	2026-12-25 16:27:45+00	2026-12-25 16:27:45+00	\N	\N	00:00:00	00:45:00	1	1	2	cpu=2,memory=2G,billing=2,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "5517", "Constraints": ""}	PartitionDown	5517	{"qos": "normal", "eligible": "2026-12-25T16:27:45+00:00", "priority": 5517, "partitions": ["batch"]}
\N	31	31	lab3	juno	teaching	teaching/juno	short	normal	PENDING	2026-12-25 16:27:51+00	2026-12-25 16:27:51+00	\N	\N	00:00:00	00:20:00	1	1	1	cpu=1,memory=2000M,billing=1,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "6634", "Constraints": ""}	PartitionDown	6634	{"qos": "normal", "eligible": "2026-12-25T16:27:51+00:00", "priority": 6634, "partitions": ["short"]}
\N	32	32	render	arlo	vision	vision/arlo	gpu	normal	PENDING	2026-12-25 16:27:55+00	2026-12-25 16:27:55+00	\N	\N	00:00:00	01:20:00	1	1	2	cpu=2,memory=12G,gpu=1,billing=2,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "4514", "Constraints": ""}	PartitionDown	4514	{"qos": "normal", "eligible": "2026-12-25T16:27:55+00:00", "priority": 4514, "partitions": ["gpu"]}
\N	33_[1-8%3]	33	sweep	bexa	astro	astro/bexa	batch	normal	PENDING	2026-12-25 16:27:57+00	2026-12-25 16:27:58+00	\N	\N	00:00:00	00:40:00	8	1	2	cpu=2,memory=3G,billing=2,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "8851", "Constraints": ""}	PartitionDown	8851	{"qos": "normal", "tasks": 8, "eligible": "2026-12-25T16:27:58+00:00", "priority": 8851, "throttle": 3, "partitions": ["batch"]}
\N	37	37	scratchio	fenn	genomics	genomics/fenn	batch	normal	PENDING	2026-12-25 16:28:10+00	2026-12-25 16:28:10+00	\N	\N	00:00:00	01:00:00	1	1	4	cpu=4,memory=8G,billing=4,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "11374", "Constraints": "nvme"}	PartitionDown	11374	{"qos": "normal", "labels": ["nvme"], "eligible": "2026-12-25T16:28:10+00:00", "priority": 11374, "partitions": ["batch"]}
\N	38	38	blast2	fenn	genomics	genomics/fenn	batch	low	PENDING	2026-12-25 16:28:13+00	2026-12-25 16:28:13+00	\N	\N	00:00:00	01:10:00	1	1	6	cpu=6,memory=6G,billing=6,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "10194", "Constraints": ""}	PartitionDown	10194	{"qos": "low", "eligible": "2026-12-25T16:28:13+00:00", "priority": 10194, "partitions": ["batch"]}
\N	39	39	blast3	fenn	genomics	genomics/fenn	batch	low	PENDING	2026-12-25 16:28:18+00	2026-12-25 16:28:18+00	\N	\N	00:00:00	02:00:00	1	1	12	cpu=12,memory=12G,billing=12,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "10259", "Constraints": ""}	PartitionDown	10259	{"qos": "low", "eligible": "2026-12-25T16:28:18+00:00", "priority": 10259, "partitions": ["batch"]}
\N	40	40	fold2	enzi	genomics	genomics/enzi	gpu	normal	PENDING	2026-12-25 16:28:22+00	2026-12-25 16:28:22+00	\N	\N	00:00:00	04:00:00	1	1	8	cpu=8,memory=64G,gpu=2,billing=8,gpu:a100=2,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "11632", "Constraints": ""}	PartitionDown	11632	{"qos": "normal", "eligible": "2026-12-25T16:28:22+00:00", "priority": 11632, "partitions": ["gpu"]}
\N	41	41	deadline	bexa	astro	astro/bexa	batch	high	PENDING	2026-12-25 16:28:23+00	2026-12-25 16:28:23+00	\N	\N	00:00:00	03:00:00	1	2	8	cpu=8,memory=8G,billing=8,node=2	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "11503", "Constraints": "ib"}	PartitionDown	11503	{"qos": "high", "labels": ["ib"], "eligible": "2026-12-25T16:28:23+00:00", "priority": 11503, "partitions": ["batch"]}
\N	42	42	bench	hask	vision	vision/hask	batch	normal	PENDING	2026-12-25 16:28:24+00	2026-12-25 16:28:24+00	\N	\N	00:00:00	01:00:00	1	1	1	cpu=1,memory=16G,billing=1,node=1	\N	{"Flags": "StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "3012", "Constraints": "intel"}	\N	3012	{"qos": "normal", "labels": ["intel"], "eligible": "2026-12-25T16:28:24+00:00", "priority": 3012, "partitions": ["batch"]}
\N	43	43	relax	dova	plasma	plasma/dova	batch	normal	PENDING	2026-12-25 16:28:30+00	2026-12-25 16:28:30+00	\N	\N	00:00:00	12:00:00	1	1	2	cpu=2,memory=4G,billing=2,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "5184", "Constraints": ""}	PartitionDown	5184	{"qos": "normal", "eligible": "2026-12-25T16:28:30+00:00", "priority": 5184, "partitions": ["batch"]}
\N	44	44	kriging	gilo	ecology	ecology/gilo	short	normal	PENDING	2026-12-25 16:28:31+00	2026-12-25 16:28:31+00	\N	\N	00:00:00	01:45:00	1	1	6	cpu=6,memory=40G,billing=6,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "10882", "Constraints": ""}	PartitionDown	10882	{"qos": "normal", "eligible": "2026-12-25T16:28:31+00:00", "priority": 10882, "partitions": ["short"]}
\N	45	45	lens	arlo	astro	astro/arlo	batch,short	normal	PENDING	2026-12-25 16:28:37+00	2026-12-25 16:28:37+00	\N	\N	00:00:00	01:00:00	1	1	4	cpu=4,memory=10G,billing=4,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "8041", "Constraints": ""}	PartitionDown	8041	{"qos": "normal", "eligible": "2026-12-25T16:28:37+00:00", "priority": 8041, "partitions": ["batch", "short"]}
\N	46	46	label	ivet	vision	vision/ivet	short	normal	PENDING	2026-12-25 16:28:43+00	2026-12-25 16:28:43+00	\N	\N	00:00:00	00:25:00	1	1	3	cpu=3,memory=6G,billing=3,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "5829", "Constraints": ""}	PartitionDown	5829	{"qos": "normal", "eligible": "2026-12-25T16:28:43+00:00", "priority": 5829, "partitions": ["short"]}
\N	47	47	mhd	cato	plasma	plasma/cato	batch	normal	PENDING	2026-12-25 16:28:47+00	2026-12-25 16:28:47+00	\N	\N	00:00:00	06:00:00	1	2	20	cpu=20,memory=40G,billing=20,node=2	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "6741", "Constraints": "ib"}	PartitionDown	6741	{"qos": "normal", "labels": ["ib"], "eligible": "2026-12-25T16:28:47+00:00", "priority": 6741, "partitions": ["batch"]}
\N	48	48	pangenome	enzi	genomics	genomics/enzi	batch	normal	PENDING	2026-12-25 16:28:53+00	2026-12-25 16:28:53+00	\N	\N	00:00:00	14:00:00	1	1	24	cpu=24,memory=600G,billing=24,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "10965", "Constraints": "bigmem"}	PartitionDown	10965	{"qos": "normal", "labels": ["bigmem"], "eligible": "2026-12-25T16:28:53+00:00", "priority": 10965, "partitions": ["batch"]}
\N	49	49	export	hask	vision	vision/hask	short	normal	PENDING	2026-12-25 16:28:58+00	2026-12-25 16:28:58+00	\N	\N	00:00:00	00:15:00	1	1	2	cpu=2,memory=8G,gpu=1,billing=2,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "4650", "Constraints": ""}	PartitionDown	4650	{"qos": "normal", "eligible": "2026-12-25T16:28:58+00:00", "priority": 4650, "partitions": ["short"]}
\N	50	50	stack	bexa	astro	astro/bexa	batch	normal	PENDING	2026-12-25 16:29:02+00	2026-12-25 16:29:02+00	\N	\N	00:00:00	00:35:00	1	4	8	cpu=8,memory=16G,billing=8,node=4	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "9481", "Constraints": ""}	PartitionDown	9481	{"qos": "normal", "eligible": "2026-12-25T16:29:02+00:00", "priority": 9481, "partitions": ["batch"]}
\N	51	51	mesh	arlo	astro	astro/arlo	batch	high	PENDING	2026-12-25 16:29:07+00	2026-12-25 16:29:07+00	\N	\N	00:00:00	05:00:00	1	2	2	cpu=2,memory=200G,billing=2,node=2	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "10702", "Constraints": "amd"}	PartitionDown	10702	{"qos": "high", "labels": ["amd"], "eligible": "2026-12-25T16:29:07+00:00", "priority": 10702, "partitions": ["batch"]}
\N	52	52	bootstrap	gilo	ecology	ecology/gilo	batch	low	PENDING	2026-12-25 16:29:10+00	2026-12-25 16:29:10+00	\N	\N	00:00:00	09:00:00	1	1	10	cpu=10,memory=10G,billing=10,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "8571", "Constraints": ""}	PartitionDown	8571	{"qos": "low", "eligible": "2026-12-25T16:29:10+00:00", "priority": 8571, "partitions": ["batch"]}
\N	53	53	bootstrap2	gilo	ecology	ecology/gilo	batch	low	PENDING	2026-12-25 16:29:16+00	2026-12-25 16:29:16+00	\N	\N	00:00:00	00:55:00	1	1	4	cpu=4,memory=4G,billing=4,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "8505", "Constraints": ""}	PartitionDown	8505	{"qos": "low", "eligible": "2026-12-25T16:29:16+00:00", "priority": 8505, "partitions": ["batch"]}
\N	54	54	finetune	ivet	vision	vision/ivet	gpu	normal	PENDING	2026-12-25 16:29:17+00	2026-12-25 16:29:17+00	\N	\N	00:00:00	06:00:00	1	2	8	cpu=8,memory=80G,gpu=4,billing=8,node=2	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "6504", "Constraints": ""}	PartitionDown	6504	{"qos": "normal", "eligible": "2026-12-25T16:29:17+00:00", "priority": 6504, "partitions": ["gpu"]}
\N	55	55	probe	dova	plasma	plasma/dova	short	normal	PENDING	2026-12-25 16:29:20+00	2026-12-25 16:29:20+00	\N	\N	00:00:00	00:10:00	1	1	1	cpu=1,memory=1G,billing=1,node=1	\N	{"Flags": "StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "8300", "Constraints": ""}	\N	8300	{"qos": "normal", "eligible": "2026-12-25T16:29:20+00:00", "priority": 8300, "partitions": ["short"]}
\N	56	56	resize	hask	vision	vision/hask	batch	normal	PENDING	2026-12-25 16:29:23+00	2026-12-25 16:29:23+00	\N	\N	00:00:00	20:00:00	1	1	16	cpu=16,memory=32G,billing=16,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "3175", "Constraints": ""}	PartitionDown	3175	{"qos": "normal", "eligible": "2026-12-25T16:29:23+00:00", "priority": 3175, "partitions": ["batch"]}
\N	57	57	qc	enzi	genomics	genomics/enzi	short,batch	normal	PENDING	2026-12-25 16:29:24+00	2026-12-25 16:29:24+00	\N	\N	00:00:00	00:20:00	1	1	2	cpu=2,memory=6G,billing=2,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "11649", "Constraints": ""}	PartitionDown	11649	{"qos": "normal", "eligible": "2026-12-25T16:29:24+00:00", "priority": 11649, "partitions": ["short", "batch"]}
\N	58	58	plots	arlo	vision	vision/arlo	batch	normal	PENDING	2026-12-25 16:29:29+00	2026-12-25 16:29:29+00	\N	\N	00:00:00	00:15:00	1	1	1	cpu=1,memory=2G,billing=1,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "3540", "Constraints": ""}	PartitionDown	3540	{"qos": "normal", "eligible": "2026-12-25T16:29:29+00:00", "priority": 3540, "partitions": ["batch"]}
\N	60	60	catalog	bexa	astro	astro/bexa	batch	normal	PENDING	2026-12-25 16:29:34+00	2026-12-25 16:29:34+00	\N	\N	00:00:00	04:00:00	1	1	6	cpu=6,memory=70G,billing=6,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "8917", "Constraints": "intel&ib"}	PartitionDown	8917	{"qos": "normal", "labels": ["ib", "intel"], "eligible": "2026-12-25T16:29:34+00:00", "priority": 8917, "partitions": ["batch"]}
\N	61	61	index	fenn	genomics	genomics/fenn	batch	normal	PENDING	2026-12-25 16:29:39+00	2026-12-25 16:29:39+00	\N	\N	00:00:00	02:30:00	1	1	12	cpu=12,memory=24G,billing=12,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "11463", "Constraints": ""}	PartitionDown	11463	{"qos": "normal", "eligible": "2026-12-25T16:29:39+00:00", "priority": 11463, "partitions": ["batch"]}
\N	62	62	embed	ivet	vision	vision/ivet	gpu	normal	PENDING	2026-12-25 16:29:40+00	2026-12-25 16:29:40+00	\N	\N	00:00:00	08:00:00	1	1	4	cpu=4,memory=30G,gpu=1,billing=4,gpu:a100=1,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "5415", "Constraints": ""}	PartitionDown	5415	{"qos": "normal", "eligible": "2026-12-25T16:29:40+00:00", "priority": 5415, "partitions": ["gpu"]}
\N	63	63	raster	gilo	ecology	ecology/gilo	gpu	normal	PENDING	2026-12-25 16:29:42+00	2026-12-25 16:29:42+00	\N	\N	00:00:00	01:00:00	1	1	4	cpu=4,memory=20G,gpu=2,billing=4,gpu:v100=2,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "10654", "Constraints": ""}	PartitionDown	10654	{"qos": "normal", "eligible": "2026-12-25T16:29:42+00:00", "priority": 10654, "partitions": ["gpu"]}
\N	64	64	tiny	hask	vision	vision/hask	batch	normal	PENDING	2026-12-25 16:29:46+00	2026-12-25 16:29:46+00	\N	\N	00:00:00	00:05:00	1	1	1	cpu=1,memory=500M,billing=1,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "1", "Constraints": ""}	PartitionDown	1	{"qos": "normal", "eligible": "2026-12-25T16:29:46+00:00", "priority": 1, "partitions": ["batch"]}
\N	65	65	scan	dova	plasma	plasma/dova	batch	normal	PENDING	2026-12-25 16:29:47+00	2026-12-25 16:29:47+00	\N	\N	00:00:00	01:15:00	1	1	3	cpu=3,memory=12G,billing=3,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "7198", "Constraints": "amd|bigmem"}	PartitionDown	7198	{"qos": "normal", "labels": ["amd|bigmem"], "eligible": "2026-12-25T16:29:47+00:00", "priority": 7198, "partitions": ["batch"]}
\N	66	66	survey	arlo	astro	astro/arlo	short	normal	PENDING	2026-12-25 16:29:52+00	2026-12-25 16:29:52+00	\N	\N	00:00:00	02:00:00	1	2	32	cpu=32,memory=60G,billing=32,node=2	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "9750", "Constraints": ""}	PartitionDown	9750	{"qos": "normal", "eligible": "2026-12-25T16:29:52+00:00", "priority": 9750, "partitions": ["short"]}
\N	67	67	twin1	bexa	astro	astro/bexa	batch	normal	PENDING	2026-12-25 16:29:59+00	2026-12-25 16:29:59+00	\N	\N	00:00:00	07:00:00	1	1	5	cpu=5,memory=10G,billing=5,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "8885", "Constraints": ""}	PartitionDown	8885	{"qos": "normal", "eligible": "2026-12-25T16:29:59+00:00", "priority": 8885, "partitions": ["batch"]}
\N	68	68	twin2	bexa	astro	astro/bexa	batch	normal	PENDING	2026-12-25 16:29:59+00	2026-12-25 16:29:59+00	\N	\N	00:00:00	07:00:00	1	1	5	cpu=5,memory=10G,billing=5,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "8885", "Constraints": ""}	PartitionDown	8885	{"qos": "normal", "eligible": "2026-12-25T16:29:59+00:00", "priority": 8885, "partitions": ["batch"]}
\N	69	69	notebook	hask	vision	vision/hask	gpu	normal	PENDING	2026-12-25 16:30:04+00	2026-12-25 16:30:04+00	\N	\N	00:00:00	04:00:00	1	1	2	cpu=2,memory=8G,billing=2,node=1	\N	{"Flags": "StartRecieved", "Reason": "PartitionDown", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "3427", "Constraints": ""}	PartitionDown	3427	{"qos": "normal", "eligible": "2026-12-25T16:30:04+00:00", "priority": 3427, "partitions": ["gpu"]}
\N	70	70	cache	ivet	vision	vision/ivet	batch	normal	PENDING	2026-12-25 16:31:56+00	2026-12-25 16:31:56+00	\N	\N	00:00:00	00:45:00	1	1	2	cpu=2,memory=4G,billing=2,node=1	\N	{"Flags": "StartRecieved", "Reason": "None", "ExitCode": "0:0", "NodeList": "None assigned", "Priority": "4684", "Constraints": "nvme"}	\N	4684	{"qos": "normal", "labels": ["nvme"], "eligible": "2026-12-25T16:31:56+00:00", "priority": 4684, "partitions": ["batch"]}
\.
COPY public.site_nodes (name, state, partitions, total, available, details) FROM stdin;
c01	MIXED	{batch}	cpu=32,memory=125G,labels=[ib,intel]	cpu=6,memory=74848M,labels=[ib,intel]	{"weight": 1, "accepts_jobs": true}
c02	ALLOCATED	{batch}	cpu=32,memory=125G,labels=[ib,intel]	memory=69G,labels=[ib,intel]	{"weight": 1, "accepts_jobs": true}
c03	MIXED	{batch,short}	cpu=32,memory=125G,labels=[amd,ib]	cpu=26,memory=105G,labels=[amd,ib]	{"weight": 1, "accepts_jobs": true}
c04	MIXED	{batch,short}	cpu=32,memory=125G,labels=[amd,ib]	cpu=26,memory=105G,labels=[amd,ib]	{"weight": 1, "accepts_jobs": true}
c05	IDLE+DRAIN	{batch}	cpu=32,memory=125G,labels=[amd,nvme]	cpu=0	{"reason": "fan failure", "weight": 1, "accepts_jobs": false}
g01	MIXED	{gpu}	cpu=32,memory=250G,gpu=4,gpu:a100=4,labels=[amd,nvlink]	cpu=24,memory=186G,gpu=2,gpu:a100=2,labels=[amd,nvlink]	{"weight": 10, "accepts_jobs": true}
g02	MIXED	{gpu,short}	cpu=24,memory=192000M,gpu=4,gpu:v100=4,labels=[intel]	cpu=18,memory=159232M,gpu=3,gpu:v100=3,labels=[intel]	{"weight": 10, "accepts_jobs": true}
m01	MIXED	{batch,short}	cpu=48,memory=750G,labels=[bigmem,intel]	cpu=36,memory=350G,labels=[bigmem,intel]	{"weight": 5, "accepts_jobs": true}
\.
COPY public.site_shares (name, parent, weight, options, valid_from, valid_to) FROM stdin;
genomics/fenn	genomics	1	{"user": true}	\N	\N
vision	compsci	3	{}	\N	\N
plasma	physics	2	{}	\N	\N
ecology/gilo	ecology	1	{"user": true}	\N	\N
plasma/cato	plasma	1	{"user": true}	\N	\N
teaching/juno	teaching	1	{"user": true}	\N	\N
physics	root	40	{}	\N	\N
astro/bexa	astro	2	{"user": true}	\N	\N
compsci	root	25	{}	\N	\N
root	\N	1	{}	\N	\N
root/root	root	1	{"user": true}	\N	\N
vision/arlo	vision	1	{"user": true}	\N	\N
genomics/enzi	genomics	1	{"user": true}	\N	\N
biology	root	35	{}	\N	\N
astro/arlo	astro	1	{"user": true}	\N	\N
genomics	biology	2	{}	\N	\N
vision/ivet	vision	1	{"user": true}	\N	\N
ecology	biology	1	{}	\N	\N
plasma/dova	plasma	1	{"user": true}	\N	\N
teaching	compsci	1	{}	\N	\N
astro	physics	3	{}	\N	\N
vision/hask	vision	2	{"user": true}	\N	\N
\.
COPY public.site_shares_history (name, parent, weight, options, valid_from, valid_to) FROM stdin;
\.
ALTER TABLE ONLY public.loaded_nodes
    ADD CONSTRAINT loaded_nodes_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.loaded
    ADD CONSTRAINT loaded_raw_id_job_id_submitted_started_cluster_share_key UNIQUE NULLS NOT DISTINCT (raw_id, job_id, submitted, started, cluster, share);
ALTER TABLE ONLY public.loaded_shares_history
    ADD CONSTRAINT loaded_shares_history_name_valid_from_key UNIQUE NULLS NOT DISTINCT (name, valid_from);
ALTER TABLE ONLY public.loaded_shares
    ADD CONSTRAINT loaded_shares_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.site_jobs
    ADD CONSTRAINT site_jobs_raw_id_job_id_submitted_started_cluster_share_key UNIQUE NULLS NOT DISTINCT (raw_id, job_id, submitted, started, cluster, share);
ALTER TABLE ONLY public.site_nodes
    ADD CONSTRAINT site_nodes_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.site_shares_history
    ADD CONSTRAINT site_shares_history_name_valid_from_key UNIQUE NULLS NOT DISTINCT (name, valid_from);
ALTER TABLE ONLY public.site_shares
    ADD CONSTRAINT site_shares_pkey PRIMARY KEY (name);
