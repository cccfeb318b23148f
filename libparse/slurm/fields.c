/* From a field's text to its slots. */
#include "libparse/slurm/fields.h"

static bool is_usage(int first_slot)
{
    return first_slot >= SLOT_MAX;
}

static int tres_slot(int first_slot, bool out, struct span key)
{
    if (out)
        return span_is(key, "fs/disk") ? first_slot + USAGE_WRITTEN : NO_SLOT;
    if (is_usage(first_slot))
        return span_is(key, "cpu")            ? first_slot + USAGE_CPU
               : span_is(key, "mem")          ? first_slot + USAGE_MEM
               : span_is(key, "vmem")         ? first_slot + USAGE_VMEM
               : span_is(key, "pages")        ? first_slot + USAGE_PAGES
               : span_is(key, "fs/disk")      ? first_slot + USAGE_READ
               : span_is(key, "gres/gpuutil") ? first_slot + USAGE_GPU_PERCENT
               : span_is(key, "gres/gpumem")  ? first_slot + USAGE_GPU_MEM
                                              : NO_SLOT;
    return span_is(key, "cpu")            ? first_slot + RESOURCE_CPUS
           : span_is(key, "mem")          ? first_slot + RESOURCE_MEM
           : span_is(key, "node")         ? first_slot + RESOURCE_NODES
           : span_is(key, "energy")       ? first_slot + RESOURCE_ENERGY
           : span_is(key, "gres/gpu")     ? first_slot + RESOURCE_GPUS
           : scan_word(&key, "gres/gpu:") ? first_slot + RESOURCE_TYPED_GPUS
                                          : NO_SLOT;
}

static double tres_unit(int first_slot, int slot)
{
    return !is_usage(first_slot) && slot == first_slot + RESOURCE_MEM ? MIB : 1;
}

static void set_tres_slot(struct draft *draft, int first_slot, int slot, struct amount amount)
{
    if (!is_usage(first_slot) && slot == first_slot + RESOURCE_TYPED_GPUS &&
        draft_has(draft, slot)) {
        amount.value += draft->slot[slot].value;
        draft_forget(draft, slot);
    }
    draft_set(draft, slot, amount);
}

void tres_set(struct draft *draft, int first_slot, bool out, struct span key, double number)
{
    int slot = tres_slot(first_slot, out, key);
    if (slot != NO_SLOT)
        set_tres_slot(draft, first_slot, slot,
                      (struct amount){number * tres_unit(first_slot, slot), 0});
}

enum doubt tres_read(struct draft *draft, int first_slot, bool out, struct span list, bool cut)
{
    enum doubt doubt = cut ? DOUBT_CUT_VALUE : NO_DOUBT;
    while (span_size(list)) {
        struct span item = list, key;
        if (!scan_until(&list, ',', &item)) {
            if (cut)
                break;
            list.at = list.end;
        }
        if (!scan_until(&item, '=', &key))
            return DOUBT_VALUE;
        int slot = tres_slot(first_slot, out, key);
        struct amount amount;
        if (slot == NO_SLOT)
            continue;
        if (is_usage(first_slot) && slot == first_slot + USAGE_CPU
                ? scan_duration(&item, &amount) && !span_size(item)
                : read_size(item, KIB, tres_unit(first_slot, slot), &amount))
            set_tres_slot(draft, first_slot, slot, amount);
        else if (!means_none(item))
            doubt = DOUBT_VALUE;
    }
    return doubt;
}

static bool read_exit(struct span text, struct draft *draft)
{
    uint64_t code, signal, seconds;
    if (!scan_unsigned(&text, &code) || !scan_char(&text, ':') || !scan_unsigned(&text, &signal))
        return false;
    /* A spreadsheet takes 9:0 for a time, and saves 09:00:00. */
    if ((scan_char(&text, ':') && (!scan_unsigned(&text, &seconds) || seconds)) || span_size(text))
        return false;
    draft_set_exact(draft, PARSE_EXIT_CODE, (double)code);
    draft_set_exact(draft, PARSE_EXIT_SIGNAL, (double)signal);
    return true;
}

static bool read_count(struct span text, struct amount *count)
{
    /* A waiting job's count of nodes or CPUs can be a range. */
    struct span rest = text;
    uint64_t least;
    if (scan_unsigned(&rest, &least) && (!span_size(rest) || scan_char(&rest, '-'))) {
        *count = (struct amount){(double)least, span_size(rest) > 0};
        return true;
    }
    return read_size(text, KIB, 1, count);
}

static bool read_quantity(const struct field *field, struct span text, struct draft *draft)
{
    struct amount amount;
    int slot = field->slot;
    bool ok;
    switch (field->kind) {
    case KIND_EXIT:
        return read_exit(text, draft);
    case KIND_DURATION:
    case KIND_CPU_TIME:
    case KIND_LIMIT:
        ok = scan_duration(&text, &amount) && !span_size(text);
        if (!ok && field->kind == KIND_LIMIT && read_number(text, WHOLE_NUMBER, &amount)) {
            amount.value = amount.value < SLURM_NO_VALUE ? amount.value * 60 : 0;
            ok = true;
        }
        if (field->kind != KIND_CPU_TIME) /* Slurm keeps these in whole seconds */
            amount.error = 0;
        break;
    case KIND_COUNT:
        ok = read_count(text, &amount);
        if (ok && amount.value == SLURM_NO_VALUE)
            return true;
        break;
    case KIND_MEM_REQUEST:
        if (span_ends_with(text, 'n') || span_ends_with(text, 'c'))
            slot = *--text.end == 'n' ? SLOT_MEM_PER_NODE : SLOT_MEM_PER_CPU;
        ok = read_size(text, KIB, MIB, &amount);
        break;
    default:
        /* sstat's spelling of one byte. */
        if (field->kind == KIND_DISK && draft->authority == PARSE_FROM_SSTAT &&
            span_is(text, "1.00M"))
            text = span_of("1");
        ok = read_size(text, field->kind == KIND_ENERGY ? 1000 : KIB, 1, &amount);
    }
    if (ok)
        draft_set(draft, slot, amount);
    return ok;
}

static bool read_state(struct span text, struct draft *draft)
{
    const char *state = find_state(text);
    if (state)
        draft_set_text(draft, PARSE_STATE, span_of(state), false);
    return state != NULL;
}

static void read_user(struct span text, struct draft *draft)
{
    struct span name = text;
    uint64_t uid;
    if (scan_until(&text, '(', &name) && scan_unsigned(&text, &uid) && span_is(text, ")"))
        draft_set_exact(draft, PARSE_UID, (double)uid);
    draft_set_text(draft, PARSE_USER, name, false);
}

static void read_array_tasks(struct span text, struct draft *draft)
{
    struct span rest = text;
    uint64_t task;
    if (!scan_unsigned(&rest, &task) || span_size(rest)) {
        const char *dots = span_find(text, "...");
        draft_set_text(draft, PARSE_ARRAY_PENDING, (struct span){text.at, dots ? dots : text.end},
                       dots != NULL);
    } else if ((double)task < SLURM_NO_VALUE) {
        draft_set_exact(draft, PARSE_ARRAY_TASK, (double)task);
    }
}

static bool read_time(const struct field *field, struct span text, struct draft *draft,
                      struct clock *clock)
{
    struct date date;
    if (!read_date(clock, text, &date))
        return span_is(text, "0");
    draft_set(draft, field->slot, date.time);
    draft->local_times |= date.local;
    return true;
}

/* A user or account may well be called "none"; only Slurm's own spellings mean no name. */
static bool names_nothing(const struct field *field, struct span text)
{
    return span_is(text, "(null)") || (field->slot == PARSE_CLUSTER && span_is(text, "unknown"));
}

enum doubt field_read(const struct field *field, struct span text, bool cut, struct draft *draft,
                      struct clock *clock)
{
    if (field->slot == NO_SLOT || (!span_size(text) && field->kind != KIND_NODES))
        return NO_DOUBT;
    enum doubt doubt = DOUBT_VALUE;
    switch (field->kind) {
    case KIND_NODES:
        if (means_none(text) || (cut && scan_word(&text, "None "))) {
            draft->no_nodes = true;
            return NO_DOUBT;
        }
        /* fall through */
    case KIND_WORD:
    case KIND_TEXT:
        if (!names_nothing(field, text))
            draft_set_text(draft, (enum parse_field)field->slot, text, cut);
        return NO_DOUBT;
    case KIND_USER:
        read_user(text, draft);
        return NO_DOUBT;
    case KIND_TASKS:
        read_array_tasks(text, draft);
        return NO_DOUBT;
    case KIND_STATE:
        /* The + that marks a cut follows the text. */
        if (read_state((struct span){text.at, text.end + cut}, draft))
            return NO_DOUBT;
        break;
    case KIND_TRES:
    case KIND_TRES_OUT:
        doubt = tres_read(draft, field->slot, field->kind == KIND_TRES_OUT, text, cut);
        if (!doubt)
            return NO_DOUBT;
        break;
    case KIND_DATE:
        if (!cut && read_time(field, text, draft, clock))
            return NO_DOUBT;
        doubt = DOUBT_DATE;
        break;
    default:
        if (!cut && read_quantity(field, text, draft))
            return NO_DOUBT;
    }
    if (cut)
        return field->kind == KIND_LIMIT && !is_digit(*text.at) ? NO_DOUBT : DOUBT_CUT_VALUE;
    return means_none(text) ? NO_DOUBT : doubt;
}
