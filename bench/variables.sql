-- The two aggregates over the harness's tables.
\set tree '(SELECT share_tree_agg(name, parent, weight) FROM shares)'
\set usage '(SELECT share_usage_agg(share, status, hs) FROM jobs)'
