/* The keyboard's decoder: bytes of scancode set 1 in, presses and their text out. */
#include "wm_private.h"

enum { EXTENDED = 0xE0, PAUSE_PREFIX = 0xE1, ACKNOWLEDGE = 0xFA, RELEASE = 0x80 };
enum { PAUSE_HALF_READ = 1 }; /* a value of `prefix`: Pause has two codes, and the second counts */

enum {
    LEFT_CTRL = 0x1D,
    LEFT_SHIFT = 0x2A,
    RIGHT_SHIFT = 0x36,
    LEFT_ALT = 0x38,
    CAPS_LOCK = 0x3A,
    NUM_LOCK = 0x45,
    SCROLL_LOCK = 0x46,
    SYSRQ = 0x54,
    RIGHT_CTRL = 0x9D,
    PRINT_SCREEN = 0xB7,
    ALTGR = 0xB8,
    PAUSE = 0xC6,
    LEFT_META = 0xDB,
    RIGHT_META = 0xDC
};

static bool is_held(const wk_keyboard *keyboard, uint8_t key)
{
    return keyboard->held[key / 32] >> key % 32 & 1;
}

static uint8_t modifiers_held(const wk_keyboard *keyboard)
{
    uint8_t modifiers = 0;
    if (is_held(keyboard, LEFT_SHIFT) || is_held(keyboard, RIGHT_SHIFT))
        modifiers |= WK_SHIFT;
    if (is_held(keyboard, LEFT_CTRL) || is_held(keyboard, RIGHT_CTRL))
        modifiers |= WK_CTRL;
    if (is_held(keyboard, LEFT_ALT))
        modifiers |= WK_ALT;
    if (is_held(keyboard, LEFT_META) || is_held(keyboard, RIGHT_META))
        modifiers |= WK_META;
    return modifiers;
}

/* ---- Text ---- */

static uint16_t symbol_of(const wk_keyboard *keyboard, const wk_key_symbols *key)
{
    if (key->locks & WK_NEEDS_NUM_LOCK && keyboard->num_lock_off)
        return 0;
    bool altgr = is_held(keyboard, ALTGR);
    bool shift = keyboard->modifiers & WK_SHIFT;
    if (keyboard->caps_lock && key->locks & (altgr ? WK_CAPS_SHIFTS_ALTGR : WK_CAPS_SHIFTS))
        shift = !shift;
    return key->symbols[2 * altgr + shift];
}

static bool is_accent(uint16_t symbol)
{
    return symbol >= 0x300 && symbol < 0x370;
}

static uint16_t accented(const wk_keymap *keymap, uint16_t accent, uint16_t letter)
{
    for (uint32_t i = 0; i < keymap->accented_count; i++) {
        if (keymap->accented[i].accent == accent && keymap->accented[i].letter == letter)
            return keymap->accented[i].result;
    }
    return 0;
}

/* Adds a symbol, unless it is 0, to some UTF-8. Returns the new end. */
static char *append(char *end, uint16_t symbol)
{
    if (symbol)
        end = wk_append_utf8(end, symbol);
    *end = 0;
    return end;
}

static void type(wk_keyboard *keyboard, const wk_keymap *keymap, const wk_key_symbols *key)
{
    uint16_t accent = keyboard->accent;
    keyboard->accent = 0;
    uint16_t symbol = keyboard->modifiers & ~WK_SHIFT ? 0 : symbol_of(keyboard, key);
    if (!symbol)
        return;
    if (!accent) {
        if (is_accent(symbol))
            keyboard->accent = symbol;
        else
            append(keyboard->text, symbol);
        return;
    }
    /* An accent that finds no letter to sit on is typed alone, as it is before a space. */
    uint16_t both = accented(keymap, accent, symbol);
    char *end = append(keyboard->text, both ? both : accented(keymap, accent, ' '));
    if (!both && symbol != ' ' && !is_accent(symbol))
        append(end, symbol);
}

static void press(wk_keyboard *keyboard, const wk_keymap *keymap, const wk_key_symbols *key)
{
    switch (key->key) {
    case CAPS_LOCK:
        keyboard->caps_lock ^= !keyboard->repeat;
        break;
    case NUM_LOCK:
        keyboard->num_lock_off ^= !keyboard->repeat;
        break;
    case SCROLL_LOCK:
    case LEFT_SHIFT:
    case RIGHT_SHIFT:
    case LEFT_CTRL:
    case RIGHT_CTRL:
    case LEFT_ALT:
    case ALTGR:
    case LEFT_META:
    case RIGHT_META:
        break; /* An accent goes on waiting, so that a capital can follow it. */
    default:
        type(keyboard, keymap, key);
    }
}

/* ---- Scancodes ---- */

bool wk_keyboard_push(wk_keyboard *keyboard, const wk_keymap *keymap, uint8_t byte)
{
    if (byte == ACKNOWLEDGE)
        return false;
    uint8_t prefix = keyboard->prefix;
    keyboard->prefix = 0;
    if (byte == EXTENDED || byte == PAUSE_PREFIX) {
        keyboard->prefix = byte;
        return false;
    }
    if (prefix == PAUSE_PREFIX) {
        keyboard->prefix = PAUSE_HALF_READ;
        return false;
    }

    /* The table has no row for the fake Shift that a keyboard sends around some extended keys. */
    uint8_t code = prefix == PAUSE_HALF_READ ? PAUSE : (byte & ~RELEASE) | (prefix ? 0x80 : 0);
    const wk_key_symbols *key = wk_find_key(keymap, code);
    bool down = !(byte & RELEASE);
    /* Print Screen is SysRq while Alt is held, so it may come up with another code than it had. */
    uint8_t held_as = code == SYSRQ ? PRINT_SCREEN : code;
    bool was_held = is_held(keyboard, held_as);
    if (!key || (!down && !was_held))
        return false;
    if (down != was_held)
        keyboard->held[held_as / 32] ^= 1u << held_as % 32;
    keyboard->key = code;
    keyboard->down = down;
    keyboard->repeat = down && was_held;
    keyboard->modifiers = modifiers_held(keyboard);
    keyboard->text[0] = 0;
    keyboard->symbol = key->symbols[0];
    if (down)
        press(keyboard, keymap, key);
    return true;
}
