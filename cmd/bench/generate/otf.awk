# Writes dir/big.otf and the files beside it: n I/O calls in VampirTrace's short records, not
# compressed, by 16 ranks that each go through one of 20,000 files after another and pass messages.
# usage: awk -v n=EVENTS -v dir=FOLDER -f otf.awk

function random(limit) {
    seed = (seed * 16807) % 2147483647
    return seed % limit
}

# In two parts, since mawk's %x stops at 32 bits.
function now() {
    tick += 2000 + random(60000)
    return sprintf("%x%06x\n*%x\n", 1 + int(tick / 16777216), tick % 16777216, rank)
}

function call(region, operation, bytes) {
    id++
    printf "%sE%x\nFA%x\n", now(), region, id > out
    printf "%sFF%xMI%xH%xOP%xB%x\nL\n", now(), file, id, handle, operation, bytes > out
}

function define(out, i, names) {
    print "DUI1234abcd\nDCR\"VampirTrace 5.14.4\"\nDTR9abe2698" > out
    print "DCMT\" Start: Sat Jan  2 07:13:20 2027 (1798874000000000)\"" > out
    print "DFLG1NM\"fileio\"\nDFG1NM\"LIBC-I/O\"\nDFG2NM\"MPI\"\nDFG3NM\"Application\"" > out
    split("open close read write", names)
    for (i = 1; i <= 4; i++)
        printf "DF%xG1NM\"%s\"\n", i, names[i] > out
    print "DF5G2NM\"MPI_Send\"\nDF6G3NM\"main\"" > out
    for (i = 1; i <= RANKS; i++)
        printf "DP%xNM\"Process %d\"\n", i, i - 1 > out
    for (i = 1; i <= FILES; i++)
        printf "DFL%xNM\"/scratch/bench/run/part-%d.dat\"G1\n", i, i > out
}

BEGIN {
    seed = 3
    RANKS = 16
    FILES = 20000
    define(dir "/big.0.def")
    for (rank = 1; rank <= RANKS; rank++) {
        printf "%x:%x\n", rank, rank > (dir "/big.otf")
        out = sprintf("%s/big.%x.events", dir, rank)
        tick = id = 0
        printf "%sPB\nE6\n", now() > out
        while (id < n / RANKS) {
            file = 1 + random(FILES)
            handle++
            operation = random(3) ? 3 : 2
            call(1, 0, 0)
            for (left = random(200); left >= 0 && id < n / RANKS - 1; left--)
                call(operation + 1, operation, 512 * (1 + random(128)))
            call(2, 1, 0)
            printf "%sE5\nS%xL2000T7C1\n", now(), 1 + random(RANKS) > out
            printf "%sL\n", now() > out
        }
        printf "%sL\nPE\n", now() > out
        close(out)
    }
}
