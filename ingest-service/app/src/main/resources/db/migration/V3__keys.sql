-- The keys that personal data is sealed under, each wrapped with a master key that is not in this database.
-- A row with no key is the tombstone of someone who has been erased.
CREATE TABLE keys (
    owner   text COLLATE "C" PRIMARY KEY,
    key_id  bigint UNIQUE,
    master  text,
    wrapped bytea
);

CREATE SEQUENCE key_ids CACHE 100 OWNED BY keys.key_id;
ALTER TABLE keys ALTER key_id SET DEFAULT nextval('key_ids');

-- The numbers of the keys that an unfinished erasure has destroyed, by which it finds the rows.
CREATE TABLE erasing (
    subject text   NOT NULL,
    key_id  bigint NOT NULL,
    PRIMARY KEY (subject, key_id)
);
