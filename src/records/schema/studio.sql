
-- No name or number is UNIQUE here, since restoring a backup adds its rows to whatever is there.

CREATE TABLE corpora (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    -- JSON arrays of text.
    emotions TEXT NOT NULL,
    prompts TEXT NOT NULL,
    repeats INTEGER NOT NULL,
    licence TEXT NOT NULL,
    shuffled INTEGER NOT NULL,
    hands_free INTEGER NOT NULL,
    pause_s REAL NOT NULL,
    shows_trail INTEGER NOT NULL,
    least_agreement INTEGER NOT NULL,
    -- Counts every speaker that there has been, so that no number is given twice.
    speakers INTEGER NOT NULL DEFAULT 0,
    used_at TEXT NOT NULL
) STRICT;

CREATE TABLE corpus_speakers (
    person INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    -- 0 stands for all the recordings of a manifest that names no speaker.
    number INTEGER NOT NULL,
    split TEXT NOT NULL,
    consent TEXT NOT NULL,
    noted_on TEXT NOT NULL
) STRICT;

CREATE TABLE corpus_takes (
    take INTEGER PRIMARY KEY REFERENCES takes ON DELETE CASCADE,
    -- The emotion that was meant, as it was written.
    label TEXT NOT NULL,
    repeat INTEGER NOT NULL,
    -- Of the takes of one prompt, emotion and repeat, the one of the highest rank counts.
    rank INTEGER NOT NULL,
    -- What listeners elsewhere know it by.
    blind INTEGER NOT NULL,
    -- Of an imported file: its SHA-256, and the votes that came with it as a JSON object of counts.
    digest BLOB,
    tally TEXT
) STRICT;
CREATE INDEX corpus_takes_by_rank ON corpus_takes (rank);

CREATE TABLE listeners (
    id INTEGER PRIMARY KEY,
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    name TEXT NOT NULL,
    joined_at TEXT NOT NULL
) STRICT;

CREATE TABLE votes (
    take INTEGER NOT NULL REFERENCES takes ON DELETE CASCADE,
    listener INTEGER NOT NULL REFERENCES listeners ON DELETE CASCADE,
    -- Empty for "none of these".
    answer TEXT NOT NULL,
    PRIMARY KEY (take, listener)
) STRICT;
CREATE INDEX votes_of_listener ON votes (listener);

CREATE TABLE corpus_maps (
    map INTEGER PRIMARY KEY REFERENCES maps ON DELETE CASCADE,
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE
) STRICT;
