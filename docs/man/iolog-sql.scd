# DESCRIPTION

Runs one or more SQL statements and prints their rows. It never changes the store.

The views are the store's public interface; its tables may change between versions. *--schema*
describes each view and column. A column whose name ends in \_time holds epoch seconds, one that
ends in \_s holds seconds, and an efficiency is a fraction. Unknown is NULL, never 0.

The store is a plain SQLite file, which *sqlite3*(1) 3.26 or later, Python and R can also query.
