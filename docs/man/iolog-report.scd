# DESCRIPTION

Prints a report on one job, or a list over many. Without *--job*, a list covers the whole store, and
a report on one job takes the job imported last and says so. Given paths, it reads those alone into
a temporary store and leaves nothing behind.

*--job* takes any of Slurm's spellings of an id, or @ and the store's key. Where one job is needed
and the id fits unrelated ones, they are listed.

Bytes count once, however many layers saw them. Lists show data files; a line below sums up
software, pipes and standard streams, unless *--all-files* is given. Figures that rest on incomplete
data are marked as lower bounds.

Tables are rounded and fitted to the terminal. CSV and JSON hold exact numbers in base units; in
JSON, unknown is null. *--show-sql* prints the query that would run, ready for *sqlite3*(1).
