/* A window with pixels of its own: a title, a soft shadow, and a round button picked by stencil. */
#include "fake_os.h"
#include "font.h"
#include "wk.h"

enum { WIDTH = 240, HEIGHT = 160, TITLE_HEIGHT = 20, BLUR = 12, DROP = 4, RADIUS = 40 };
enum { FULL_WIDTH = WIDTH + 2 * BLUR, FULL_HEIGHT = HEIGHT + 2 * BLUR, DISC = 2 * RADIUS };
enum { LAYERS = 2, BUTTON = 1 }; /* BUTTON is our name for it in the stencil */

/* In layer space. The layer is larger than the window, to hold the shadow. */
static const wk_rect body = {BLUR, BLUR - DROP, WIDTH, HEIGHT};
static const wk_rect button = {FULL_WIDTH / 2 - RADIUS, FULL_HEIGHT / 2 - RADIUS + 6, DISC, DISC};

static uint8_t memory[WK_SCREEN_BYTES(3840, 2160, LAYERS)];
static uint32_t colors[FULL_HEIGHT][FULL_WIDTH];
static uint16_t elements[FULL_HEIGHT][FULL_WIDTH];
static const wk_surface picture = {colors, FULL_WIDTH, FULL_HEIGHT, sizeof *colors, WK_ARGB};
static const wk_surface stencil = {elements, FULL_WIDTH, FULL_HEIGHT, sizeof *elements, WK_INDEX};
/* What this pen covers becomes the button for input. */
static const wk_pen button_pen = {&picture, {0, 0, FULL_WIDTH, FULL_HEIGHT}, &stencil, BUTTON};

static void draw_window(void)
{
    for (int i = 0; i < BLUR; i++) /* Faint black, laid ever thicker toward the middle. */
        wk_blend_color(&picture, (wk_rect){i, i, FULL_WIDTH - 2 * i, FULL_HEIGHT - 2 * i},
                       (uint32_t)(i + 1) << 24);
    wk_fill(&picture, body, 0xFFF0F0F0);
    wk_fill(&picture, (wk_rect){body.x, body.y, WIDTH, TITLE_HEIGHT}, 0xFF203050);
    font_draw(&picture, body.x + 8, body.y + 6, "Press the round button", 0xFFFFFFFF);
}

static void draw_button(bool lit)
{
    wk_fill(&picture, button, 0xFFF0F0F0);
    wk_circle(&button_pen, button.x + RADIUS, button.y + RADIUS, RADIUS,
              lit ? 0xFF1E9E50 : 0xFFC1083F);
    int32_t left = button.x + RADIUS - (lit ? 2 : 3) * FONT_ADVANCE / 2;
    font_draw(&picture, left, button.y + RADIUS - FONT_HEIGHT / 2, lit ? "On" : "Off", 0xFFFFFFFF);
}

int main(void)
{
    fake_os_mode mode;
    wk_surface framebuffer = {.pixels = fake_os_getVideoMode(&mode)};
    framebuffer.width = mode.width;
    framebuffer.height = mode.height;
    framebuffer.pitch = (int32_t)mode.pitch;
    framebuffer.format = wk_format_of(mode.depth, mode.red.shift, mode.green.bits);
    wk_screen *screen = wk_screen_init(memory, sizeof memory, &framebuffer, LAYERS, 0xFF3399FF);
    if (!screen) return 1;

    bool lit = false;
    draw_window();
    draw_button(lit);
    uint16_t x = mode.width / 2, y = mode.height / 2;
    /* Only the body is opaque and takes input: the shadow is blended, and never hit. */
    wk_look look = {.area = {x - FULL_WIDTH / 2, y - FULL_HEIGHT / 2, FULL_WIDTH, FULL_HEIGHT},
                    .picture = &picture, .opaque = body, .input = body, .stencil = &stencil};
    uint16_t window = wk_add(screen, &look);
    uint16_t cursor = wk_add(screen, &(wk_look){.area = {x, y, 6, 6}, .color = 0xFF000000});

    for (uint8_t buttons, held = 0;; held = buttons) {
        wk_compose(screen);
        fake_os_waitForMouseUpdate(&x, &y, &buttons);
        wk_move(screen, cursor, x, y);
        if ((buttons & ~held & WK_LEFT) && WK_HIT_ELEMENT(wk_hit(screen, x, y)) == BUTTON) {
            lit = !lit;
            draw_button(lit);
            wk_touch(screen, window, button);
        }
    }
}
