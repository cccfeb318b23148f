#!/bin/bash
# Times whole commands, commit to disk included, beside Darshan's tools where they are on PATH.
# Usage: run.sh BUILD [PART...], where a part is one of: darshan text views merge growth pydarshan.
# Each figure is the median of $RUNS runs. Inputs are made once and kept in BUILD/bench.
set -euo pipefail
export LC_ALL=C
build=$(realpath "$1")
shift
samples=$(realpath -m "${BENCH_INPUTS:-../shared/bench}")
corpus=$samples/../corpus
generators=$(realpath cmd/bench/generate)
small=$(realpath testdata/heat3d/*.darshan)
PATH=$build/bin:$PATH
mkdir -p "$build/bench"
cd "$build/bench"

# median [--fresh STORE] COMMAND...: prints "seconds megabytes", or fails.
median() {
    local fresh='' runs=${RUNS:-5} figures=''
    if [[ $1 == --fresh ]]; then
        fresh=$2
        shift 2
    fi
    for ((run = 0; run < runs; run++)); do
        if [[ $fresh ]]; then
            rm -f "$fresh"
            sync
        fi
        figures+=$("$build/cmd/bench/measure" "$@")$'\n' || return 1
    done
    sort -n <<<"${figures%$'\n'}" | sed -n "$(((runs + 1) / 2))p"
}

# row LABEL FIGURES [REMARK]
row() {
    local seconds megabytes
    read -r seconds megabytes <<<"$2"
    printf '%-50s %8.3f s %5d MB  %s\n' "$1" "$seconds" "$megabytes" "${3:-}"
}

calculate() {
    awk "BEGIN { printf \"$1\", $2 }"
}

# times_peer THEIR-FIGURES OURS
times_peer() {
    echo "$(calculate %.1f "${1% *} / ${2% *}") times the peer's speed (${1% *} s)"
}

store_size() {
    calculate 'store %.0f MB' "$(stat -c %s "$1") / 1e6"
}

# import LABEL STORE INPUT [PEER-COMMAND...]
import() {
    local label=$1 store=$2 input=$3 ours theirs remark
    shift 3
    ours=$(median --fresh "$store" iolog-import --db "$store" "$input")
    remark=$(store_size "$store")
    if (($#)) && theirs=$(RUNS=3 median "$@"); then
        remark+="; $(times_peer "$theirs" "$ours")"
    fi
    row "import $label" "$ours" "$remark"
}

import_text() {
    local ours
    ours=$(RUNS=3 median --fresh "$1.db" iolog-import --db "$1.db" "$2")
    row "import $1" "$ours" "$(calculate %.0f "$(du -sb "$2" | cut -f1) / 1e6 / ${ours% *}") MB/s"
}

# make_input FOLDER COMMAND...: runs the command in a new folder, unless that was done before.
make_input() {
    local folder=$1
    shift
    [[ -d $folder ]] && return
    rm -rf "$folder.new" && mkdir "$folder.new"
    (cd "$folder.new" && "$@") >"$folder.out"
    if [[ -s $folder.out ]]; then mv "$folder.out" "$folder.new/text"; else rm "$folder.out"; fi
    mv "$folder.new" "$folder"
}

# try LABEL COMMAND...: a row, unless the command has nothing to show for this input.
try() {
    local label=$1 figures
    shift
    if figures=$(median "$@"); then row "$label" "$figures"; fi
}

have_samples() {
    [[ -d $samples ]] || ! echo "No $samples: its inputs are left out."
}

need_stores() {
    make_input site tar xzf "$samples/site.tar.gz"
    iolog-import -q --db many-files.db "$samples/many-files.darshan"
    iolog-import -q --db long-trace.db "$samples/long-trace.darshan"
    iolog-import -q --db site.db site
}

part_darshan() {
    import 'a small log' small.db "$small" darshan-parser "$small"
    try 'summary straight from a small log' iolog-report "$small"
    have_samples || return 0
    import many-files many-files.db "$samples/many-files.darshan" \
        darshan-parser "$samples/many-files.darshan"
    import long-trace long-trace.db "$samples/long-trace.darshan" \
        darshan-dxt-parser "$samples/long-trace.darshan"
    make_input site tar xzf "$samples/site.tar.gz"
    find site -type f >site.list
    import 'site, unpacked' site.db site xargs -a site.list -P2 -n1 darshan-parser
    try 'import site again' iolog-import --db site.db site
    import site.tar.gz packed.db "$samples/site.tar.gz"
    try 'import site --totals-only' --fresh packed.db iolog-import --totals-only --db packed.db site
}

part_text() {
    make_input sacct awk -v n=1000000 -f "$generators/sacct.awk"
    make_input profile awk -v n=1290240 -f "$generators/profile.awk"
    for trace in strace systemtap otf; do
        make_input $trace awk -v n=2000000 -v dir=. -f "$generators/$trace.awk"
    done
    local inputs=(sacct profile strace systemtap otf)
    if [[ -x $build/cmd/bench/generate/otf2 ]]; then
        make_input otf2 "$build/cmd/bench/generate/otf2" 2000000 .
        inputs+=(otf2)
    fi
    if [[ -d $samples ]] && command -v darshan-parser >/dev/null; then
        make_input counter-dump darshan-parser "$samples/many-files.darshan"
        make_input dxt-dump darshan-dxt-parser "$samples/long-trace.darshan"
        inputs+=(counter-dump dxt-dump)
    fi
    for input in "${inputs[@]}"; do import_text "$input" "$input"; done
    try 'sacct: --efficiency' iolog-report --db sacct.db --efficiency
    try 'sacct: --jobs' iolog-report --db sacct.db --jobs
    try 'profile: --timeline' iolog-plot --db profile.db -o figure.png
    try 'strace: --timeline' iolog-plot --db strace.db -o figure.png
}

# one_job LABEL OPTION...: every report and figure of one job.
one_job() {
    local label=$1
    shift
    for report in summary top-files 'top-files --fold' top-dirs processes diagnose history; do
        # shellcheck disable=SC2086 # a report can be two words
        try "$label: --$report" iolog-report --$report "$@"
    done
    for figure in timeline heatmap offsets sizes cost; do
        try "$label: --$figure" iolog-plot "--$figure" -o figure.png "$@"
    done
    try "$label: --html" iolog-report --html page.html "$@"
}

part_views() {
    have_samples || return 0
    need_stores
    one_job many-files --db many-files.db
    try 'many-files: --heatmap, filtered' iolog-plot --db many-files.db --heatmap -o figure.png \
        --include '*-00-1*'
    one_job long-trace --db long-trace.db
    try 'long-trace: --timeline, zoomed' iolog-plot --db long-trace.db -o figure.png --from 2 --to 4
    one_job 'a job of site' --db site.db --job 500500
    for list in jobs efficiency top-files 'top-files --fold' top-dirs top-users top-programs \
        top-mounts 'file /scratch/run/datasets/set-22/block-036' 'compare 500001 500002'; do
        # shellcheck disable=SC2086 # a list can be several words
        try "site: --${list%% [/5]*}" iolog-report --db site.db --$list
    done
    try 'page straight from e3sm_io_heatmap_only' \
        iolog-report --html page.html "$corpus/darshan/e3sm_io_heatmap_only.darshan"
}

# merge LABEL SHARDS ARGUMENT...: the shards of an import beside the whole of it.
merge() {
    local label=$1 shards=$2 whole merged
    shift 2
    rm -rf shards && mkdir shards
    for ((shard = 0; shard < shards; shard++)); do
        iolog-import -q --shard "$shard/$shards" --db "shards/$shard.db" "$@"
    done
    whole=$(median --fresh merged.db iolog-import --db merged.db "$@")
    merged=$(median --fresh merged.db iolog-import --db merged.db shards/*.db)
    row "merge $label" "$merged" \
        "$(calculate %.1f "${whole% *} / ${merged% *}") times the import's speed (${whole% *} s)"
}

part_merge() {
    have_samples || return 0
    make_input site tar xzf "$samples/site.tar.gz"
    merge '4 shards of site' 4 site
    merge '16 shards of site' 16 site
    merge '4 shards of site, --totals-only' 4 --totals-only site
    merge many-files 1 "$samples/many-files.darshan"
    merge long-trace 1 "$samples/long-trace.darshan"
    merge 'long-trace, --totals-only' 1 --totals-only "$samples/long-trace.darshan"
}

# grow LABEL JOBS LOGS FILES EVENTS: sets $seconds.
grow() {
    local label=$1 folder=grown-$2-$3-$4-$5 figures
    shift
    make_input "$folder" "$build/cmd/bench/generate/darshan" . "$@"
    figures=$(median --fresh grown.db iolog-import --db grown.db "$folder")
    row "import $label" "$figures" \
        "$(store_size grown.db)${seconds:+; $(calculate %.1f "${figures% *} / $seconds") times as long}"
    seconds=${figures% *}
    try '    --summary of one job' iolog-report --db grown.db --job 600000
    try '    --timeline of one job' iolog-plot --db grown.db --job 600000 -o figure.png
}

part_growth() {
    local seconds=
    grow '10,000 logs' 1000 10 20 0
    grow '100,000 logs' 10000 10 20 0
    seconds=
    grow '200,000 files' 1 1 200000 0
    grow '2 million files' 1 1 2000000 0
    seconds=
    grow '2 million events' 1 1 32 62500
    grow '20 million events' 1 1 32 625000
    seconds=
    grow 'a job of 3,000 logs' 1 3000 20 0
    grow 'a job of 30,000 logs' 1 30000 20 0
}

# beside_pydarshan LABEL FIGURES ARGUMENT...: one run of PyDarshan, which can exhaust the memory.
beside_pydarshan() {
    local label=$1 ours=$2 theirs
    shift 2
    theirs=$(ulimit -v 8000000 && RUNS=1 median "${PYTHON:-python3}" -m darshan "$@")
    row "$label" "$ours" "$(times_peer "$theirs" "$ours")"
}

part_pydarshan() {
    have_samples || return 0
    "${PYTHON:-python3}" -c 'import darshan' || { echo 'Set PYTHON to a Python that has PyDarshan.' && return; }
    local log=$corpus/darshan/e3sm_io_heatmap_only.darshan
    need_stores
    find site -type f >site.list
    beside_pydarshan 'page straight from e3sm_io_heatmap_only' \
        "$(median iolog-report --html page.html "$log")" summary "$log" --output peer.html
    beside_pydarshan 'site: --jobs' "$(median iolog-report --db site.db --jobs)" \
        job_stats --log_paths_file site.list
    beside_pydarshan 'site: --top-files' "$(median iolog-report --db site.db --top-files)" \
        file_stats --log_paths_file site.list --limit 20
}

(($#)) || set -- darshan text views merge
for part in "$@"; do "part_$part"; done
