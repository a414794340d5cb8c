//! What each write asks of a quota, as tables.
