/* What the kernel's files share: boxes, vectors, row jobs and the screen's layout. */
#ifndef WK_PRIVATE_H
#define WK_PRIVATE_H

#include "wk.h"

/* Without optimisation, every inlined copy would keep stack slots of its own, many KiB in all. */
#ifdef __OPTIMIZE__
#define WK_INLINE static inline __attribute__((always_inline, unused))
#else
#define WK_INLINE static inline __attribute__((unused))
#endif

/* A build for speed copies such a function into each caller, where constant arguments simplify it.
 * It also writes out the rounds of a WK_UNROLL loop. A build for size does neither. */
#if defined(__OPTIMIZE_SIZE__)
#define WK_HOT static __attribute__((noinline, unused))
#define WK_UNROLL
#elif defined(__OPTIMIZE__)
#define WK_HOT WK_INLINE
#define WK_UNROLL _Pragma("GCC unroll 8")
#else
#define WK_HOT WK_INLINE /* Or gcc would keep those that a file never calls. */
#define WK_UNROLL
#endif

/* Clang would unroll and vectorise some short loops, for no gain and at the cost of much stack. */
#ifdef __clang__
#define WK_PLAIN_LOOP _Pragma("clang loop vectorize(disable) unroll(disable)")
#else
#define WK_PLAIN_LOOP
#endif

/* ---- Boxes: rectangles by their edges, always cut to a surface, so that no sum overflows. ---- */

typedef struct wk_box {
    int32_t left, top, right, bottom;
} wk_box;

WK_INLINE int32_t wk_min(int32_t a, int32_t b)
{
    return a < b ? a : b;
}
WK_INLINE int32_t wk_max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}
WK_INLINE int32_t wk_clamp(int64_t value, int32_t low, int32_t high)
{
    return value < low ? low : value > high ? high : (int32_t)value;
}

WK_INLINE bool wk_empty(wk_box box)
{
    return box.left >= box.right || box.top >= box.bottom;
}
WK_INLINE int32_t wk_area(wk_box box)
{
    return (box.right - box.left) * (box.bottom - box.top);
}

/* An empty box may seem to overlap another, unless it is the all-zero one that wk_place returns. */
WK_INLINE bool wk_overlaps(wk_box a, wk_box b)
{
    return (a.left < b.right) & (b.left < a.right) & (a.top < b.bottom) & (b.top < a.bottom);
}

WK_INLINE bool wk_contains(wk_box outer, wk_box inner)
{
    return outer.left <= inner.left && inner.right <= outer.right && outer.top <= inner.top &&
           inner.bottom <= outer.bottom;
}

WK_INLINE wk_box wk_intersect(wk_box a, wk_box b)
{
    return (wk_box){wk_max(a.left, b.left), wk_max(a.top, b.top), wk_min(a.right, b.right),
                    wk_min(a.bottom, b.bottom)};
}

WK_INLINE wk_box wk_unite(wk_box a, wk_box b)
{
    return (wk_box){wk_min(a.left, b.left), wk_min(a.top, b.top), wk_max(a.right, b.right),
                    wk_max(a.bottom, b.bottom)};
}

WK_INLINE wk_box wk_bounds(const wk_surface *surface)
{
    return (wk_box){0, 0, wk_clamp(surface->width, 0, WK_MAX_SIZE),
                    wk_clamp(surface->height, 0, WK_MAX_SIZE)};
}

/* The part of `within` that `area` covers once moved by (x, y); all zero if there is none. */
WK_INLINE wk_box wk_place_inline(wk_rect area, int32_t x, int32_t y, wk_box within)
{
    int64_t left = (int64_t)area.x + x;
    int64_t top = (int64_t)area.y + y;
    wk_box box = {wk_clamp(left, within.left, within.right),
                  wk_clamp(top, within.top, within.bottom),
                  wk_clamp(left + area.width, within.left, within.right),
                  wk_clamp(top + area.height, within.top, within.bottom)};
    if (wk_empty(box))
        box.left = box.top = box.right = box.bottom = 0;
    return box;
}

/* The part of a surface that `area` covers. */
WK_INLINE wk_box wk_part_inline(const wk_surface *surface, const wk_rect *area)
{
    return wk_place_inline(*area, 0, 0, wk_bounds(surface));
}

/* Nearly every call needs these two, so a build for size has one copy of each, in numbers.c. */
wk_box wk_place_shared(wk_rect area, int32_t x, int32_t y, wk_box within);
wk_box wk_part_shared(const wk_surface *surface, const wk_rect *area);
#ifdef __OPTIMIZE_SIZE__
#define wk_place wk_place_shared
#define wk_part wk_part_shared
#else
#define wk_place wk_place_inline
#define wk_part wk_part_inline
#endif

WK_INLINE wk_rect wk_rect_of(wk_box box)
{
    return (wk_rect){box.left, box.top, box.right - box.left, box.bottom - box.top};
}

WK_HOT int64_t wk_abs(int64_t value)
{
    return value < 0 ? -value : value;
}

uint64_t wk_divide(uint64_t number, uint64_t by);
/* The square root, rounded down. The nearer `at_most` is to it, the sooner it is found. */
uint32_t wk_root(uint64_t number, uint32_t at_most);

/* ---- Vectors of pixels. Without SIMD registers a vector is one pixel, on the same code. ---- */

#if defined(WK_NO_SIMD) || !(defined(__SSE2__) || defined(__ARM_NEON))
#define WK_LANES 1
typedef uint32_t wk_vector;
#else
#ifdef __AVX2__
#define WK_LANES 8
#else
#define WK_LANES 4
#endif
typedef uint32_t wk_vector __attribute__((vector_size(4 * WK_LANES)));
#endif

/* The most bytes that one load or store can move. */
#if WK_LANES > 1
typedef wk_vector wk_block;
#else
typedef uintptr_t wk_block;
#endif

/* The value of a type at any address, whatever else that memory is used as. */
#define WK_AT(type, address)                                                                       \
    (((struct __attribute__((packed, may_alias)) { type value; } *)(uintptr_t)(address))->value)

WK_INLINE wk_vector wk_splat(uint32_t value)
{
    return (wk_vector){0} + value;
}

/* ---- Pixel formats. ---- */

typedef struct wk_layout {
    uint8_t bytes;
    uint8_t green_bits; /* 0 where a pixel is stored just as it is given */
    uint8_t red_shift;  /* 0 if red is the lowest channel, and blue the highest */
} wk_layout;

/* The one table of formats. Where the format is a constant, the compiler looks it up. */
static const wk_layout wk_layouts[] __attribute__((unused)) = {
    [WK_NO_FORMAT] = {4, 0, 0}, [WK_ARGB] = {4, 0, 16},  [WK_BGR32] = {4, 8, 16},
    [WK_RGB32] = {4, 8, 0},     [WK_BGR24] = {3, 8, 16}, [WK_RGB24] = {3, 8, 0},
    [WK_BGR16] = {2, 6, 11},    [WK_RGB16] = {2, 6, 0},  [WK_BGR15] = {2, 5, 10},
    [WK_RGB15] = {2, 5, 0},     [WK_MASK] = {1, 0, 0},   [WK_INDEX] = {2, 0, 0},
    [WK_DEPTH] = {4, 0, 0},
};

WK_INLINE bool wk_is_format(wk_format format)
{
    return format >= WK_ARGB && format <= WK_DEPTH;
}

WK_INLINE bool wk_holds_color(wk_format format)
{
    return format >= WK_ARGB && format <= WK_RGB15;
}

WK_INLINE int32_t wk_pixel_bytes(wk_format format)
{
    return wk_layouts[format].bytes;
}

WK_INLINE bool wk_red_is_lowest(wk_format format)
{
    return wk_layouts[format].red_shift == 0;
}

/* A colour as a format stores it. */
WK_INLINE uint32_t wk_encode(uint32_t color, wk_format format)
{
    int green_bits = wk_layouts[format].green_bits;
    if (green_bits == 0)
        return color;
    if (green_bits == 8 && wk_red_is_lowest(format))
        return (color >> 16 & 0xFF) | (color & 0xFF00) | (color << 16 & 0xFF0000);
    if (green_bits == 8)
        return color & 0xFFFFFF;

    /* Red and blue are cut to five bits together, and the cast drops the copies left above. */
    uint32_t red_and_blue = color >> 3 & 0x1F001F;
    uint32_t green = color >> (11 - green_bits) & ((1u << green_bits) - 1) << 5;
    if (wk_red_is_lowest(format))
        return (uint16_t)(red_and_blue << (5 + green_bits) | green | red_and_blue >> 16);
    return (uint16_t)(red_and_blue >> (11 - green_bits) | green | red_and_blue);
}

WK_INLINE void wk_store_24(uint8_t *to, uint32_t pixel)
{
    WK_AT(uint16_t, to) = (uint16_t)pixel;
    to[2] = (uint8_t)(pixel >> 16);
}

/* ---- Row jobs (pixels.c, rows.c): already clipped, and never empty. ---- */

typedef struct wk_rows {
    uint8_t *first;
    ptrdiff_t pitch; /* 0 repeats one row */
} wk_rows;

/* The rows from (x, y) on, of a surface whose pixels are known to have so many bytes. */
WK_INLINE wk_rows wk_sized_rows_at(const wk_surface *surface, int32_t x, int32_t y, int32_t bytes)
{
    ptrdiff_t offset = (ptrdiff_t)y * surface->pitch + x * bytes;
    return (wk_rows){(uint8_t *)surface->pixels + offset, surface->pitch};
}

WK_INLINE wk_rows wk_rows_at(const wk_surface *surface, int32_t x, int32_t y)
{
    return wk_sized_rows_at(surface, x, y, wk_pixel_bytes(surface->format));
}

typedef struct wk_job {
    wk_rows to, from, under;
    int32_t width, height;
    uint32_t value;
} wk_job;

/* A loop works on a copy of its job, which stays in registers since no store can alias it. */
WK_INLINE void wk_take_job(wk_job *copy, const wk_job *job)
{
    copy->to = job->to;
    copy->from = job->from;
    copy->under = job->under;
    copy->width = job->width;
    copy->height = job->height;
    copy->value = job->value;
}

WK_INLINE bool wk_next_row(wk_job *job)
{
    if (--job->height == 0)
        return false;
    job->to.first += job->to.pitch;
    job->from.first += job->from.pitch;
    job->under.first += job->under.pitch;
    return true;
}

typedef enum wk_mix {
    WK_MIX_COPY,  /* from */
    WK_MIX_OVER,  /* from, over under */
    WK_MIX_FADED, /* from at opacity value, over under */
    WK_MIX_COLOR, /* the colour value, over under */
    WK_MIX_MASK,  /* the colour value through the mask from, over under */
    WK_MIX_TRIM   /* under, through the mask from */
} wk_mix;

void wk_fill_rows(wk_rows to, wk_format format, int32_t width, int32_t height, uint32_t value);
void wk_move_rows(const wk_job *job, uint32_t keep); /* the bits `keep` of each 32-bit pixel */
void wk_copy_rows(const wk_job *job, wk_format format);
/* Writes WK_ARGB, or for WK_MIX_OVER also WK_BGR32. `under` may be the same rows as `to`. */
void wk_mix_rows(const wk_job *job, wk_mix mix, wk_format format);
void wk_stamp_rows(const wk_job *job);
uint32_t wk_fade(uint32_t color, uint32_t opacity);

/* ---- The screen. ---- */

#define WK_SCRATCH 4096      /* pixels blended at a time: they stay in the first-level cache */
#define WK_SCRATCH_WIDTH 512 /* and the widest row of them */
#define WK_MAX_PIECES 32     /* enough for the largest screen: see cut_along() in compose.c */

typedef struct wk_layer {
    wk_box shown;            /* the look's area in screen space, cut to the screen */
    struct wk_layer *below;  /* the stack is a ring: the top layer is below the background */
    struct wk_layer *next;   /* a link in a short-lived list: see wk_cache.h and index.c */
    struct wk_layer *nearby; /* a link in the list of the neighbourhood: see wk_cache.h */
    wk_box opaque, input;    /* the look's other rectangles, in screen space too */
    struct wk_layer *above;
    struct wk_layer *blend_next; /* while painting: the translucent layer to blend after this one */
    wk_look look;
    const wk_surface *inlay; /* shown in place of a part of the picture, by `paint_inlaid` */
    uint16_t inlay_x, inlay_y;
    uint16_t number;
    bool in_use, hidden;
} wk_layer;

/* A part of the damage on its way down the stack: see compose.c. */
typedef struct wk_piece {
    wk_box box;
    wk_layer *layer;       /* the next layer to test; at the end, the opaque one that shows */
    wk_layer *translucent; /* the lowest translucent layer passed, linked to the others above it */
    int32_t earlier;       /* how many damage boxes, already painted, are still to be subtracted */
} wk_piece;

struct wk_screen {
    wk_surface framebuffer, index;
    wk_box bounds;
    uint8_t *stale; /* one flag a tile of the index */
    int32_t tiles_across;
    wk_layer *layers; /* by number; 0 is the background */
    wk_layer *spare;  /* removed layers, chained by `below` */
    uint16_t max_layers, highest_number;
    wk_box neighbourhood; /* around the latest damage: see wk_cache.h */
    wk_layer *last_near;  /* the end, so far, of the list of layers that meet it */
    void (*paint_inlaid)(wk_screen *screen, const wk_piece *piece); /* the server's inlay.c */
    int32_t damage_count;
    wk_box damage[WK_MAX_DAMAGE];
    wk_piece pieces[WK_MAX_PIECES];
    uint32_t color_row[WK_SCRATCH_WIDTH], scratch[WK_SCRATCH];
};

void wk_damage_box(wk_screen *screen, wk_box box);
void wk_damage_around(wk_screen *screen, wk_box box, wk_box hole);
void wk_paint_piece(wk_screen *screen, const wk_piece *piece);
void wk_mark_stale(wk_screen *screen, wk_box box);

#endif
