/* The client protocol's messages, to and from Python's objects. Each is passed as its id(). Doing
 * this through cffi's structs would take three times as long. */
#include "protocol.h"

/* Adds a message to a bytearray. `values` is a list of its numbers and then of its texts, as bytes.
 * Returns 1; or 0 if it is too long, or -1 if a number is no integer of 32 bits. */
int append_message(uintptr_t bytearray, int type, uintptr_t values);
/* Removes the first message of a bytearray, and adds its numbers and its texts, as str, to a list.
 * Returns its type; or 0 if it is incomplete, or -1 with the reason in the list. */
int remove_message(uintptr_t bytearray, uintptr_t values);
