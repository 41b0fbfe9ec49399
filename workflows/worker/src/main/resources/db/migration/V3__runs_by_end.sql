CREATE INDEX runs_by_end ON runs (ended_at);
