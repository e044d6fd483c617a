-- End with an error if the last query set :problem. This works in a read-only database too.
\if :{?problem}
    SELECT set_config('fairshare.problem', :'problem', false) AS problem \gset
    DO $$ BEGIN RAISE '%', current_setting('fairshare.problem'); END $$;
\endif
