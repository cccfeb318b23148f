#include "cmd/common/workers.h"

#include "cmd/common/cli.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

/* The oldest task has a bound of its own, so that the writer never waits on a full queue. */
#define QUEUED_BYTES ((size_t)6 << 20)
#define CURRENT_BYTES ((size_t)1 << 20)
#define WAKING_BYTES ((size_t)512 << 10)
#define WAKING_TASKS (WORKERS_WINDOW / 4)
#define MOMENT_NS 100000000L
#define MOST_THREADS 64
#define JUDGED_S 0.05
#define STARVED_SHARE 0.4
#define USEFUL_THREADS 4 /* more than this only wait for the one writer */

struct slot {
    struct task task;
    struct import_batch *first, *last;
    size_t bytes;
    int64_t inputs, cancelled;
    bool done;
};

struct worker {
    struct workers *all;
    struct slot *slot;
    struct digest *digest;
    pthread_t thread;
};

struct workers {
    pthread_mutex_t lock;
    pthread_cond_t for_workers, for_spares, for_writer;
    /* Counts of tasks: retired <= started <= published <= added. */
    size_t retired, started, published, added;
    size_t bytes, stalled;
    atomic_bool stopping;
    _Atomic(struct import_batch *) discarded;
    struct slot slots[WORKERS_WINDOW];
    size_t count, wanted, most; /* threads: started, allowed to take tasks, and the limit */
    size_t free_cores;          /* beside the writer's */
    double judged_at, waited_s;
    const struct import_settings *settings;
    struct worker workers[MOST_THREADS];
};

static struct slot *current_slot(struct workers *all)
{
    return &all->slots[all->retired % WORKERS_WINDOW];
}

static void free_batches(struct import_batch *batch)
{
    for (struct import_batch *next; batch; batch = next) {
        next = batch->next;
        import_batch_free(batch);
    }
}

/* Waking a thread can take as long as parsing a small log, so the writer is left to sleep until
 * there is a good deal to write, or no more to parse. */
static void wake_writer(struct workers *all, bool out_of_tasks)
{
    const struct slot *slot = current_slot(all);
    if ((slot->first || slot->done) &&
        (out_of_tasks || all->bytes >= WAKING_BYTES || all->started - all->retired >= WAKING_TASKS))
        pthread_cond_signal(&all->for_writer);
}

static bool deliver(void *context, struct import_batch *batch)
{
    struct worker *worker = context;
    struct workers *all = worker->all;
    struct slot *slot = worker->slot;
    pthread_mutex_lock(&all->lock);
    slot->inputs += batch->first;
    bool last = batch->last;
    *(slot->last ? &slot->last->next : &slot->first) = batch;
    slot->last = batch;
    slot->bytes += batch->size;
    all->bytes += batch->size;
    wake_writer(all, false);
    while (!all->stopping &&
           (slot == current_slot(all) ? slot->bytes > CURRENT_BYTES : all->bytes > QUEUED_BYTES)) {
        all->stalled++;
        pthread_cond_wait(&all->for_workers, &all->lock);
        all->stalled--;
    }
    bool more = !all->stopping && (last || slot->cancelled != slot->inputs);
    pthread_mutex_unlock(&all->lock);
    free_batches(atomic_exchange(&all->discarded, NULL));
    return more;
}

static void *work(void *context)
{
    struct worker *worker = context;
    struct workers *all = worker->all;
    struct parse_sink sink = digest_sink(worker->digest);
    pthread_mutex_lock(&all->lock);
    while (!all->stopping) {
        if ((size_t)(worker - all->workers) >= all->wanted) {
            pthread_cond_wait(&all->for_spares, &all->lock);
            continue;
        }
        if (all->started == all->published) {
            pthread_cond_wait(&all->for_workers, &all->lock);
            continue;
        }
        struct slot *slot = worker->slot = &all->slots[all->started++ % WORKERS_WINDOW];
        pthread_mutex_unlock(&all->lock);
        parse_file(&slot->task.file, &slot->task.options, &sink);
        pthread_mutex_lock(&all->lock);
        slot->done = true;
        wake_writer(all, all->started == all->published);
    }
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

struct workers *workers_start(const struct import_settings *settings, int64_t threads)
{
    struct workers *all = cli_need(calloc(1, sizeof *all));
    all->wanted = (size_t)(!threads ? 1 : threads < MOST_THREADS ? threads : MOST_THREADS);
    all->most = threads ? all->wanted : USEFUL_THREADS;
    cpu_set_t cores;
    all->free_cores = threads || sched_getaffinity(0, sizeof cores, &cores) != 0 ? all->most
                      : CPU_COUNT(&cores) > 1 ? (size_t)CPU_COUNT(&cores) - 1
                                              : 1;
    all->judged_at = clock_s();
    all->settings = settings;
    pthread_mutex_init(&all->lock, NULL);
    pthread_cond_init(&all->for_workers, NULL);
    pthread_cond_init(&all->for_spares, NULL);
    pthread_cond_init(&all->for_writer, NULL);
    return all;
}

static void empty_slot(struct slot *slot)
{
    free_batches(slot->first);
    parse_file_free(&slot->task.file);
    *slot = (struct slot){0};
}

void workers_stop(struct workers *all)
{
    pthread_mutex_lock(&all->lock);
    all->stopping = true;
    pthread_cond_broadcast(&all->for_spares);
    pthread_cond_broadcast(&all->for_workers);
    pthread_mutex_unlock(&all->lock);
    for (size_t i = 0; i < all->count; i++) {
        pthread_join(all->workers[i].thread, NULL);
        digest_free(all->workers[i].digest);
    }
    for (; all->retired < all->added; all->retired++)
        empty_slot(current_slot(all));
    free_batches(all->discarded);
    free(all);
}

size_t workers_room(const struct workers *all)
{
    return WORKERS_WINDOW - (all->added - all->retired);
}

static bool is_stopping(const void *all)
{
    return ((const struct workers *)all)->stopping;
}

void workers_add(struct workers *all, const struct task *task)
{
    struct task *added = &all->slots[all->added++ % WORKERS_WINDOW].task;
    *added = *task;
    added->options.stopped = is_stopping;
    added->options.context = all;
}

static void start_threads(struct workers *all)
{
    while (all->count < all->wanted && all->count < all->most && all->count < all->added) {
        struct worker *worker = &all->workers[all->count];
        *worker = (struct worker){.all = all};
        worker->digest = cli_need(digest_new(all->settings, deliver, worker));
        if (pthread_create(&worker->thread, NULL, work, worker) == 0) {
            all->count++;
            continue;
        }
        digest_free(worker->digest);
        all->most = all->count;
        if (!all->count)
            exit(cli_fail("cannot start a thread"));
    }
}

void workers_publish(struct workers *all)
{
    if (all->published == all->added)
        return;
    pthread_mutex_lock(&all->lock);
    all->published = all->added;
    pthread_cond_broadcast(&all->for_workers);
    pthread_mutex_unlock(&all->lock);
    start_threads(all);
}

/* A thread is added only while the writer goes hungry, as it does on compressed text or a slow file
 * system. Otherwise one for which there is no core only takes the writer's, so it rests again. */
static void note_wait(struct workers *all, double since)
{
    double now = clock_s();
    all->waited_s += now - since;
    if (now - all->judged_at < JUDGED_S)
        return;
    bool starved = all->waited_s > STARVED_SHARE * (now - all->judged_at);
    pthread_mutex_lock(&all->lock);
    if (starved && all->wanted < all->most) {
        all->wanted++;
        pthread_cond_broadcast(&all->for_spares);
    } else if (!starved && all->wanted > all->free_cores) {
        all->wanted--;
    }
    pthread_mutex_unlock(&all->lock);
    all->judged_at = now;
    all->waited_s = 0;
    start_threads(all);
}

struct task *workers_current(struct workers *all)
{
    return all->retired < all->published ? &current_slot(all)->task : NULL;
}

struct import_batch *workers_collect(struct workers *all, bool *done)
{
    struct slot *slot = current_slot(all);
    pthread_mutex_lock(&all->lock);
    double waiting_since = 0;
    if (!slot->first && !slot->done) {
        waiting_since = clock_s();
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + MOMENT_NS) / 1000000000L;
        until.tv_nsec = (until.tv_nsec + MOMENT_NS) % 1000000000L;
        pthread_cond_broadcast(
            &all->for_workers); /* its worker may be stalled on the other bound */
        pthread_cond_timedwait(&all->for_writer, &all->lock, &until);
    }
    struct import_batch *batches = slot->first;
    *done = slot->done;
    all->bytes -= slot->bytes;
    /* Waking the workers only when there is room for many inputs saves a switch for each. */
    if (all->stalled && (!slot->done || all->bytes < QUEUED_BYTES / 2))
        pthread_cond_broadcast(&all->for_workers);
    slot->first = slot->last = NULL;
    slot->bytes = 0;
    pthread_mutex_unlock(&all->lock);
    if (waiting_since)
        note_wait(all, waiting_since);
    return batches;
}

void workers_discard(struct workers *all, struct import_batch *batch)
{
    batch->next = atomic_exchange(&all->discarded, NULL); /* only this thread adds to the list */
    all->discarded = batch;
}

void workers_cancel(struct workers *all, int64_t input)
{
    pthread_mutex_lock(&all->lock);
    current_slot(all)->cancelled = input;
    pthread_mutex_unlock(&all->lock);
}

void workers_retire(struct workers *all)
{
    struct slot *slot = current_slot(all);
    pthread_mutex_lock(&all->lock);
    all->retired++;
    pthread_mutex_unlock(&all->lock);
    empty_slot(slot);
}
