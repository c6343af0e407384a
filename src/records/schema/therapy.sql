
CREATE TABLE prompt_lists (id INTEGER PRIMARY KEY, name TEXT NOT NULL) STRICT;

CREATE TABLE prompts (
    id INTEGER PRIMARY KEY,
    list INTEGER NOT NULL REFERENCES prompt_lists ON DELETE CASCADE,
    position INTEGER NOT NULL,
    text TEXT NOT NULL,
    vowel TEXT NOT NULL,
    kind TEXT NOT NULL,
    syllable INTEGER,
    -- A PNG, and little-endian 32-bit floats at 32 kHz.
    picture BLOB,
    model BLOB
) STRICT;
CREATE INDEX prompts_of_list ON prompts (list);

CREATE TABLE visits (
    id INTEGER PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    date TEXT NOT NULL,
    made_at TEXT NOT NULL,
    list_name TEXT NOT NULL,
    scorer TEXT NOT NULL,
    notes TEXT NOT NULL
) STRICT;
CREATE INDEX visits_of_person ON visits (person);

-- A visit's own copy of its prompts, which editing the list leaves alone. `prompt` leads to the picture and the model.
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    visit INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE,
    position INTEGER NOT NULL,
    prompt INTEGER NOT NULL,
    text TEXT NOT NULL,
    vowel TEXT NOT NULL,
    kind TEXT NOT NULL,
    syllable INTEGER,
    unable INTEGER NOT NULL
) STRICT;
CREATE INDEX items_of_visit ON items (visit);
CREATE INDEX items_of_person ON items (person);

-- Of an item's kept takes, the one of the highest rank counts.
CREATE TABLE attempts (
    take INTEGER PRIMARY KEY REFERENCES takes ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    rank INTEGER NOT NULL,
    vowel_start_s REAL,
    vowel_end_s REAL,
    ruling TEXT,
    ruled_vowel TEXT
) STRICT;
CREATE INDEX attempts_of_item ON attempts (item);

CREATE TABLE scores (
    take INTEGER NOT NULL REFERENCES takes ON DELETE CASCADE,
    -- The fingerprints of the maps, and voicemap's version.
    version TEXT NOT NULL,
    map_name TEXT NOT NULL,
    score TEXT NOT NULL,
    PRIMARY KEY (take, version)
) STRICT;

CREATE TABLE exercises (
    id INTEGER PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    made_at TEXT NOT NULL,
    goal TEXT NOT NULL,
    size REAL NOT NULL,
    hold_s REAL NOT NULL,
    hits INTEGER NOT NULL
) STRICT;
CREATE INDEX exercises_of_person ON exercises (person);

CREATE TABLE reference_sets (id INTEGER PRIMARY KEY, name TEXT NOT NULL, summary TEXT NOT NULL) STRICT;

CREATE TABLE reference_maps (
    map INTEGER PRIMARY KEY REFERENCES maps ON DELETE CASCADE,
    reference INTEGER NOT NULL REFERENCES reference_sets ON DELETE CASCADE,
    kind TEXT NOT NULL,
    position INTEGER NOT NULL
) STRICT;

-- Speakers who came from a manifest, and go with the reference that they were brought in for.
CREATE TABLE reference_speakers (
    person INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    reference INTEGER NOT NULL REFERENCES reference_sets ON DELETE CASCADE
) STRICT;
