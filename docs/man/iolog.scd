# DESCRIPTION

iolog tells what a job did with its files, when, and at what cost, from the logs that a cluster
already keeps. It has no daemon and needs no network.

*iolog import* reads logs into the store, one SQLite file. The other commands work on that store;
*iolog report* and *iolog plot* also work straight on a log.

*iolog import* runs *iolog-import*, and so on, from the folder in which *iolog* is installed.
Results go to standard output, and everything else to standard error.
