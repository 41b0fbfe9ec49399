-- A batch that has its id and still takes events. Landing it moves it to `batches`.
CREATE TABLE open_batches (
    dataset   text        NOT NULL,
    batch_id  bigint      NOT NULL,
    domain    text        NOT NULL,
    majors    integer[]   NOT NULL,
    -- Only requests of one shape share a batch.
    shape     text        NOT NULL,
    -- With personal data, names the key that its events are sealed under. The key goes when it lands.
    seal      text,
    opened_at timestamptz NOT NULL,
    requests  integer     NOT NULL DEFAULT 0,
    events    integer     NOT NULL DEFAULT 0,
    bytes     integer     NOT NULL DEFAULT 0,
    PRIMARY KEY (dataset, batch_id)
);

-- The lines of the requests that were committed together.
CREATE TABLE open_events (
    dataset     text    NOT NULL,
    batch_id    bigint  NOT NULL,
    rows_before integer NOT NULL,
    lines       text    NOT NULL,
    PRIMARY KEY (dataset, batch_id, rows_before),
    FOREIGN KEY (dataset, batch_id) REFERENCES open_batches ON DELETE CASCADE ON UPDATE CASCADE
);
ALTER TABLE open_events ALTER lines SET STORAGE EXTERNAL;

-- The idempotency keys of requests in an open or a shared batch. One that landed alone has its key in `batches`.
CREATE TABLE event_keys (
    dataset         text    NOT NULL,
    idempotency_key text COLLATE "C" NOT NULL,
    sha256          text    NOT NULL,
    batch_id        bigint  NOT NULL,
    rows_before     integer NOT NULL,
    PRIMARY KEY (dataset, idempotency_key)
);
CREATE INDEX event_keys_first_in_batch ON event_keys (dataset, batch_id) WHERE rows_before = 0;
