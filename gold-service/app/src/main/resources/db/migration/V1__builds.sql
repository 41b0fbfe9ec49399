-- Each time that a model's SQL was run. A failure leaves no snapshot, so only this log has it.
CREATE TABLE builds (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    model    text        NOT NULL,
    run_id   text        NOT NULL,
    built_at timestamptz NOT NULL DEFAULT now(),
    outcome  json        NOT NULL
);

CREATE INDEX builds_of_model ON builds (model, id);
