/* Cuts a program's output into characters and escape sequences, as ECMA-48 defines them.
 *
 * Nothing here grows with the input: numbers stop at a limit, those past the last place are left
 * out, and strings are skipped. */
#include "term_private.h"

enum { BELL = 0x07, CANCEL = 0x18, SUBSTITUTE = 0x1A };
enum { REPLACEMENT = 0xFFFD, LARGEST_NUMBER = 9999 };
enum { MALFORMED = 0xFF }; /* an intermediate that no command has */

/* ---- UTF-8 ---- */

static bool is_character(uint32_t code)
{
    return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
}

bool wk_next_character(wk_parser *parser, const uint8_t *bytes, size_t size, size_t *at,
                       uint32_t *code)
{
    *code = REPLACEMENT;
    while (*at < size) {
        uint8_t byte = bytes[*at];
        if (parser->missing && (byte & 0xC0) != 0x80) {
            parser->missing = 0; /* The character was cut short, and this byte begins the next. */
            return true;
        }
        ++*at;
        if (parser->missing) {
            parser->partial = parser->partial << 6 | (byte & 0x3F);
            if (--parser->missing)
                continue;
            if (parser->partial >= parser->least && is_character(parser->partial))
                *code = parser->partial;
            return true;
        }
        if (byte < 0x80)
            *code = byte;
        if (byte < 0xC2 || byte > 0xF4)
            return true;
        parser->missing = byte < 0xE0 ? 1 : byte < 0xF0 ? 2 : 3;
        parser->least = 2u << 5 * parser->missing; /* Anything less fits fewer bytes. */
        parser->partial = byte & 0x3Fu >> parser->missing;
    }
    return false;
}

/* ---- Sequences ---- */

static void take_intermediate(wk_parser *parser, uint32_t code)
{
    parser->intermediate = parser->intermediate ? MALFORMED : (uint8_t)code;
}

static wk_token in_escape(wk_parser *parser, uint32_t code)
{
    if (code < '0') {
        take_intermediate(parser, code);
        return WK_NO_TOKEN;
    }
    bool opens_string = code == ']' || code == 'P' || code == 'X' || code == '^' || code == '_';
    if (parser->intermediate || !(code == '[' || opens_string)) {
        parser->state = WK_IN_TEXT;
        return WK_TOKEN_ESCAPE;
    }
    parser->state = opens_string ? WK_IN_STRING : WK_IN_CSI;
    parser->prefix = 0;
    parser->count = 1;
    parser->numbers[0] = 0;
    parser->after_colon = 0;
    return WK_NO_TOKEN;
}

static wk_token in_csi(wk_parser *parser, uint32_t code)
{
    if (code >= '@') {
        parser->state = WK_IN_TEXT;
        return WK_TOKEN_CSI;
    }
    uint16_t *number = &parser->numbers[parser->count - 1];
    if (code < '0' || parser->intermediate) {
        take_intermediate(parser, code);
    } else if (code <= '9') {
        *number = (uint16_t)wk_min(*number * 10 + (int32_t)code - '0', LARGEST_NUMBER);
    } else if (code <= ';' && parser->count < WK_MAX_NUMBERS) {
        parser->after_colon |= (uint32_t)(code == ':') << parser->count;
        parser->numbers[parser->count++] = 0;
    } else if (code > ';' && parser->count == 1 && !*number && !parser->prefix) {
        parser->prefix = (uint8_t)code;
    } else {
        parser->intermediate = MALFORMED;
    }
    return WK_NO_TOKEN;
}

wk_token wk_parse(wk_parser *parser, uint32_t code)
{
    if (code == WK_ESC) { /* This also ends a string, whose last mark is ESC \. */
        parser->state = WK_IN_ESCAPE;
        parser->intermediate = 0;
        return WK_NO_TOKEN;
    }
    if (code == CANCEL || code == SUBSTITUTE)
        parser->state = WK_IN_TEXT;
    if (parser->state == WK_IN_STRING) {
        /* A line feed ends it too, so that a stray ESC ] cannot hide all the output after it. */
        if (code == BELL || code == '\n')
            parser->state = WK_IN_TEXT;
        return code == '\n' ? WK_TOKEN_CONTROL : WK_NO_TOKEN;
    }
    if (code < ' ')
        return WK_TOKEN_CONTROL; /* It acts at once, even in the middle of a sequence. */
    if (code > WK_DEL)
        parser->state = WK_IN_TEXT;
    if (parser->state == WK_IN_TEXT)
        return WK_TOKEN_CHARACTER;
    if (code == WK_DEL)
        return WK_NO_TOKEN;
    return parser->state == WK_IN_ESCAPE ? in_escape(parser, code) : in_csi(parser, code);
}
