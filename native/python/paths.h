/* Lines and polygons from Python's floats. This is no part of the kernel, which has no floating
 * point; and Python or cffi would take longer to convert the points than the kernel to draw them.
 *
 * `points` is the id(), that is the address, of a Python sequence of (x, y) pairs, which count from
 * (x, y). These return false, having drawn nothing, if it is anything else or if a point does not
 * fit a wk_point. */
bool line_of_floats(const wk_pen *pen, uintptr_t points, double x, double y, double width,
                    uint32_t color);
bool polygon_of_floats(const wk_pen *pen, uintptr_t points, double x, double y, uint32_t color);
