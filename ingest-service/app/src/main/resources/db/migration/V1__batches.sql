-- Files that have arrived whole and belong to no batch yet.
CREATE TABLE uploads (
    upload_id   text PRIMARY KEY,
    name        text        NOT NULL,
    bytes       bigint      NOT NULL,
    sha256      text        NOT NULL,
    received_at timestamptz NOT NULL
);

-- Kept through a purge, so that no verdict on an old batch can ever pass for one on a new batch.
CREATE TABLE last_batch_ids (
    dataset  text PRIMARY KEY,
    batch_id bigint NOT NULL
);

-- The batch ledger. A key may repeat, through `load --again`; the newest batch then answers for it.
CREATE TABLE batches (
    dataset         text        NOT NULL,
    batch_id        bigint      NOT NULL,
    idempotency_key text        NOT NULL,
    majors          integer[]   NOT NULL,
    landed_at       timestamptz NOT NULL,
    delivered_at    timestamptz NOT NULL,
    files           json        NOT NULL,
    bronze          json,
    -- How it came: by upload, from a source with its cursor or offsets, or as events.
    feed            json        NOT NULL DEFAULT '{"kind": "upload", "offsets": []}',
    PRIMARY KEY (dataset, batch_id)
);

CREATE INDEX batches_by_key ON batches (dataset, idempotency_key, batch_id);
CREATE INDEX batches_by_delivery ON batches (dataset, delivered_at, batch_id);

-- A blocked batch whose files were read again, with other settings, as a new batch.
CREATE TABLE rereads (
    dataset      text   NOT NULL,
    batch_id     bigint NOT NULL,
    read_with    text   NOT NULL,
    new_batch_id bigint NOT NULL,
    PRIMARY KEY (dataset, batch_id, read_with),
    FOREIGN KEY (dataset, batch_id) REFERENCES batches ON DELETE CASCADE
);
