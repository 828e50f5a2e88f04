/* What the trials of the window manager and of the widgets share. */
#ifndef DESKTOP_TRIAL_H
#define DESKTOP_TRIAL_H

#include "trial.h"
#include "wm.h"

#define NEVER UINT32_MAX

extern wk_desktop desktop;
extern uint32_t now;
extern uint8_t held;      /* the mouse's buttons */
extern uint32_t refusing; /* the allocator refuses one request in so many */
extern int nesting;       /* of the calls that handlers make; from 3 on, they make none */

/* Starts the desktop. If it can, it calls `begin`, and then `step` so many times, and stops it. */
void use_desktop(const wk_surface *framebuffer, void (*begin)(void), void (*step)(void), int steps);

void try_windows(void);
void try_widgets(void);

#endif
