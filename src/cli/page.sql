-- Print the HTML page: of the period if :totals, else of the present.
SELECT share_html(:tree, :usage, :capacity, :timeline, :'totals', coalesce(nullif(:'title', ''), 'Share report'), :depth, :fraction, :states);
