CREATE INDEX idle_pulls ON runs (position)
    WHERE kind = 'PULL' AND outcome ->> 'status' = 'already_loaded' AND run_id LIKE 'source-%';
