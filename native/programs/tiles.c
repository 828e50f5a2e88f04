/* A program that draws its own pixels: four tiles, of which the one under the pointer lights up. */
#include "os.h"

static wk_remote window = {.double_buffered = true, .has_stencil = true};

static void draw(int32_t lit)
{
    static const uint32_t colors[] = {0xE5484D, 0x30A46C, 0x3572E8, 0xF5B83D};
    int32_t width = window.picture.width, height = window.picture.height;
    for (int32_t i = 0; i < 4; i++) { /* A tile reaches the far edges, and later ones cover it. */
        wk_rect tile = {i % 2 * (width / 2), i / 2 * (height / 2), width, height};
        wk_fill(&window.picture, tile, i + 1 == lit ? colors[i] : colors[i] >> 1 & 0x7F7F7F);
        wk_fill(&window.stencil, tile, (uint32_t)i + 1);
    }
    wk_swap(&window, (wk_rect){0, 0, width, height});
}

void program(wk_connection *connection)
{
    if (!wk_open_remote(connection, &window, (wk_rect){700, 120, 240, 160}, "Tiles"))
        return;
    int32_t lit = 0;
    draw(lit);
    wk_message event;
    while (wk_next_event(connection, &event, true) && event.type != WK_MSG_CLOSE) {
        int32_t before = lit;
        if (event.type == WK_MSG_MOUSE)
            lit = event.mouse.action == WK_ACTION_OUT ? 0 : event.mouse.stencil;
        if (lit != before || event.type == WK_MSG_RESIZE)
            draw(lit);
    }
}
