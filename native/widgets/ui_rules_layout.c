/* Sharing a row's or a column's room out, and breaking a text into lines. */
#include "ui_rules.h"
#include "wk_pen.h"
#include "wm_private.h"

static bool needs_more(const wk_share *a, const wk_share *b)
{
    return (int64_t)a->length * b->weight > (int64_t)b->length * a->weight;
}

/* By the length that each wants for its weight, the greatest first. Equal ones end up in the order
 * of the children, and take no search. */
static wk_share *sorted(wk_share *last)
{
    wk_share *first = NULL;
    while (last) {
        wk_share *share = last, **link = &first;
        last = share->next;
        while (*link && needs_more(*link, share))
            link = &(*link)->next;
        share->next = *link;
        *link = share;
    }
    return first;
}

/* Those that want more than their share go first, and the others divide the rest. */
void wk_share_room(wk_share *last, int32_t room)
{
    uint64_t weights = 0;
    for (const wk_share *share = last; share; share = share->next)
        weights += share->weight;
    for (wk_share *share = sorted(last); share && room > 0 && weights; share = share->next) {
        /* Weights that stand for fractions have been rounded, so a hair is added. */
        uint64_t portion = (uint64_t)room * share->weight + (weights >> 16);
        share->length = wk_max(share->length, (int32_t)wk_divide(portion, weights));
        room -= share->length;
        weights -= share->weight;
    }
}

size_t wk_wrap_line(const wk_font *font, const char *text, size_t length, int32_t width,
                    size_t *next)
{
    /* In a wide room, all the later lines would fit too, and be measured again for each line. */
    for (size_t at = 0; at < length && at < (size_t)wk_max(width, 0); at++) {
        if (text[at] == '\n')
            length = at + 1;
    }
    size_t fits = wk_text_fit(font, text, length, width), last_space = 0;
    for (size_t at = 0; at <= fits && at < length; at++) {
        if (text[at] == '\n') {
            *next = at + 1;
            return at;
        }
        if (text[at] == ' ' && at > 0 && text[at - 1] != ' ')
            last_space = at;
    }
    if (fits == length)
        return *next = length;

    /* A word that is wider than the line is cut, but never to nothing. */
    size_t end = last_space ? last_space : fits;
    if (end == 0)
        wk_read_utf8((const uint8_t *)text, length, &end);
    for (*next = end; *next < length && text[*next] == ' ';)
        ++*next;
    return end;
}
