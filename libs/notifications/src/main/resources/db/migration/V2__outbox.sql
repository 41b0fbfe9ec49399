CREATE TABLE notification_events (
    id         text PRIMARY KEY,
    -- JSON, kept as text because jsonb refuses the NUL character that users' text may hold.
    event      text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE notification_deliveries (
    id                    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    event_id              text NOT NULL REFERENCES notification_events ON DELETE CASCADE,
    recipient             text NOT NULL,
    target                text,
    -- Stands for the target in keys and queries, whose errors would quote a secret URL.
    target_hash           text NOT NULL,
    status                text NOT NULL CHECK (status IN ('pending', 'delivered', 'failed', 'no_target')),
    -- Only ever rises, so it also tells the holder of the lease from an earlier one.
    attempts              integer NOT NULL DEFAULT 0,
    attempts_before_retry integer NOT NULL DEFAULT 0,
    due_at                timestamptz NOT NULL DEFAULT '-infinity',
    leased_until          timestamptz,
    last_error            text,
    created_at            timestamptz NOT NULL DEFAULT now(),
    delivered_at          timestamptz,
    UNIQUE (event_id, recipient, target_hash)
);

CREATE INDEX notification_deliveries_pending ON notification_deliveries (id) WHERE status = 'pending';
CREATE INDEX undelivered_notifications ON notification_deliveries (status) WHERE status <> 'delivered';
