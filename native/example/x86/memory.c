/* A compiler calls these to copy or clear a structure. The kernel needs neither; your code may. */
#include <stddef.h>

void *memcpy(void *to, const void *from, size_t count)
{
    void *next = to;
    __asm__ volatile("rep movsb" : "+D"(next), "+S"(from), "+c"(count) : : "memory");
    return to;
}

void *memset(void *to, int value, size_t count)
{
    void *next = to;
    __asm__ volatile("rep stosb" : "+D"(next), "+c"(count) : "a"(value) : "memory");
    return to;
}
