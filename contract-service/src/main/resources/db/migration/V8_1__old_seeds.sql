-- While a table has no later batch than this, it has a seed's rows under the contract of the next one.
ALTER TABLE majors ADD COLUMN old_seed bigint;

-- The seeds that an environment left out, as DATASET=BATCH, so that its promotion knows of them too.
ALTER TABLE environments ADD COLUMN old_seeds text[] NOT NULL DEFAULT '{}';
