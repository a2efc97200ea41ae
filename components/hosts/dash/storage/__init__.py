"""What outlives a request: uploads and class rooms, in one SQLite file."""
