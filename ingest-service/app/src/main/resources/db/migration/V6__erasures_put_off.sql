-- The datasets that an unfinished erasure could not search, because their bronze was damaged. Once that is restored
-- the person's cells no longer name a key, so only this says that the dataset's other tables are still to be cleared.
CREATE TABLE erasures_put_off (
    subject text NOT NULL,
    dataset text NOT NULL,
    PRIMARY KEY (subject, dataset)
);
