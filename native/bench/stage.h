/* A stack of layers, and the compositors that take turns at drawing it. */
#ifndef STAGE_H
#define STAGE_H

#include "wk.h"

typedef struct stage stage;

/* Layers count from 0, in the order in which they were given: bottom to top. */
typedef struct compositor {
    void (*open)(stage *);
    void (*move)(stage *, int32_t layer, int32_t x, int32_t y);
    void (*raise)(stage *, int32_t layer);
    void (*compose)(stage *);
    void (*close)(stage *);
} compositor;

struct stage {
    const compositor *compositor;
    wk_surface framebuffer;
    uint32_t background;
    int32_t count;
    wk_look *looks;
    int32_t *order; /* bottom to top; the kernel keeps its own */
    void *state;    /* the compositor's */
};

/* What the peers share. */
void stage_move(stage *s, int32_t layer, int32_t x, int32_t y);
void stage_raise(stage *s, int32_t layer);
int32_t stage_position(const stage *s, int32_t layer);

static inline uint8_t *pixel_at(const wk_surface *surface, int32_t x, int32_t y, int32_t bytes)
{
    return (uint8_t *)surface->pixels + (ptrdiff_t)y * surface->pitch + x * bytes;
}

#endif
