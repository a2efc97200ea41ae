"""Taking the result away: the data, a page that works offline, and scripts."""
