# Writes dir/node01.log: n lines of SystemTap's vfs probes, by 16 processes that each go through one
# of 20,000 files after another.
# usage: awk -v n=EVENTS -v dir=FOLDER -f systemtap.awk

function random(limit) {
    seed = (seed * 16807) % 2147483647
    return seed % limit
}

BEGIN {
    seed = 2
    out = dir "/node01.log"
    for (i = 0; i < n; i++) {
        p = random(16)
        if (left[p]-- <= 0) {
            left[p] = random(200)
            call[p] = "part-" random(20000) ".dat;vfs." (random(3) ? "write" : "read")
            offset[p] = 0
        }
        size = 512 * (1 + random(128))
        us += 5 + random(40)
        printf "%s;%d%06d;%d;%d;%d;%d;%d;%d\n", call[p], 1798874000 + int(us / 1000000), us % 1000000,
            4 + random(60), offset[p], size, size, size, 4100 + p > out
        offset[p] += size
    }
}
