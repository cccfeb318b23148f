# Writes n rows of `sh5util -E -l Node:TimeSeries -s Tasks`: a week sampled every 30 s, for as many
# tasks as that takes, 16 to a node. Each reads its input, computes, and writes a checkpoint every
# six hours. The same n gives the same bytes.
# Usage: awk -v n=1290240 -f profile.awk    (64 tasks)

# A generator of its own, since rand() differs between awks.
function below(limit) {
    seed = seed * 16807 % 2147483647
    return seed % limit
}

BEGIN {
    seed = 4103
    interval = 30
    polls = 7 * 86400 / interval
    print "Step,Node,Series,ElapsedTime,EpochTime,CPUFrequency,CPUTime,CPUUtilization,RSS,VMSize," \
        "Pages,ReadMB,WriteMB"
    for (row = 0; row < n; row++) {
        task = int(row / polls)
        poll = row % polls
        reading = poll > 0 && poll < 20
        writing = poll > 20 && poll % 720 < 4
        cpu = poll == 0 ? 0 : (reading || writing ? 500 + below(600) : 2850 + below(150)) / 100
        rss = 20000 + (poll < 20 ? poll : 20) * 90000 + poll * 10 + below(4000)
        printf "0,node%02d,%d,%d,%d,%d,%.6f,%.6f,%d,%d,%d,%.6f,%.6f\n", 1 + int(task / 16), task, \
            (poll + 1) * interval, 1798874187 + (poll + 1) * interval, 2400 + below(200), cpu, \
            cpu * 100 / interval, rss, rss + 400000, int(poll / 500), \
            reading ? 80 + below(20000) / 1000 : 0, \
            writing ? 400 + below(90000) / 1000 : poll ? below(300) / 1048576 : 0
    }
}
