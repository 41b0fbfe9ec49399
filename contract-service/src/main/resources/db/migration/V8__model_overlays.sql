-- What an apply has decided for a model beyond its own files. Those that are there stay as they are until applied again.
ALTER TABLE models ADD COLUMN overlay json NOT NULL DEFAULT '{}';
