-- How the batch came: by upload, from a source with its cursor or offsets, or as events.
ALTER TABLE batches ADD COLUMN feed json NOT NULL DEFAULT '{"kind": "upload", "offsets": []}';
