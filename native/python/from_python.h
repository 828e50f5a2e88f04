/* Drawing calls that read Python's own objects. This is no part of the kernel, which has no
 * floating point; and Python or cffi would take longer to convert the arguments than the kernel to
 * draw.
 *
 * Such an argument is the id(), that is the address, of an object whose places count from (x, y).
 * A call returns false, having drawn nothing, if the object is of another kind or if a number does
 * not fit the kernel's types. */

/* `points` is a sequence of (x, y) pairs. */
bool line_of_floats(const wk_pen *pen, uintptr_t points, double x, double y, double width,
                    uint32_t color);
bool polygon_of_floats(const wk_pen *pen, uintptr_t points, double x, double y, uint32_t color);

/* Scrolls a pen's picture and stencil within its clip. `area` is a tuple of four ints. */
bool scroll_area(const wk_pen *pen, uintptr_t area, int32_t x, int32_t y, int32_t dx, int32_t dy);

/* Whether a character is part of a word, by Python's tables of all Unicode. */
bool is_word_in_python(uint32_t code);
