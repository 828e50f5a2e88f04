#include <Python.h>

#include "python_messages.h"

static int failed(void)
{
    PyErr_Clear();
    return -1;
}

int append_message(uintptr_t bytearray, int type, uintptr_t values)
{
    PyObject *list = (PyObject *)values, *to = (PyObject *)bytearray;
    wk_message message;
    wk_begin_message(&message, type, 0);
    int numbers = wk_numbers_in(type), texts = wk_texts_in(type);
    if (PyList_GET_SIZE(list) != numbers + texts)
        return -1;
    for (int i = 0; i < numbers; i++) {
        long long number = PyLong_AsLongLong(PyList_GET_ITEM(list, i));
        if (PyErr_Occurred() || number < INT32_MIN || number > INT32_MAX)
            return failed();
        message.numbers[i] = (int32_t)number;
    }
    for (int i = 0; i < texts; i++) {
        if (!(message.texts[i] = PyBytes_AsString(PyList_GET_ITEM(list, numbers + i))))
            return failed();
    }
    char bytes[WK_MAX_MESSAGE];
    Py_ssize_t size = (Py_ssize_t)wk_write_message(&message, bytes, sizeof bytes);
    Py_ssize_t before = PyByteArray_GET_SIZE(to);
    if (PyByteArray_Resize(to, before + size) < 0)
        return failed();
    memcpy(PyByteArray_AS_STRING(to) + before, bytes, (size_t)size);
    return size > 0;
}

static void add(PyObject *list, PyObject *value)
{
    if (!value || PyList_Append(list, value) < 0)
        PyErr_Clear();
    Py_XDECREF(value);
}

static void add_text(PyObject *list, const char *text)
{
    add(list, PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace"));
}

int remove_message(uintptr_t bytearray, uintptr_t values)
{
    PyObject *list = (PyObject *)values, *from = (PyObject *)bytearray;
    wk_message message;
    char reason[WK_REASON_BYTES];
    int32_t size = wk_read_message(&message, PyByteArray_AS_STRING(from),
                                   (size_t)PyByteArray_GET_SIZE(from), reason);
    if (size < 0)
        add_text(list, reason);
    if (size <= 0)
        return size;
    for (int i = 0; i < wk_numbers_in(message.type); i++)
        add(list, PyLong_FromLong(message.numbers[i]));
    for (int i = 0; i < wk_texts_in(message.type); i++)
        add_text(list, message.texts[i]);
    if (PySequence_DelSlice(from, 0, size) < 0)
        PyErr_Clear();
    return message.type;
}
