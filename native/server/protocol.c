/* A message is its size and its type, as 16 bits each, then its numbers, as 32 bits each, and then
 * its texts, each ended by a zero byte. One table says how many of each a type has. */
#include "protocol.h"
#include "wm_libc.h"

enum { HEADER = 4 };

static const struct layout {
    char name[10];
    uint8_t numbers, texts;
} layouts[WK_MSG_TYPES] = {
    [WK_MSG_HELLO] = {"Hello", 1, 0},          [WK_MSG_CREATE] = {"Create", 6, 1},
    [WK_MSG_ATTACH] = {"Attach", 3, 0},        [WK_MSG_PRESENT] = {"Present", 6, 0},
    [WK_MSG_MOVE] = {"Move", 3, 0},            [WK_MSG_DESTROY] = {"Destroy", 1, 0},
    [WK_MSG_REPLY] = {"Reply", 0, 1},          [WK_MSG_GOODBYE] = {"Goodbye", 0, 1},
    [WK_MSG_MOUSE] = {"Mouse", 9, 0},          [WK_MSG_KEY] = {"Key", 4, 2},
    [WK_MSG_FOCUS] = {"Focus", 2, 0},          [WK_MSG_RESIZE] = {"Resize", 3, 0},
    [WK_MSG_CLOSE] = {"Close", 1, 0},          [WK_MSG_SET_TITLE] = {"SetTitle", 1, 1},
    [WK_MSG_SET_CURSOR] = {"SetCursor", 2, 0}, [WK_MSG_SET_ALPHA] = {"SetAlpha", 2, 0},
    [WK_MSG_POPUP] = {"Popup", 6, 0},          [WK_MSG_MEASURE] = {"Measure", 0, 0},
    [WK_MSG_MEASURES] = {"Measures", 6, 0},    [WK_MSG_MEMORY] = {"Memory", 3, 0},
    [WK_MSG_WRITE] = {"Write", 2, 0},          [WK_MSG_SWAP] = {"Swap", 5, 0},
};

/* The numbers that stand for one of a few things. */
static const struct range {
    uint8_t type, position, least, most;
    char complaint[28];
} ranges[] = {
    {WK_MSG_MOUSE, 1, 0, WK_ACTION_WHEEL, "@ with a bad action"},
    {WK_MSG_MOUSE, 5, 0, 31, "@ with a bad buttons"},
    {WK_MSG_MOUSE, 6, 0, 31, "@ with a bad button"},
    {WK_MSG_KEY, 3, 0, 15, "@ with a bad modifiers"},
    {WK_MSG_SET_CURSOR, 1, 0, 7, "@ with a bad shape"},
    {WK_MSG_MEMORY, 1, 1, 2, "@ with a bad buffers"},
};

static bool is_type(int32_t type)
{
    return type > 0 && type < WK_MSG_TYPES;
}

static int32_t size_limit(int32_t type)
{
    return type == WK_MSG_WRITE ? WK_MAX_WRITE : WK_MAX_MESSAGE;
}

const char *wk_message_name(wk_message_type type)
{
    return layouts[is_type(type) ? type : 0].name;
}

int wk_numbers_in(wk_message_type type)
{
    return layouts[is_type(type) ? type : 0].numbers;
}

int wk_texts_in(wk_message_type type)
{
    return layouts[is_type(type) ? type : 0].texts;
}

/* ---- Reasons ---- */

/* Returns where the digits start. They end at `end`. */
static const char *spell(char *end, int32_t number, bool with_commas)
{
    uint32_t rest = number < 0 ? -(uint32_t)number : (uint32_t)number;
    *end = 0;
    for (int digits = 0; rest || !digits; digits++, rest /= 10) {
        if (with_commas && digits && digits % 3 == 0)
            *--end = ',';
        *--end = (char)('0' + rest % 10);
    }
    if (number < 0)
        *--end = '-';
    return end;
}

void wk_explain(char reason[WK_REASON_BYTES], const char *pattern, int32_t first, int32_t second,
                int32_t third)
{
    size_t size = 0;
    for (; *pattern; pattern++) {
        char room[16];
        const char *piece = room;
        room[0] = *pattern;
        room[1] = 0;
        if (*pattern == '#' || *pattern == '$' || *pattern == '@') {
            piece = *pattern == '@' ? wk_message_name((wk_message_type)first)
                                    : spell(room + 15, first, *pattern == '$');
            first = second;
            second = third;
        }
        while (*piece && size < WK_REASON_BYTES - 1)
            reason[size++] = *piece++;
    }
    reason[size] = 0;
}

/* ---- Reading ---- */

static int32_t broken(char *reason, const char *pattern, int32_t first, int32_t second)
{
    wk_explain(reason, pattern, first, second, 0);
    return -1;
}

void wk_begin_message(wk_message *message, wk_message_type type, int32_t first)
{
    message->type = type;
    wk_zero(message->numbers, sizeof message->numbers);
    message->numbers[0] = first;
    message->texts[0] = message->texts[1] = "";
    message->data = NULL;
    message->data_size = 0;
}

/* False unless the bytes are exactly so many texts. */
static bool find_texts(wk_message *message, const uint8_t *at, const uint8_t *end, int count)
{
    for (int i = 0; i < count; i++) {
        message->texts[i] = (const char *)at;
        while (at < end && *at)
            at++;
        if (at == end)
            return false;
        at++;
    }
    return at == end;
}

int32_t wk_read_message(wk_message *message, const void *bytes, size_t have,
                        char reason[WK_REASON_BYTES])
{
    const uint8_t *start = bytes;
    if (have < HEADER)
        return 0;
    int32_t size = WK_AT(uint16_t, start), type = WK_AT(uint16_t, start + 2);
    if (size > size_limit(type))
        return broken(reason, "a message of $ bytes: the limit is #", size, size_limit(type));
    if (!is_type(type))
        return broken(reason, "a message of unknown type #", type, 0);
    const struct layout *layout = &layouts[type];
    int32_t tail = HEADER + 4 * layout->numbers;
    if (size < tail || (size > tail && !layout->texts && type != WK_MSG_WRITE))
        return broken(reason, "@ cannot be # bytes long", type, size);
    if (have < (size_t)size)
        return 0;

    wk_begin_message(message, (wk_message_type)type, 0);
    for (int i = 0; i < layout->numbers; i++)
        message->numbers[i] = WK_AT(int32_t, start + HEADER + 4 * i);
    for (const struct range *it = ranges; it < ranges + sizeof ranges / sizeof *it; it++) {
        int32_t number = message->numbers[it->position];
        if (it->type == type && (number < it->least || number > it->most))
            return broken(reason, it->complaint, type, 0);
    }
    if (type == WK_MSG_WRITE) {
        message->data = start + tail;
        message->data_size = (size_t)(size - tail);
    } else if (!find_texts(message, start + tail, start + size, layout->texts)) {
        return broken(reason, "@ must end each text, and itself, with one NUL", type, 0);
    }
    return size;
}

/* ---- Writing ---- */

static bool append(uint8_t *to, size_t *size, size_t room, const void *bytes, size_t count)
{
    if (*size > room || count > room - *size)
        return false;
    wk_move_bytes(to + *size, bytes, count);
    *size += count;
    return true;
}

size_t wk_write_message(const wk_message *message, void *bytes, size_t room)
{
    if (!is_type(message->type))
        return 0;
    const struct layout *layout = &layouts[message->type];
    if (room > (size_t)size_limit(message->type))
        room = (size_t)size_limit(message->type);
    size_t size = HEADER;
    bool fits = append(bytes, &size, room, message->numbers, 4u * layout->numbers);
    for (int i = 0; i < layout->texts && fits; i++)
        fits = append(bytes, &size, room, message->texts[i], wk_length(message->texts[i]) + 1);
    if (!fits || !append(bytes, &size, room, message->data, message->data_size))
        return 0;
    WK_AT(uint32_t, bytes) = (uint32_t)message->type << 16 | (uint32_t)size;
    return size;
}

/* ---- Memory ---- */

size_t wk_buffer_offset(int32_t width, int32_t height, int32_t buffer)
{
    return (wk_memory_bytes(width, height, 1) + 63) / 64 * 64 * (size_t)buffer;
}

size_t wk_memory_bytes(int32_t width, int32_t height, int32_t buffers)
{
    size_t one = (size_t)6 * (size_t)width * (size_t)height;
    return buffers == 1 ? one : (one + 63) / 64 * 64 * 2;
}

void wk_view_buffer(wk_surface *picture, wk_surface *stencil, void *memory, int32_t width,
                    int32_t height, int32_t buffer)
{
    uint8_t *start = (uint8_t *)memory + wk_buffer_offset(width, height, buffer);
    wk_set_surface(picture, start, width, height, 4 * width, WK_ARGB);
    wk_set_surface(stencil, start + 4 * width * height, width, height, 2 * width, WK_INDEX);
}
