/* What each key sends to the shell, as xterm has it. */
#include "term_private.h"

enum { PAD_FIRST = 0x47, PAD_LAST = 0x53, EXTENDED = 0x80 };
enum { ROWS_A_NOTCH = 3 };

/* These send ESC [ NUMBER LAST. Without modifiers, a number of 1 is left out. */
static const struct special {
    uint8_t key, number;
    char last;
} specials[] = {
    {0xC8, 1, 'A'},  {0xD0, 1, 'B'},  {0xCD, 1, 'C'},  {0xCB, 1, 'D'},  /* up, down, right, left */
    {0xC7, 1, 'H'},  {0xCF, 1, 'F'},  {0xD2, 2, '~'},  {0xD3, 3, '~'},  /* Home, End, Ins, Del */
    {0xC9, 5, '~'},  {0xD1, 6, '~'},                                    /* Page Up and Down */
    {0x3B, 1, 'P'},  {0x3C, 1, 'Q'},  {0x3D, 1, 'R'},  {0x3E, 1, 'S'},  /* F1 to F12 */
    {0x3F, 15, '~'}, {0x40, 17, '~'}, {0x41, 18, '~'}, {0x42, 19, '~'},
    {0x43, 20, '~'}, {0x44, 21, '~'}, {0x57, 23, '~'}, {0x58, 24, '~'},
};

static char *send_special(const wk_term *term, const struct special *it, uint8_t modifiers,
                          char *end)
{
    int held = !!(modifiers & WK_SHIFT) + 2 * !!(modifiers & WK_ALT) + 4 * !!(modifiers & WK_CTRL);
    bool is_short = it->number == 1 && !held;
    *end++ = WK_ESC;
    *end++ = is_short && (term->application_keys || it->last >= 'P') ? 'O' : '[';
    if (it->number >= 10)
        *end++ = (char)('0' + it->number / 10);
    if (!is_short)
        *end++ = (char)('0' + it->number % 10);
    if (held) {
        *end++ = ';';
        *end++ = (char)('1' + held);
    }
    *end++ = it->last;
    return end;
}

/* What Ctrl makes of a character, or -1. */
static int32_t control_of(uint32_t letter)
{
    if (letter >= '@' && letter < WK_DEL)
        return letter & 0x1F;
    if (letter >= '3' && letter <= '7')
        return (int32_t)letter - '3' + WK_ESC;
    if (letter == '/' || letter == '-')
        return 0x1F;
    if (letter == '8' || letter == '?')
        return WK_DEL;
    return letter == ' ' || letter == '2' ? 0 : -1;
}

/* The one character that a key sends, if it is not text, or -1. */
static int32_t character_of(uint8_t key, uint8_t modifiers, uint32_t letter)
{
    switch (key) {
    case WK_KEY_ENTER:
    case WK_KEY_PAD_ENTER:
        return '\r';
    case WK_KEY_TAB:
        return '\t';
    case WK_KEY_ESCAPE:
        return WK_ESC;
    case WK_KEY_BACKSPACE:
        return modifiers & WK_CTRL ? '\b' : WK_DEL;
    }
    if (modifiers & WK_CTRL)
        return control_of(letter);
    return modifiers & WK_ALT && letter ? (int32_t)letter : -1;
}

static char *send_key(const wk_term *term, uint8_t key, uint8_t modifiers, uint32_t letter,
                      char *end)
{
    for (size_t i = 0; i < sizeof specials / sizeof *specials; i++) {
        if (specials[i].key == key)
            return send_special(term, &specials[i], modifiers, end);
    }
    if (key == WK_KEY_TAB && modifiers == WK_SHIFT) {
        *end++ = WK_ESC;
        *end++ = '[';
        *end++ = 'Z';
        return end;
    }
    int32_t character = character_of(key, modifiers, letter);
    if (character < 0)
        return end;
    if (modifiers & WK_ALT)
        *end++ = WK_ESC;
    return wk_append_utf8(end, (uint32_t)character);
}

/* What a key would type without Ctrl and Alt. */
static uint32_t letter_of(const wk_keymap *keymap, uint8_t key, uint8_t modifiers)
{
    const wk_key_symbols *found = wk_find_key(keymap, key);
    return found ? found->symbols[modifiers & WK_SHIFT] : 0;
}

size_t wk_term_key(wk_term *term, const wk_keymap *keymap, uint8_t key, uint8_t modifiers,
                   const char *text, char *bytes)
{
    char *end = bytes;
    if (!*text && key >= PAD_FIRST && key <= PAD_LAST)
        key |= EXTENDED; /* Without Num Lock, the pad's keys are the arrows and their neighbours. */
    if (modifiers == WK_SHIFT && (key == WK_KEY_PAGE_UP || key == WK_KEY_PAGE_DOWN))
        wk_term_scroll(term, wk_max(term->rows - 1, 1) * (key == WK_KEY_PAGE_UP ? 1 : -1));
    else if (!*text && !(modifiers & WK_META))
        end = send_key(term, key, modifiers, letter_of(keymap, key, modifiers), end);
    while (*text && end < bytes + WK_TERM_KEY_BYTES)
        *end++ = *text++;
    if (end > bytes)
        wk_term_scroll(term, -term->scrolled_back);
    return (size_t)(end - bytes);
}

size_t wk_term_wheel(wk_term *term, int32_t notches, char *bytes)
{
    char *end = bytes;
    wk_term_scroll(term, wk_clamp((int64_t)notches * -ROWS_A_NOTCH, -INT32_MAX, INT32_MAX));
    for (int i = 0; i < ROWS_A_NOTCH && notches && term->on_alternate; i++)
        end = send_key(term, notches > 0 ? WK_KEY_DOWN : WK_KEY_UP, 0, 0, end);
    return (size_t)(end - bytes);
}
