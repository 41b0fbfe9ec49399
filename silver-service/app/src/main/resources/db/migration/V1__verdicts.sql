-- How each batch fared against each major. Silver is made of the batches that are accepted here.
CREATE TABLE verdicts (
    position    bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    dataset     text        NOT NULL,
    major       integer     NOT NULL,
    batch_id    bigint      NOT NULL,
    ingested_at timestamptz NOT NULL,
    -- The number of the commit to silver that gave the verdict.
    change      bigint      NOT NULL,
    status      text        NOT NULL,
    accepted    boolean     NOT NULL,
    verdict     json        NOT NULL,
    given_at    timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (dataset, major, batch_id)
);
