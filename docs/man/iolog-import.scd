# DESCRIPTION

Each _PATH_ is a file, a folder, an archive, another store, or *-* for standard input. Content picks
the reader, whatever the name or compression. The store is made if need be, with mode 0600.

Inputs with one job id are one job where cluster, user and times fit. The order of imports changes
nothing, and an input met again adds nothing. A file whose path, size and modification time are
known is not read again, so importing a growing folder costs only what is new.

One bad input costs only itself: the others are stored, and the exit status is 1. In a folder or
archive, files of no known format, unfinished logs and failures already reported are counted and
skipped. After a kill or a full disk the store holds only whole inputs, and the same command
finishes the work.

To spread an import over a Slurm job array, use the recipe _import-sharded.sh_, which gives each
task a *--shard* and then merges the stores.
