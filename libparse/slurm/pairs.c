/* scontrol show job, on many lines or one, and jobcomp/filetxt. Both are Key=value pairs that start
 * with JobId=. Nothing is quoted, so free text ends only at a key that is known. */
#include "libparse/slurm/text.h"

/* 22.05 cuts a longer jobcomp line here, newline and all, so the next record follows at once. */
#define JOBCOMP_LINE_BYTES 1023

static struct span word_at(struct span text)
{
    const char *blank = memchr(text.at, ' ', span_size(text));
    return (struct span){text.at, blank ? blank : text.end};
}

static const struct field *key_of(struct span word, struct span *value)
{
    struct span name;
    *value = word;
    return scan_until(value, '=', &name) ? find_key(name) : NULL;
}

static const char *end_of_text(struct span rest)
{
    for (struct span value; scan_char(&rest, ' '); rest.at = word_at(rest).end)
        if (key_of(word_at(rest), &value))
            return rest.at - 1;
    return rest.end;
}

static void take_pairs(struct pairs *pairs, struct span line, bool cut, struct text *text)
{
    struct draft *draft = &pairs->draft;
    for (scan_blanks(&line); span_size(line); scan_blanks(&line)) {
        struct span word = word_at(line), value;
        const struct field *field = key_of(word, &value);
        line.at = word.end;
        if (!field)
            continue;
        if (field->kind == KIND_TEXT)
            line.at = value.end = end_of_text(line);
        /* What a user wrote in a comment comes after the real thing. */
        if (field->slot < PARSE_FIELDS && draft_has(draft, field->slot))
            continue;
        bool last = cut && value.end == line.end && field->kind != KIND_STATE;
        enum doubt doubt = field_read(field, span_trim(value), last, draft, &text->clock);
        if (doubt)
            doubts_add(&text->doubts, last ? DOUBT_LAST_VALUE : doubt, text->lines.number,
                       field->name, value);
    }
}

static void finish(struct pairs *pairs, struct text *text)
{
    struct draft *draft = &pairs->draft;
    bool whole = pairs->open && draft_has(draft, PARSE_STATE);
    pairs->open = false;
    if (!whole)
        return;
    if (draft->authority == PARSE_FROM_JOBCOMP && draft_text_is(draft, PARSE_STATE, "PENDING")) {
        draft_forget(draft, PARSE_STATE);
        draft_set_text(draft, PARSE_STATE, span_of("REQUEUED"), false);
    }
    text->found = true;
    draft_send(draft);
}

static bool start(struct pairs *pairs, struct span line, bool cut, struct text *text)
{
    uint64_t id;
    scan_blanks(&line);
    if (!scan_word(&line, "JobId=") || !scan_unsigned(&line, &id) || !scan_char(&line, ' ') ||
        !id || id > UINT32_MAX)
        return false;
    finish(pairs, text);
    pairs->open = true;
    /* Only jobcomp puts the user before the name. */
    struct span rest = line;
    bool jobcomp = scan_word(&rest, "UserId=") && span_find(rest, " Name=");
    draft_start(&pairs->draft, jobcomp ? PARSE_FROM_JOBCOMP : PARSE_FROM_SCONTROL, text->reading);
    draft_set_exact(&pairs->draft, PARSE_JOB_ID, (double)id);
    take_pairs(pairs, line, cut, text);
    return true;
}

static bool runs_into_next_record(struct span line)
{
    if (span_size(line) <= JOBCOMP_LINE_BYTES)
        return false;
    struct span next = {line.at + JOBCOMP_LINE_BYTES, line.end};
    return scan_word(&next, "JobId=");
}

bool pairs_take(struct pairs *pairs, struct span line, struct text *text)
{
    while (runs_into_next_record(line) &&
           start(pairs, (struct span){line.at, line.at + JOBCOMP_LINE_BYTES}, true, text))
        line.at += JOBCOMP_LINE_BYTES;
    if (start(pairs, line, text->lines.cut, text))
        return true;
    struct span bare = span_trim(line), word = word_at(bare);
    if (!pairs->open)
        return false;
    /* A paste may lose the indentation, and some versions print an indented line with no key. */
    bool keyed = memchr(word.at, '=', span_size(word));
    if (pairs->draft.authority == PARSE_FROM_JOBCOMP || !span_size(bare) ||
        (bare.at == line.at && !keyed))
        finish(pairs, text);
    if (!pairs->open || !keyed)
        return false;
    take_pairs(pairs, line, text->lines.cut, text);
    return true;
}

void pairs_close(struct pairs *pairs, struct text *text)
{
    finish(pairs, text);
    draft_free(&pairs->draft);
}
