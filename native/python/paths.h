/* Lines and polygons from Python's floats. This is no part of the kernel, which has no floating
 * point; and Python itself would take several times as long to convert the points as to draw them.
 *
 * The points count from (x, y). These return false, having drawn nothing, if one is not a number or
 * does not fit a wk_point. */
bool line_of_floats(const wk_pen *pen, const double (*points)[2], uint32_t count, double x,
                    double y, double width, uint32_t color);
bool polygon_of_floats(const wk_pen *pen, const double (*points)[2], uint32_t count, double x,
                       double y, uint32_t color);
