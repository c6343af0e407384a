-- A table that holds something of a person has a column called `person` or `take` that cascades. Export and deletion
-- rely on that.

CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    born TEXT,
    sex TEXT,
    language TEXT NOT NULL,
    tags TEXT NOT NULL,
    notes TEXT NOT NULL,
    typical INTEGER NOT NULL
) STRICT;

CREATE TABLE takes (
    id INTEGER PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    prompt TEXT NOT NULL,
    extension TEXT NOT NULL CHECK (extension NOT GLOB '*[^a-z0-9]*'),
    made_at TEXT NOT NULL,
    microphone TEXT,
    noise_db REAL,
    start_s REAL,
    end_s REAL,
    flags INTEGER NOT NULL,
    state TEXT NOT NULL
) STRICT;
CREATE INDEX takes_of_person ON takes (person);
CREATE INDEX unfinished_takes ON takes (state) WHERE state = 'recording';

CREATE TABLE maps (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    listed INTEGER NOT NULL,
    made_at TEXT NOT NULL
) STRICT;

CREATE TABLE map_people (
    map INTEGER NOT NULL REFERENCES maps ON DELETE CASCADE,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (person, map)
) STRICT;

-- Files whose rows are gone, and that have yet to be removed.
CREATE TABLE doomed (file TEXT PRIMARY KEY) STRICT;

CREATE TRIGGER doom_audio AFTER DELETE ON takes BEGIN
    INSERT OR IGNORE INTO doomed VALUES (printf('audio/%016x.%s', old.id, old.extension));
END;

CREATE TRIGGER doom_map AFTER DELETE ON maps BEGIN
    INSERT OR IGNORE INTO doomed VALUES (printf('maps/%016x.vmap', old.id));
END;
