# Writes dir/big.strace: n I/O calls as `strace -f -ttt -T -y -o` prints them, by 8 processes that
# each open, fill or read, and close one of 20,000 files after another. One call in 16 is split.
# usage: awk -v n=EVENTS -v dir=FOLDER -f strace.awk

function random(limit) {
    seed = (seed * 16807) % 2147483647
    return seed % limit
}

function line(process, text) {
    us += 5 + random(40)
    printf "%d %d.%06d %s\n", 4100 + process, 1798874000 + int(us / 1000000), us % 1000000, text > out
}

function finish(process) {
    if (process in resumed)
        line(process, resumed[process])
    delete resumed[process]
}

BEGIN {
    seed = 1
    out = dir "/big.strace"
    data = "\"\\0\\0\\0\\0\\0\\0\\360?\\0\\0\\0\\0\\0\\0\\0@abcdefghijklmnop\"..."
    line(0, "execve(\"/scratch/bench/solver\", [\"solver\"], 0x7ffcd398a470 /* 20 vars */) = 0 <0.000176>")
    line(0, "brk(NULL) = 0x560e74967000 <0.000008>")
    for (p = 1; p < 8; p++)
        line(0, "clone(child_stack=NULL, flags=SIGCHLD) = " 4100 + p " <0.000144>")
    for (i = 0; i < n; i++) {
        p = random(8)
        finish(p)
        took = sprintf(" <0.%06d>", 4 + random(60))
        if (!(p in file)) {
            path = "/scratch/bench/run/part-" random(20000) ".dat"
            file[p] = "3<" path ">"
            left[p] = 1 + random(200)
            call[p] = random(3) ? "write" : "read"
            line(p, "openat(AT_FDCWD</scratch/bench>, \"" path "\", O_RDWR|O_CREAT, 0644) = " file[p] took)
        } else if (left[p]-- == 0) {
            line(p, "close(" file[p] ") = 0" took)
            delete file[p]
        } else {
            size = 512 * (1 + random(128))
            if (random(16)) {
                line(p, call[p] "(" file[p] ", " data ", " size ") = " size took)
            } else {
                line(p, "pwrite64(" file[p] ", " data ", " size ", " 4096 * random(100000) " <unfinished ...>")
                resumed[p] = "<... pwrite64 resumed>) = " size took
            }
        }
    }
    for (p = 7; p >= 0; p--) {
        finish(p)
        line(p, "+++ exited with 0 +++")
    }
}
