\set VERBOSITY terse
-- A long key is cut between characters, so that the message is still UTF-8.
SELECT format('{"x%s":1}', repeat('ö', 60))::share_tree;
-- A reason whose parenthesis is never closed keeps its last character.
SELECT reason FROM read_jobs(E'JOBID|ST|CPUS|NODELIST(REASON)\n1|PD|1|(Größ\n');
