"""The tables. To change them, append a migration: the schema version is their count."""

FIRST = (
    # `content` comes last, so that reading the other columns never walks through its pages.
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

MIGRATIONS = (FIRST,)
VERSION = len(MIGRATIONS)
