"""Events in, edits and pixels out. No typing rule lives here."""
