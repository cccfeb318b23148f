# DESCRIPTION

Deletes jobs, chosen with *--job* or *--before*, or whatever was imported from the paths given to
*--input*. It prints what goes and rebuilds the jobs that remain. Either all of it is removed or,
after a failure or an interruption, nothing.

A dump that also describes other jobs loses only the rows of those chosen. Later imports reuse the
freed space.
