-- Links to the console. Only whoever has a link can find its row or open its token.
CREATE TABLE console_tickets (
    code_sha256  text PRIMARY KEY,
    sealed_token bytea       NOT NULL,
    expires_at   timestamptz NOT NULL
);
