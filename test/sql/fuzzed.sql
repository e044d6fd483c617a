\set VERBOSITY terse
-- A long key is cut between characters, so that the message is still UTF-8.
SELECT format('{"x%s":1}', repeat('ö', 60))::share_tree;
-- Bytes that are not UTF-8 in packed jobs, or in what a piece left, never reach a message.
SELECT job_id
FROM read_jobs_piece(E'JobID|State|Submit|ReqTRES\n1|PENDING|1767258000|cpu=2\n', '', true, '{}', 'rows', 0, 1),
    packed_jobs(jobs || overlay(jobs PLACING '\xff' FROM position('cpu' IN jobs)));
SELECT next.step
FROM read_jobs_piece(E'share,status,amount\nhep,running,1\n', '', false, '{}', 'rows', 0, 1) first,
    read_jobs_piece('', overlay(first.carry PLACING '\xff' FROM position('amount' IN first.carry)),
        true, '{}', 'rows', 0, 1) next;
-- A reason whose parenthesis is never closed keeps its last character.
SELECT reason FROM read_jobs(E'JOBID|ST|CPUS|NODELIST(REASON)\n1|PD|1|(Größ\n');
