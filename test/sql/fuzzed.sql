\set VERBOSITY terse
-- A long key is cut between characters, so that the message is still UTF-8.
SELECT format('{"x%s":1}', repeat('ö', 60))::share_tree;
