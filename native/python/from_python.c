#include <Python.h>
#include <math.h>

#include "wk.h"

#include "from_python.h"

/* One is enough, as a call keeps Python's lock. */
static wk_workspace workspace;

/* A number is rounded before it is moved, so that a shape has the same pixels wherever it is. */
static bool read_number(int32_t *fine, PyObject *number, double origin)
{
    double pixels = PyFloat_Check(number) ? PyFloat_AS_DOUBLE(number) : PyFloat_AsDouble(number);
    double moved = rint(pixels * WK_FINE) + origin * WK_FINE;
    if ((pixels == -1 && PyErr_Occurred()) || !(fabs(moved) <= INT32_MAX))
        return false;
    *fine = (int32_t)moved;
    return true;
}

/* Sequences are read as tuples, which no __float__ method can change meanwhile. */
static PyObject *as_tuple(PyObject *sequence)
{
    if (PyTuple_CheckExact(sequence))
        return Py_NewRef(sequence);
    return PySequence_Check(sequence) ? PySequence_Tuple(sequence) : NULL;
}

static bool read_point(wk_point *fine, PyObject *point, double x, double y)
{
    PyObject *pair = as_tuple(point);
    bool read = pair && PyTuple_GET_SIZE(pair) == 2 &&
                read_number(&fine->x, PyTuple_GET_ITEM(pair, 0), x) &&
                read_number(&fine->y, PyTuple_GET_ITEM(pair, 1), y);
    Py_XDECREF(pair);
    return read;
}

/* The points in fine units, which the caller frees, or NULL. */
static wk_point *read_path(uintptr_t points, double x, double y, uint32_t *count)
{
    PyObject *all = as_tuple((PyObject *)points);
    wk_point *fine = NULL;
    if (all && PyTuple_GET_SIZE(all) <= INT32_MAX) {
        *count = (uint32_t)PyTuple_GET_SIZE(all);
        fine = PyMem_New(wk_point, *count);
    }
    for (uint32_t i = 0; fine && i < *count; i++) {
        if (!read_point(&fine[i], PyTuple_GET_ITEM(all, i), x, y)) {
            PyMem_Free(fine);
            fine = NULL;
        }
    }
    if (!fine)
        PyErr_Clear(); /* Python goes through the points again, and reports any mistake. */
    Py_XDECREF(all);
    return fine;
}

bool line_of_floats(const wk_pen *pen, uintptr_t points, double x, double y, double width,
                    uint32_t color)
{
    uint32_t count;
    wk_point *fine = read_path(points, x, y, &count);
    if (!fine)
        return false;
    wk_line(pen, fine, count, (int32_t)rint(width * WK_FINE), color, &workspace);
    PyMem_Free(fine);
    return true;
}

bool polygon_of_floats(const wk_pen *pen, uintptr_t points, double x, double y, uint32_t color)
{
    uint32_t count;
    wk_point *fine = read_path(points, x, y, &count);
    if (!fine)
        return false;
    wk_polygon(pen, fine, count, color, &workspace);
    PyMem_Free(fine);
    return true;
}

/* False unless it is an int that fits 32 bits. */
static bool read_whole(int32_t *whole, PyObject *number, int32_t origin)
{
    int overflow = 1;
    long value = PyLong_Check(number) ? PyLong_AsLongAndOverflow(number, &overflow) : 0;
    return !overflow && !__builtin_add_overflow(value, origin, whole);
}

static bool read_area(wk_rect *rect, uintptr_t address, int32_t x, int32_t y)
{
    PyObject *area = (PyObject *)address;
    return PyTuple_Check(area) && PyTuple_GET_SIZE(area) == 4 &&
           read_whole(&rect->x, PyTuple_GET_ITEM(area, 0), x) &&
           read_whole(&rect->y, PyTuple_GET_ITEM(area, 1), y) &&
           read_whole(&rect->width, PyTuple_GET_ITEM(area, 2), 0) &&
           read_whole(&rect->height, PyTuple_GET_ITEM(area, 3), 0);
}

bool scroll_area(const wk_pen *pen, uintptr_t area, int32_t x, int32_t y, int32_t dx, int32_t dy)
{
    wk_rect rect;
    if (!read_area(&rect, area, x, y))
        return false;
    rect = wk_clip(rect, pen->clip);
    wk_scroll(pen->picture, rect, dx, dy);
    if (pen->stencil)
        wk_scroll(pen->stencil, rect, dx, dy);
    return true;
}

bool is_word_in_python(uint32_t code)
{
    return code == '_' || Py_UNICODE_ISALNUM(code);
}
