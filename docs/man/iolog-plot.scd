# DESCRIPTION

Draws a figure of one job, writes it to a file and prints the file's name. The suffix given to *-o*
picks PNG, SVG or PDF. Without *--job* it takes the job imported last and says so. Given paths, it
reads those alone into a temporary store.

Figures over time use the best source that each log has, and name it: traced events, else Darshan's
heatmap, else each file's span from first to last access, which is drawn as an estimate.

*--from* and *--to* count seconds from the job's start. *--format* prints the plotted numbers in
place of a figure: a row per cell, and the cells add up to the selected bytes. When the data cannot
give a figure, the message says what to switch on for the next run, and the exit status is 1.
