"""The tables. To change them, append a migration: the schema version is their count."""

FIRST = (
    """CREATE TABLE uploads (
        id TEXT PRIMARY KEY,
        owner TEXT NOT NULL,
        filename TEXT NOT NULL,
        digest TEXT NOT NULL,
        size INTEGER NOT NULL,
        content BLOB NOT NULL,
        UNIQUE (owner, filename, digest)
    )""",
    """CREATE TABLE rooms (
        id TEXT PRIMARY KEY,
        owner TEXT NOT NULL,
        code TEXT NOT NULL UNIQUE,
        key_hash TEXT UNIQUE,
        settings TEXT NOT NULL,
        simulated INTEGER NOT NULL,
        is_open INTEGER NOT NULL,
        version INTEGER NOT NULL DEFAULT 0,
        size INTEGER NOT NULL DEFAULT 0,
        created REAL NOT NULL
    )""",
    "CREATE INDEX rooms_by_owner ON rooms (owner)",
    """CREATE TABLE runs (
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        id TEXT NOT NULL,
        number INTEGER NOT NULL,
        student INTEGER NOT NULL,
        student_hash TEXT,
        left_out INTEGER NOT NULL DEFAULT 0,
        received REAL NOT NULL,
        hand TEXT NOT NULL,
        finger TEXT NOT NULL,
        answers TEXT NOT NULL,
        taps INTEGER NOT NULL,
        times BLOB,
        PRIMARY KEY (room, id)
    )""",
    # Holds all that counting needs, so that counts never read the tap times.
    "CREATE INDEX runs_by_student ON runs (room, student_hash, student, received, left_out)",
)

SHARED_CONTENTS = (
    "ALTER TABLE uploads RENAME TO former_uploads",
    # `content` comes last, so that reading the other columns never walks through its pages.
    "CREATE TABLE contents (digest TEXT PRIMARY KEY, size INTEGER NOT NULL, content BLOB NOT NULL)",
    """CREATE TABLE uploads (
        id TEXT PRIMARY KEY,
        owner TEXT NOT NULL,
        filename TEXT NOT NULL,
        digest TEXT NOT NULL REFERENCES contents,
        sent REAL NOT NULL,
        UNIQUE (owner, filename, digest)
    )""",
    "CREATE INDEX uploads_by_digest ON uploads (digest)",
    """CREATE TRIGGER last_upload_takes_its_content AFTER DELETE ON uploads
        WHEN NOT EXISTS (SELECT 1 FROM uploads WHERE digest = old.digest)
        BEGIN DELETE FROM contents WHERE digest = old.digest; END""",
    """INSERT INTO contents SELECT digest, size, content FROM former_uploads
        WHERE rowid IN (SELECT min(rowid) FROM former_uploads GROUP BY digest)""",
    # The first schema has no dates, so its uploads count as sent on the day of the upgrade.
    """INSERT INTO uploads SELECT id, owner, filename, digest, strftime('%s', 'now')
        FROM former_uploads ORDER BY rowid""",
    "DROP TABLE former_uploads",
)

TIMED_ANSWERS = (
    # When the student last set these answers, in milliseconds by their own device's clock.
    "ALTER TABLE runs ADD COLUMN answered INTEGER NOT NULL DEFAULT 0",
)

MIGRATIONS = (FIRST, SHARED_CONTENTS + TIMED_ANSWERS)
VERSION = len(MIGRATIONS)
