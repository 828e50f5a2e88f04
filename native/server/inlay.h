/* Shows a client's buffer in its window with no copy (inlay.c, which needs only the kernel). */
#ifndef WK_INLAY_H
#define WK_INLAY_H

#include "wk.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Composes a WK_ARGB surface in place of a part of a layer's picture. Its corner is at (x, y) in
 * layer space, and it counts only where the layer is opaque. It must outlive its use, which NULL
 * ends. Report what this changes with wk_touch. */
void wk_inlay(wk_screen *screen, uint16_t layer, const wk_surface *inlay, int32_t x, int32_t y);

#ifdef __cplusplus
}
#endif

#endif
