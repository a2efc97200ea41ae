"""The explorer's page, which every host shows: its skeleton, its files, and what Share offers."""
