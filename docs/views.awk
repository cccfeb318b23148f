# Turns the output of `iolog-sql --schema` into views.md.
NR == 1 {
    print "# The views\n"
    print "The store is one SQLite file that `sqlite3` 3.26 or later, Python and R can query with no"
    print "extension. The views below are its interface; the tables behind them may change."
    print "[What the numbers mean](numbers.md) gives the rules, and the [cookbook](cookbook.md) has examples.\n"
    print "Names ending in `_time` are epoch seconds, those in `_s` are seconds, and an efficiency is a"
    print "fraction. Unknown is NULL. Text is valid UTF-8: a stray byte in a name is spelled `\\xNN`.\n"
    print "`iolog-sql --schema` prints this page, and `make docs/views.md` writes it."
    next
}
/^darshan_/ {
    if (!raw++) {
        print "\n## darshan_*\n"
        print "Each has `job`, `job_id`, `log`, `path`, `rank` (-1 for a shared record), `record_id` (as text)"
        print "and every counter under its Darshan name. `iolog-sql --schema darshan_posix` lists a view's"
        print "columns. `--totals-only` leaves all but the heatmap empty.\n"
        print "| View | Holds |\n| --- | --- |"
    }
    name = substr($1, 1, length($1) - 1)
    print "| `" name "` | " substr($0, length($1) + 2) " |"
    next
}
/^[a-z_]+: / {
    print "\n## " substr($1, 1, length($1) - 1) "\n\n" substr($0, length($1) + 2) "\n"
    print "| Column | Meaning |\n| --- | --- |"
}
/^  / {
    name = $1
    sub(/^ +[^ ]+ +/, "")
    gsub(/\*/, "\\*")
    print "| `" name "` | " $0 " |"
}
