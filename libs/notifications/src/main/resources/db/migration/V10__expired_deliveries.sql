-- All that stays of a delivery after its retention: that it was made. A model can be blocked for longer than that, and its
-- owner is told only once.
CREATE TABLE expired_deliveries (
    event_id    text NOT NULL,
    recipient   text NOT NULL,
    target_hash text NOT NULL,
    PRIMARY KEY (event_id, recipient, target_hash)
);

CREATE INDEX notification_events_by_age ON notification_events (created_at);
