-- What each table of the schemas gold and platinum holds. A row commits with the table's rows, and is their lock.
CREATE TABLE served_copies (
    name        text PRIMARY KEY,
    state       text        NOT NULL DEFAULT 'CURRENT',
    source      text,
    snapshot_id bigint,
    version     bigint,
    copied_at   timestamptz,
    problem     text,
    failures    integer     NOT NULL DEFAULT 0,
    retry_at    timestamptz
);
