/* The names that keys have in messages, which are those of the Python API. */
#include "protocol.h"
#include "wm_libc.h"

static const struct {
    uint8_t key;
    char name[12];
} keys[] = {
    {0x01, "escape"}, {0x02, "1"}, {0x03, "2"}, {0x04, "3"}, {0x05, "4"}, {0x06, "5"}, {0x07, "6"},
    {0x08, "7"}, {0x09, "8"}, {0x0A, "9"}, {0x0B, "0"}, {0x0C, "-"}, {0x0D, "="},
    {0x0E, "backspace"}, {0x0F, "tab"}, {0x10, "q"}, {0x11, "w"}, {0x12, "e"}, {0x13, "r"},
    {0x14, "t"}, {0x15, "y"}, {0x16, "u"}, {0x17, "i"}, {0x18, "o"}, {0x19, "p"}, {0x1A, "["},
    {0x1B, "]"}, {0x1C, "enter"}, {0x1D, "ctrl"}, {0x1E, "a"}, {0x1F, "s"}, {0x20, "d"},
    {0x21, "f"}, {0x22, "g"}, {0x23, "h"}, {0x24, "j"}, {0x25, "k"}, {0x26, "l"}, {0x27, ";"},
    {0x28, "'"}, {0x29, "`"}, {0x2A, "shift"}, {0x2B, "\\"}, {0x2C, "z"}, {0x2D, "x"}, {0x2E, "c"},
    {0x2F, "v"}, {0x30, "b"}, {0x31, "n"}, {0x32, "m"}, {0x33, ","}, {0x34, "."}, {0x35, "/"},
    {0x36, "rshift"}, {0x37, "kp_multiply"}, {0x38, "alt"}, {0x39, "space"}, {0x3A, "capslock"},
    {0x3B, "f1"}, {0x3C, "f2"}, {0x3D, "f3"}, {0x3E, "f4"}, {0x3F, "f5"}, {0x40, "f6"},
    {0x41, "f7"}, {0x42, "f8"}, {0x43, "f9"}, {0x44, "f10"}, {0x45, "numlock"},
    {0x46, "scrolllock"}, {0x47, "kp_7"}, {0x48, "kp_8"}, {0x49, "kp_9"}, {0x4A, "kp_subtract"},
    {0x4B, "kp_4"}, {0x4C, "kp_5"}, {0x4D, "kp_6"}, {0x4E, "kp_add"}, {0x4F, "kp_1"},
    {0x50, "kp_2"}, {0x51, "kp_3"}, {0x52, "kp_0"}, {0x53, "kp_decimal"}, {0x56, "iso"},
    {0x57, "f11"}, {0x58, "f12"}, {0x9C, "kp_enter"}, {0x9D, "rctrl"}, {0xB5, "kp_divide"},
    {0xB7, "printscreen"}, {0xB8, "ralt"}, {0xC6, "pause"}, {0xC7, "home"}, {0xC8, "up"},
    {0xC9, "pageup"}, {0xCB, "left"}, {0xCD, "right"}, {0xCF, "end"}, {0xD0, "down"},
    {0xD1, "pagedown"}, {0xD2, "insert"}, {0xD3, "delete"}, {0xDB, "meta"}, {0xDC, "rmeta"},
    {0xDD, "menu"}, {0x54, "printscreen"},
};

const char *wk_key_name(uint8_t key)
{
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (keys[i].key == key)
            return keys[i].name;
    }
    return "";
}

uint8_t wk_key_named(const char *name)
{
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (wk_same_text(name, keys[i].name))
            return keys[i].key;
    }
    return 0;
}
