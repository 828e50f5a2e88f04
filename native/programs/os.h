/* All that the programs here need of an OS. linux.c has it for the host; write one for your own. */
#ifndef OS_H
#define OS_H

#include "remote.h"

/* Each program has this. Your `main` opens a transport, calls wk_connect, and then calls this. */
void program(wk_connection *connection);

/* ---- Only terminal.c needs the rest. ---- */

bool os_start_shell(void);
void os_resize_shell(int32_t columns, int32_t rows);
/* Never waits. Returns how many bytes it has read, or -1 once the shell has left. */
int32_t os_read_shell(void *bytes, size_t room);
void os_write_shell(const void *bytes, size_t size);
/* Waits until the server or the shell has sent something. It may return sooner. */
void os_wait(void);

#endif
