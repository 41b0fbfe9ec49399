-- The subfolders and single files that a source has landed, so that an older one is not put over them later.
CREATE TABLE source_folders (
    source    text NOT NULL,
    dataset   text NOT NULL,
    folder    text NOT NULL,
    marked    boolean NOT NULL,
    made_at   timestamptz NOT NULL,
    landed_at timestamptz NOT NULL,
    PRIMARY KEY (source, dataset, folder)
);
