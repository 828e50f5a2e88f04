#include <math.h>
#include <stdlib.h>

#include "wk.h"

#include "paths.h"

/* One is enough, as a call keeps Python's lock. */
static wk_workspace workspace;

/* The caller frees the result. A point is rounded before it is moved, so that a shape has the same
 * pixels wherever it is drawn. */
static wk_point *in_fine_units(const double (*points)[2], uint32_t count, double x, double y)
{
    wk_point *fine = malloc(((size_t)count + 1) * sizeof *fine);
    for (uint32_t i = 0; fine && i < count; i++) {
        double fine_x = rint(points[i][0] * WK_FINE) + x * WK_FINE;
        double fine_y = rint(points[i][1] * WK_FINE) + y * WK_FINE;
        if (!(fabs(fine_x) <= INT32_MAX && fabs(fine_y) <= INT32_MAX)) {
            free(fine);
            return NULL;
        }
        fine[i] = (wk_point){(int32_t)fine_x, (int32_t)fine_y};
    }
    return fine;
}

bool line_of_floats(const wk_pen *pen, const double (*points)[2], uint32_t count, double x,
                    double y, double width, uint32_t color)
{
    wk_point *fine = in_fine_units(points, count, x, y);
    if (!fine)
        return false;
    wk_line(pen, fine, count, (int32_t)rint(width * WK_FINE), color, &workspace);
    free(fine);
    return true;
}

bool polygon_of_floats(const wk_pen *pen, const double (*points)[2], uint32_t count, double x,
                       double y, uint32_t color)
{
    wk_point *fine = in_fine_units(points, count, x, y);
    if (!fine)
        return false;
    wk_polygon(pen, fine, count, color, &workspace);
    free(fine);
    return true;
}
