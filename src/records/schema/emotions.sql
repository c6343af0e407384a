CREATE TABLE emotion_takes (
    take INTEGER PRIMARY KEY REFERENCES takes ON DELETE CASCADE,
    purpose TEXT NOT NULL,
    emotion TEXT NOT NULL,
    -- A listener's ruling, which stands above the map's verdict.
    approved INTEGER
) STRICT;

-- What the analyzer found in a take, so that rescoring need not listen again. It can always be made anew.
CREATE TABLE emotion_measures (
    take INTEGER NOT NULL REFERENCES takes ON DELETE CASCADE,
    method TEXT NOT NULL,
    numbers BLOB NOT NULL,
    PRIMARY KEY (take, method)
) STRICT;

-- The latest is in force. The adapted map is made from its takes, for whichever map is in use.
CREATE TABLE emotion_adaptations (
    id INTEGER PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    made_at TEXT NOT NULL
) STRICT;

CREATE TABLE emotion_adaptation_takes (
    adaptation INTEGER NOT NULL REFERENCES emotion_adaptations ON DELETE CASCADE,
    take INTEGER NOT NULL REFERENCES takes ON DELETE CASCADE,
    PRIMARY KEY (take, adaptation)
) STRICT;

-- What a learner took a recording's emotion for.
CREATE TABLE emotion_answers (
    id INTEGER PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    made_at TEXT NOT NULL,
    emotion TEXT NOT NULL,
    answer TEXT NOT NULL
) STRICT;
CREATE INDEX emotion_answers_of_person ON emotion_answers (person);
