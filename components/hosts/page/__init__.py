"""The Dash page: its shell, its dialogs, and how its files reach the browser."""
