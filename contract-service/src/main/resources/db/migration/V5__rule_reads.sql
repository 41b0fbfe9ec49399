-- The tables that a model's gates read. It is built after them, and they cannot be removed from under it.
ALTER TABLE models ADD COLUMN rule_reads text[] NOT NULL DEFAULT '{}';
