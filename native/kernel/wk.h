/* wk: a freestanding compositor kernel.
 *
 * It needs no allocator, libc, floating point or SIMD registers, and keeps no state of its own:
 * the caller hands in all memory. Any coordinate is safe, however far off a surface it lies.
 * Colours are 0xAARRGGBB with premultiplied alpha. The machine must be little-endian.
 */
#ifndef WK_H
#define WK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of this header, which rises when calls are added, and that of the compiled code.
 * The first header had no number, so `#if WK_VERSION >= 2` is false for it. */
#define WK_VERSION 2
uint32_t wk_version(void);

#define WK_MAX_SIZE 16384 /* pixels along either side of a surface */
#define WK_MAX_DAMAGE 64  /* rectangles between two frames; more are merged */
#define WK_TILE 64        /* side of the squares in which the index buffer goes stale */
#define WK_INSIDE 128     /* mask coverage from which a pixel takes input */

typedef struct wk_rect {
    int32_t x, y, width, height;
} wk_rect;

/* ---- Colours. A bare 0x7B6239 has an alpha of 0, so it would be added to what lies under it
 * instead of covering it. Write WK_SOLID(0x7B6239). ---- */

#define WK_SOLID(rgb) (0xFF000000u | (uint32_t)(rgb))
#define WK_RGB(red, green, blue)                                                                   \
    WK_SOLID(((uint32_t)(red) & 255) << 16 | ((uint32_t)(green) & 255) << 8 | ((blue) & 255))
/* 0xRRGGBB at an opacity from 0 to 255, premultiplied: each channel is scaled by the opacity. */
uint32_t wk_color(uint32_t rgb, uint8_t opacity);

/* ---- Surfaces (pixels.c, draw.c). Points are in the space of the surface drawn on. ---- */

/* A framebuffer's format is named by the order of its channels from the lowest bit up. Linux's DRM
 * and SDL start from the highest bit, so the usual names, on the right, read the other way. */
typedef enum wk_format {
    WK_NO_FORMAT,
    WK_ARGB,  /* ARGB8888, premultiplied: the format of every picture */
    WK_BGR32, /* XRGB8888, or 0x00RRGGBB: nearly every PC. UEFI's PixelBlueGreenRedReserved */
    WK_RGB32, /* XBGR8888. UEFI's PixelRedGreenBlueReserved */
    WK_BGR24, /* DRM's RGB888: the bytes blue, green, red, as in VESA's 24-bit modes */
    WK_RGB24, /* DRM's BGR888: the bytes red, green, blue */
    WK_BGR16, /* RGB565: the usual 16-bit mode */
    WK_RGB16, /* BGR565 */
    WK_BGR15, /* XRGB1555, or RGB555 */
    WK_RGB15, /* XBGR1555, or BGR555 */
    WK_MASK,  /* coverage in a uint8_t */
    WK_INDEX, /* a layer or element in a uint16_t */
    WK_DEPTH  /* nearness in a uint32_t */
} wk_format;

typedef struct wk_surface {
    void *pixels;
    int32_t width, height;
    int32_t pitch; /* bytes from one row to the next */
    wk_format format;
} wk_surface;

/* The format of a framebuffer as a bootloader describes it, or WK_NO_FORMAT. */
wk_format wk_format_of(uint32_t bits_per_pixel, uint32_t red_shift, uint32_t green_bits);

/* Stores a colour, coverage, index or depth in a surface of any format. */
void wk_fill(const wk_surface *to, wk_rect area, uint32_t value);

/* The part of `area` within `clip`, less any that no surface can hold. This clips the calls that
 * take only an area: wk_fill(to, wk_clip(area, clip), color). */
wk_rect wk_clip(wk_rect area, wk_rect clip);

/* The calls below put the corner of their source at (x, y) and write only within `clip`. A source
 * must not share memory with `to`. Given a surface of the wrong format, they do nothing. */

/* Copies a WK_ARGB picture to a picture or framebuffer, converting it. */
void wk_copy(const wk_surface *to, wk_rect clip, const wk_surface *picture, int32_t x, int32_t y);

/* Writes `index` into a WK_INDEX surface where a WK_MASK reaches WK_INSIDE. */
void wk_stamp(const wk_surface *to, wk_rect clip, const wk_surface *mask, int32_t x, int32_t y,
              uint16_t index);

/* These read `to`, so it must be a WK_ARGB picture. To blend onto a framebuffer, use a layer. */
void wk_blend(const wk_surface *to, wk_rect clip, const wk_surface *picture, int32_t x, int32_t y);
void wk_blend_color(const wk_surface *to, wk_rect area, uint32_t color);
/* Blends `color` through a WK_MASK: a glyph, a smooth outline or a shadow. */
void wk_blend_mask(const wk_surface *to, wk_rect clip, const wk_surface *mask, int32_t x, int32_t y,
                   uint32_t color);
/* Cuts a picture to the shape of a WK_MASK. */
void wk_trim(const wk_surface *to, wk_rect clip, const wk_surface *mask, int32_t x, int32_t y);

/* ---- Scrolling (scroll.c), which no other file needs. ---- */

/* Moves the pixels within `area` right by dx and down by dy. Those that leave it are lost, and the
 * strip that is uncovered keeps its old pixels. Any format will do, but the surface is read, which
 * is slow in video memory. */
void wk_scroll(const wk_surface *surface, wk_rect area, int32_t dx, int32_t dy);

/* ---- Stretching by nine slices (stretch.c), which no other file needs. ---- */

/* Copies `source` so that it fills `area`. The rectangle `middle` of the source is stretched both
 * ways, the slices beside it one way, and the corners not at all. In too small an area the corners
 * are cut. Both surfaces are WK_ARGB, WK_INDEX or WK_MASK; an empty middle draws nothing. */
void wk_stretch(const wk_surface *to, wk_rect clip, wk_rect area, const wk_surface *source,
                wk_rect middle);
/* The same for WK_ARGB, but blended. */
void wk_blend_stretched(const wk_surface *to, wk_rect clip, wk_rect area, const wk_surface *picture,
                        wk_rect middle);

/* ---- Pens (pen.c), which only text and shapes need. ---- */

/* Where text and shapes are drawn. `picture` is one of these:
 *   WK_ARGB        The colour is blended, and edges are smooth.
 *   WK_MASK        The same for the colour's alpha alone: an outline for wk_trim, or for input.
 *   a framebuffer  It is never read, so the colour must be opaque, and edges are not smoothed.
 * A shape writes `index` into the WK_INDEX `stencil`, if any, where it covers half a pixel. */
typedef struct wk_pen {
    const wk_surface *picture;
    wk_rect clip;
    const wk_surface *stencil;
    uint16_t index;
} wk_pen;

/* ---- Rounded shapes (rounded.c). ---- */

/* The radius is cut to half the shorter side, and 0 gives a plain rectangle. */
void wk_rounded_box(const wk_pen *pen, wk_rect area, int32_t radius, uint32_t color);
/* The border of the same box, `thickness` pixels wide and just inside it. */
void wk_ring(const wk_pen *pen, wk_rect area, int32_t radius, int32_t thickness, uint32_t color);
/* Around the top left corner of the pixel (x, y). The radius is cut to 2^29. */
void wk_circle(const wk_pen *pen, int32_t x, int32_t y, int32_t radius, uint32_t color);

/* ---- Lines (lines.c) and polygons (polygons.c). Both need tiles.c. ---- */

#define WK_FINE 256 /* fine units to a pixel: the first pixel's centre is at (128, 128) */

typedef struct wk_point {
    int32_t x, y; /* in fine units */
} wk_point;

/* Memory to work in: 70 KiB, so keep it off the stack. It must start zeroed, as a static variable
 * does. Any number of calls may then use it, one at a time. */
typedef struct wk_workspace {
    uint32_t words[17920];
} wk_workspace;

/* A line through some points, `width` fine units wide, with round joins and ends. Where it crosses
 * itself, it is still blended only once. */
void wk_line(const wk_pen *pen, const wk_point *points, uint32_t count, int32_t width,
             uint32_t color, wk_workspace *workspace);
/* Fills a polygon. If its outline crosses itself, a part that is enclosed twice is a hole. */
void wk_polygon(const wk_pen *pen, const wk_point *points, uint32_t count, uint32_t color,
                wk_workspace *workspace);

/* ---- Text (text.c and psf.c, which go together). ---- */

/* A glyph is the picture of a character. */
typedef struct wk_glyph {
    uint32_t code;          /* the character, in Unicode */
    uint32_t offset;        /* of its first row in the font's `coverage` */
    int32_t advance;        /* to the next character, in 64ths of a pixel */
    int16_t left, top;      /* of its ink, from its place at the top of the line */
    uint16_t width, height; /* of its ink */
} wk_glyph;

/* A glyph has a byte of coverage for each pixel, and zeros pad each row to this length. */
#define WK_GLYPH_PITCH(width) (((width) + 3) / 4 * 4)

/* What wk_load_psf has found in a file. */
typedef struct wk_psf {
    const uint8_t *bitmaps, *table;
    size_t table_bytes;
    uint32_t version, count, glyph_bytes;
    wk_glyph cell;       /* the measures that all of its glyphs have */
    uint16_t ascii[128]; /* their glyphs, so that the table need not be searched for them */
} wk_psf;

/* Either a baked font, which is constant tables of smooth glyphs, or a PSF. */
typedef struct wk_font {
    int32_t height;         /* of a line */
    int32_t ascent;         /* from the top of the line to the baseline */
    int32_t cap_height;     /* of the letter H */
    const wk_glyph *glyphs; /* in the order of their codes */
    uint32_t glyph_count;
    const uint8_t *coverage;
    wk_psf psf; /* all zero in a baked font */
} wk_font;

/* Makes a font of a PSF file, version 1 or 2 and not gzipped, which must stay in memory. False if
 * it is not one, is cut short, or has over 65,535 glyphs or 1,024 pixels a side. */
bool wk_load_psf(wk_font *font, const void *file, size_t size);
bool wk_has_glyph(const wk_font *font, uint32_t code);

/* Text is `length` bytes of UTF-8, or a C string if you pass this. A character that is malformed,
 * or that the font lacks, is shown as U+FFFD or, failing that, as a question mark. */
#define WK_UNTIL_NUL SIZE_MAX

/* Draws one line with its top left corner at (x, y). It leaves the stencil alone, as the gaps in
 * letters should take input too. */
void wk_text(const wk_pen *pen, const wk_font *font, int32_t x, int32_t y, const char *text,
             size_t length, uint32_t color);
/* In pixels. `stops` is NULL, or gets the x of a caret before each character and after the last. */
int32_t wk_text_width(const wk_font *font, const char *text, size_t length, int32_t *stops);
/* How many bytes of the text fit in `width` pixels, in whole characters. */
size_t wk_text_fit(const wk_font *font, const char *text, size_t length, int32_t width);

/* ---- The screen (layers.c, damage.c, compose.c, paint.c, index.c), in screen space. ---- */

typedef struct wk_screen wk_screen;

/* What a layer shows and where it takes input. Its surfaces share the layer's corner, and they and
 * their descriptions must outlive their use. Zero is a sound default for every field but `area`. */
typedef struct wk_look {
    wk_rect area;
    uint32_t color;            /* shown where there is no picture */
    const wk_surface *picture; /* WK_ARGB */
    wk_rect opaque;            /* layer space: unless faded, alpha counts as 255 here (fast) */
    wk_rect input;             /* layer space: hits land only here... */
    const wk_surface *mask;    /* ...and only where this WK_MASK, if any, reaches WK_INSIDE */
    const wk_surface *stencil; /* WK_INDEX: the element at each pixel, 0 for the layer itself */
    uint8_t transparency;      /* fades the whole layer: 255 is invisible */
    uint8_t level;             /* a layer stays above all those of a lower level */
} wk_look;

/* The memory that a screen needs, as a constant expression and as a function. */
#define WK_SCREEN_BYTES(width, height, layers)                                                     \
    (24576 + (size_t)192 * (layers) + (size_t)2 * ((width) + 32) * (height) +                      \
     (size_t)((width) / WK_TILE + 1) * ((height) / WK_TILE + 1))
size_t wk_screen_bytes(int32_t width, int32_t height, uint16_t max_layers);

/* Lays a screen out in `memory`, which need be neither zeroed nor aligned. Returns NULL if it is
 * too small or the framebuffer makes no sense. The first frame paints everything. */
wk_screen *wk_screen_init(void *memory, size_t bytes, const wk_surface *framebuffer,
                          uint16_t max_layers, uint32_t background);
void wk_set_background(wk_screen *screen, uint32_t color);

/* Puts a layer on top of its level. Returns its number, from 1 to max_layers; or 0 if all are in
 * use or a surface has the wrong format. The other calls ignore a number that is not in use. */
uint16_t wk_add(wk_screen *screen, const wk_look *look);
void wk_remove(wk_screen *screen, uint16_t layer);
/* Gives a layer a new look, at the level it has. False if the look is refused. */
bool wk_change(wk_screen *screen, uint16_t layer, const wk_look *look);
void wk_move(wk_screen *screen, uint16_t layer, int32_t x, int32_t y);
/* To the top or the bottom of its level. */
void wk_raise(wk_screen *screen, uint16_t layer);
void wk_lower(wk_screen *screen, uint16_t layer);
/* A hidden layer is neither seen nor hit. It keeps its number and its place in the stack, and may
 * be moved and changed. */
void wk_hide(wk_screen *screen, uint16_t layer);
void wk_show(wk_screen *screen, uint16_t layer);
/* A layer's area as it is now, no larger than its surfaces; all zero if it is not in use. */
wk_rect wk_where(const wk_screen *screen, uint16_t layer);
/* Reports that `area`, in layer space, of a layer's picture was drawn on. A stencil may be drawn
 * on at any time without a report; a changed input mask needs wk_change. */
void wk_touch(wk_screen *screen, uint16_t layer, wk_rect area);

/* Has the next frame paint `area` again. */
void wk_damage(wk_screen *screen, wk_rect area);
/* Lists what the next frame will paint, in up to WK_MAX_DAMAGE rectangles that may overlap. */
int32_t wk_list_damage(const wk_screen *screen, wk_rect *areas);
/* Paints a frame and returns the number of pixels written. The framebuffer is never read, and a
 * pixel receives nothing but its final value. */
uint32_t wk_compose(wk_screen *screen);

/* What takes input at a point: the layer (0 for none) and the element in its stencil. */
uint32_t wk_hit(wk_screen *screen, int32_t x, int32_t y);
#define WK_HIT_LAYER(hit) ((uint16_t)((hit) >> 16))
#define WK_HIT_ELEMENT(hit) ((uint16_t)(hit))
/* The whole index buffer, brought up to date. For debugging: a hit test needs one tile only. */
const wk_surface *wk_index(wk_screen *screen);

/* ---- Triangles (triangles.c), which no other file needs. ---- */

#define WK_SUBPIXELS 16       /* steps to a pixel: the first pixel's centre is at (8, 8) */
#define WK_MAX_REACH 16777216 /* an x or y further than this from 0 is drawn as if it lay there */
#define WK_NEAREST 1073741824

typedef struct wk_vertex {
    int32_t x, y;     /* in subpixels */
    int32_t nearness; /* 0 to WK_NEAREST, and linear on the screen: 1 / distance, scaled */
} wk_vertex;

typedef struct wk_mesh {
    const wk_vertex *vertices;
    const uint32_t *corners; /* three vertex numbers a triangle, anticlockwise as seen */
    const uint32_t *colors;  /* one a triangle or, if smooth, one a vertex; drawn opaque */
    uint32_t vertex_count, triangle_count;
    uint16_t index;
    bool smooth;
    bool two_sided; /* also draw the triangles that face away */
} wk_mesh;

/* Writes colour, nearness and index to a WK_ARGB, a WK_DEPTH and a WK_INDEX surface, wherever the
 * mesh is at least as near as `depth`, which starts as 0. A pixel whose centre is on an edge
 * belongs to the triangle below or right of it. Triangles that name no vertex are left out. */
void wk_draw_mesh(const wk_surface *picture, const wk_surface *depth, const wk_surface *stencil,
                  wk_rect clip, const wk_mesh *mesh);

/* ---- The PS/2 mouse decoder (ps2.c), which needs no other file. ---- */

enum { WK_LEFT = 1, WK_RIGHT = 2, WK_MIDDLE = 4, WK_BUTTON_4 = 8, WK_BUTTON_5 = 16 };

enum {
    WK_PS2_OVERFLOW = 1, /* the motion did not fit and was dropped */
    WK_PS2_RECONNECT = 2 /* no packet, but a mouse just plugged in: silent, ID 0, no button held */
};

enum { WK_PS2_SILENCE_MS = 500 }; /* after which half a packet is dropped */

typedef struct wk_ps2 {
    /* The latest packet. */
    int32_t dx, dy;        /* right, and down the screen */
    int32_t wheel, hwheel; /* notches toward the user, and to the right */
    uint8_t buttons;
    uint8_t flags;
    uint8_t bytes[4];

    uint8_t id;       /* 0, 3 or 4 */
    uint32_t skipped; /* bytes so far that were part of no packet */

    /* The decoder's own. */
    uint8_t have;        /* bytes of the next packet so far */
    uint8_t recovering;  /* packets that are still to be checked, since a byte went astray */
    uint8_t unconfirmed; /* presses that the next packet must repeat */
    uint8_t trial;       /* packets that must still fit, before a new mouse's ID is believed */
    uint8_t old_id;      /* the ID before the latest hot plug */
    bool skipping;       /* whether bytes were skipped since the latest packet */
    uint32_t last_ms;
} wk_ps2;

void wk_ps2_init(wk_ps2 *mouse, uint8_t id);
/* Takes one byte, and returns true if it ends a packet. Pass 0 for `now_ms` if you have no clock:
 * it only serves to drop half a packet after half a second of silence. */
bool wk_ps2_push(wk_ps2 *mouse, uint8_t byte, uint32_t now_ms);
/* Pushes bytes[from..end) until one ends a packet. Returns the offset after it, else 0. */
size_t wk_ps2_scan(wk_ps2 *mouse, const uint8_t *bytes, size_t from, size_t end, uint32_t now_ms);

#ifdef __cplusplus
}
#endif

#endif
