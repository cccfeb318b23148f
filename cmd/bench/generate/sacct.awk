# Writes about n rows of `sacct -P`, in the columns that docs/recipes/slurm.md asks for: a mix of
# plain, array, MPI and GPU jobs with their steps. The same n gives the same bytes.
# Usage: awk -v n=1000000 -f sacct.awk

# A generator of its own, since rand() differs between awks.
function below(limit) {
    seed = seed * 16807 % 2147483647
    return seed % limit
}

function duration(s) {
    return (s >= 86400 ? int(s / 86400) "-" : "") \
        sprintf("%02d:%02d:%02d", int(s / 3600) % 24, int(s / 60) % 60, s % 60)
}

function cpu_time(s) {
    return s < 3600 ? sprintf("%02d:%02d.%03d", int(s / 60), s % 60, below(1000)) : duration(s)
}

# s counts from the start of 2026.
function date(s,    day, rest, year, month, days) {
    day = int(s / 86400)
    if (!(day in day_names)) {
        rest = day
        year = 2026
        month = 1
        while (rest >= (days = month_days[month] + (month == 2 && year % 4 == 0))) {
            rest -= days
            if (++month > 12) {
                month = 1
                year++
            }
        }
        day_names[day] = sprintf("%d-%02d-%02dT", year, month, rest + 1)
    }
    return day_names[day] duration(s % 86400)
}

function node_list(first, count) {
    return count == 1 ? sprintf("node%04d", first) : \
        sprintf("node[%04d-%04d]", first, first + count - 1)
}

function step(label, step_name, step_state, step_nodes, tasks, cpu, rss, bytes, gpu) {
    print shown "." label, id "." label, "bench", "", step_state, \
        (step_state == "FAILED" ? "1:0" : step_state == "CANCELLED" ? "0:15" : "0:0"), \
        started, started, ended, duration(elapsed), "", step_nodes, tasks, \
        cpus / nodes * step_nodes, node_list(node, step_nodes), cpu_time(cpu), rss "K", \
        "cpu=" cpus / nodes * step_nodes gres ",mem=" mem / nodes * step_nodes "G,node=" step_nodes, \
        sprintf("cpu=%s,energy=0,fs/disk=%.0f,%smem=%.0fK,pages=%d,vmem=%.0fK", duration(cpu), \
            bytes, gpu, rss * tasks, below(500), rss * tasks * 2), \
        sprintf("energy=0,fs/disk=%.0f", int(bytes / (2 + below(8)))), step_name
    rows++
}

function job(    roll, state, step_state, limit, start, cpu, rss, bytes, gpu) {
    limit = 3600 * (1 + below(48))
    roll = below(100)
    state = roll < 80 ? "COMPLETED" : roll < 90 ? "FAILED" : roll < 95 ? "TIMEOUT" : \
        "CANCELLED by " 2000 + user
    step_state = roll < 90 ? state : "CANCELLED"
    elapsed = state == "TIMEOUT" ? limit : 1 + below(limit)
    start = submit + below(7200)
    started = date(start)
    ended = date(start + elapsed)
    node = 1 + below(2000)
    cpu = int(elapsed * cpus * (5 + below(95)) / 100)
    rss = 10000 + below(int(mem * 1000000 / (nodes > 1 ? cpus : 1)))
    bytes = below(1000000) * (1 + below(100000))
    gpu = gres ? "gres/gpumem=" (1 + below(40000)) "M,gres/gpuutil=" below(101) "," : ""
    print shown, id, "bench", "user" user, state, (state == "FAILED" ? "1:0" : "0:0"), \
        date(submit), started, ended, duration(elapsed), duration(limit), nodes, "", cpus, \
        node_list(node, nodes), cpu_time(cpu), "", \
        "billing=" cpus ",cpu=" cpus gres ",mem=" mem "G,node=" nodes, "", "", name
    rows++
    if (nodes > 1)
        step("batch", "batch", step_state, 1, 1, 0, 9000 + below(5000), below(90000), "")
    else
        step("batch", "batch", step_state, 1, 1, cpu, rss, bytes, gpu)
    step("extern", "extern", "COMPLETED", nodes, nodes, 0, 80 + below(900), 2332, "")
    if (nodes > 1)
        step(0, name, step_state, nodes, cpus, cpu, rss, bytes, gpu)
}

BEGIN {
    OFS = "|"
    seed = 4103
    id = 1000000
    split("31 28 31 30 31 30 31 31 30 31 30 31", month_days, " ")
    names = split("heat3d,train,align|sort,relax,md-run,blast,post process,sweep,wrf,vasp", name_of, ",")
    print "JobID|JobIDRaw|Cluster|User|State|ExitCode|Submit|Start|End|Elapsed|Timelimit|NNodes", \
        "NTasks|AllocCPUS|NodeList|TotalCPU|MaxRSS|AllocTRES|TRESUsageInTot|TRESUsageOutTot|JobName"
    while (rows < n) {
        submit += below(240)
        user = 1 + below(400)
        name = name_of[1 + below(names)]
        kind = below(100)
        nodes = kind < 30 ? 2 + below(15) : 1
        cpus = nodes > 1 ? nodes * 32 : 1 + below(16)
        mem = cpus * (1 + below(4))
        gres = kind >= 85 ? ",gres/gpu:a100=1,gres/gpu=1" : ""
        array_size = kind >= 30 && kind < 33 ? 2 + below(40) : 0
        # The task started last keeps the array's id.
        first = ++id
        for (task = 1; task < array_size; task++) {
            shown = first "_" task
            id++
            job()
        }
        last = id
        id = first
        shown = array_size ? first "_" array_size : first
        job()
        id = last
    }
}
