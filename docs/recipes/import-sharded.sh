#!/bin/bash
# Imports on Slurm: each task of a job array takes a share of the inputs into a store of its own,
# and one more job merges those. The merge runs only if every share is whole.
set -euo pipefail

usage() {
    cat <<'END'
Usage: import-sharded.sh [-n SHARDS] [-s SBATCH_OPTION]... [-w] STORE [--OPTION[=VALUE]]... PATH...
Submits a job array that imports the paths, and a job that merges the result into STORE.

  -n SHARDS         tasks in the array (default: 16)
  -s SBATCH_OPTION  passed to sbatch for both jobs, such as -s --time=2:00:00
  -w                wait for the merge, print its log and exit with its status

Options after STORE go to iolog-import. The tasks work in STORE.shards/, and the merge writes its
log, with any unreadable inputs, to STORE.log. If a job fails, run the same command again: it
submits only what is unfinished.
END
}

fail() {
    echo "import-sharded.sh: $*" >&2
    exit 1
}

# A node that lacks a mount would otherwise finish with an empty share.
check_paths() {
    for path; do
        [[ $path == -?* ]] && continue
        [[ -r $path ]] || fail "$path cannot be read on $HOSTNAME"
        [[ ! -d $path || $(ls -A "$path") ]] || fail "$path is empty on $HOSTNAME"
    done
}

unfinished_shards() {
    for ((shard = 0; shard < shards; shard++)); do
        [[ -e $work/shard-$shard.done && -e $work/shard-$shard.db ]] || echo $shard
    done | paste -sd,
}

# Status 1 means either that an input was unreadable, which another try would not change, or that
# the store failed. Only in the first case does iolog-import end with its count of what it stored.
run_task() {
    local shard=$work/shard-$SLURM_ARRAY_TASK_ID status=0
    rm -f "$shard.done"
    check_paths "$@"
    "$import" --shard "$SLURM_ARRAY_TASK_ID/$shards" --db "$shard.db" "$@" 2>>"$shard.log" ||
        status=$?
    if ((status > 1)) || { ((status)) && [[ $(tail -n 1 "$shard.log") != Stored\ * ]]; }; then
        exit $status
    fi
    touch "$shard.done"
}

run_merge() {
    local unfinished
    unfinished=$(unfinished_shards)
    [[ -z $unfinished ]] ||
        fail "nothing is merged, since these shards did not finish: $unfinished." \
            "See their logs in $work, then run the same command again."
    grep -h '^iolog-import: ' "$work"/shard-*.log | grep -vF "$work/" | sort -u || true
    "$import" --db "$store" "$work"/shard-*.db
    rm -r "$work"
}

# Shares of different calls must not meet in one merge, nor two tasks in one share.
claim_work_folder() {
    local call queued
    call=$(printf '%q ' "$PWD" "$shards" "$@")
    if [[ ! -e $work ]]; then
        mkdir -m 700 "$work"
        echo "$call" >"$work/call"
        touch "$work/jobs"
    fi
    [[ $(cat "$work/call") == "$call" ]] ||
        fail "$work belongs to an unfinished import with other arguments; repeat that, or delete it"
    queued=$(squeue --noheader --all --user="$(id -u)" --format=%F)
    if grep -qFxf "$work/jobs" <<<"$queued"; then
        fail "the jobs of this import are still in the queue: $(paste -sd' ' "$work/jobs")"
    fi
}

submit() {
    local unfinished array='' merge status=0 pattern=${store//%/%%}
    local sbatch=(sbatch --parsable --cpus-per-task=2 --mem=1G "${sbatch_options[@]}")
    import=$(command -v iolog-import) || fail 'iolog-import is not on PATH'
    for word; do
        [[ ! $word =~ ^(-q|--(quiet|db|shard)(=.*)?)$ ]] || fail "$word cannot be used here"
    done
    check_paths "$@"
    "$import" "$@" --version >/dev/null # refuses a wrong option now, not in every task
    claim_work_folder "$@"
    unfinished=$(unfinished_shards)
    if [[ $unfinished ]]; then
        array=$("${sbatch[@]}" --job-name=iolog-shard --array="$unfinished" --open-mode=append \
            --output="$pattern.shards/shard-%a.log" "$0" --in-job task "$import" "$store" "$shards" "$@")
        array=${array%;*}
        echo "$array" >"$work/jobs"
        echo "Job $array imports shards $unfinished of $shards."
    fi
    # After afterok, a failed task would leave the merge in the queue for ever.
    "${sbatch[@]}" --job-name=iolog-merge ${array:+"--dependency=afterany:$array"} ${wait:+--wait} \
        --output="$pattern.log" "$0" --in-job merge "$import" "$store" "$shards" |
        while IFS=';' read -r merge _; do
            [[ ! -d $work ]] || echo "$merge" >>"$work/jobs"
            echo "Job $merge merges them into $store; its log is $store.log."
        done || status=1
    [[ -z $wait ]] || cat "$store.log" >&2
    return $status
}

if [[ ${1-} == --in-job ]]; then
    import=$3 store=$4 shards=$5 work=$4.shards
    "run_$2" "${@:6}"
    exit
fi

shards=16 wait='' sbatch_options=()
[[ ${1-} == --help ]] && usage && exit
while getopts n:s:wh option; do
    case $option in
    n) shards=$OPTARG ;;
    s) sbatch_options+=("$OPTARG") ;;
    w) wait=yes ;;
    h) usage && exit ;;
    *) usage >&2 && exit 2 ;;
    esac
done
shift $((OPTIND - 1))
if (($# < 2)) || [[ ! $shards =~ ^[1-9][0-9]*$ ]]; then
    usage >&2
    exit 2
fi
store=$(realpath -m -- "$1")
work=$store.shards
submit "${@:2}"
