/* What a libc would give to the window manager, the widgets, the terminal and the server.
 *
 * An OS need not have memset or memcpy, and compilers may call those to zero or to assign a whole
 * struct. So structs are zeroed with wk_zero, and assigned field by field with the helpers here. */
#ifndef WM_LIBC_H
#define WM_LIBC_H

#include "wk_private.h"

/* ---- Memory ---- */

/* `count` is from 1 to INT32_MAX. The kernel fills the bytes as one row of a mask. */
WK_INLINE void wk_fill_bytes(void *memory, uint8_t value, size_t count)
{
    wk_fill_rows((wk_rows){memory, 0}, WK_MASK, (int32_t)count, 1, value);
}

WK_HOT void wk_zero(void *memory, size_t count)
{
    wk_fill_bytes(memory, 0, count);
}

/* The two ranges may overlap. It is quicker if they do not, or if `target` is the lower. */
WK_HOT void wk_move_bytes(void *target, const void *source, size_t count)
{
    uint8_t *to = target;
    const uint8_t *from = source;
    bool starts_within_source = (uintptr_t)to - (uintptr_t)from < count;
    if (starts_within_source) {
        while (count--)
            to[count] = from[count];
        return;
    }
    size_t at = 0;
    for (; count - at >= sizeof(uintptr_t); at += sizeof(uintptr_t))
        WK_AT(uintptr_t, to + at) = WK_AT(uintptr_t, from + at);
    for (; at < count; at++)
        to[at] = from[at];
}

/* ---- Text ---- */

WK_INLINE size_t wk_length(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

WK_INLINE bool wk_same_text(const char *a, const char *b)
{
    size_t at = 0;
    while (a[at] && a[at] == b[at])
        at++;
    return a[at] == b[at];
}

/* Writes a character as UTF-8, and returns the new end. The first byte's top bits say how many more
 * follow, and each of those holds six bits. */
WK_HOT char *wk_append_utf8(char *end, uint32_t code)
{
    static const uint8_t top_bits[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *end++ = (char)(top_bits[more] | code >> (6 * more));
    while (more--)
        *end++ = (char)(0x80 | (code >> (6 * more) & 0x3F));
    return end;
}

/* ---- Assigning structs ---- */

WK_INLINE void wk_set_rect(wk_rect *to, wk_rect from)
{
    to->x = from.x;
    to->y = from.y;
    to->width = from.width;
    to->height = from.height;
}

WK_INLINE void wk_set_surface(wk_surface *to, void *pixels, int32_t width, int32_t height,
                              int32_t pitch, wk_format format)
{
    to->pixels = pixels;
    to->width = width;
    to->height = height;
    to->pitch = pitch;
    to->format = format;
}

/* The pen gets no stencil. */
WK_INLINE void wk_set_pen(wk_pen *to, const wk_surface *picture, wk_rect clip)
{
    to->picture = picture;
    wk_set_rect(&to->clip, clip);
    to->stencil = NULL;
    to->index = 0;
}

#endif
