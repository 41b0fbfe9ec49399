-- The batches of a delivery share its id. So does one that replaces a batch of it, or reads its files again.
ALTER TABLE batches ADD COLUMN delivery text GENERATED ALWAYS AS (feed ->> 'delivery') STORED;

CREATE INDEX batches_of_delivery ON batches (delivery) WHERE delivery IS NOT NULL;
CREATE INDEX delivered_by_source ON batches ((feed ->> 'source'), dataset) WHERE delivery IS NOT NULL;
