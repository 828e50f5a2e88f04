/* os.h on Linux: a Unix socket, memfd for shared memory, and a pseudo-terminal.
 *
 *     PROGRAM [--unshared] SOCKET
 *
 * With --unshared, the pixels go inside the messages, as in an OS without shared memory. */
#define _GNU_SOURCE
#include "os.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static int server, shell = -1;
static int unsent_memory = -1; /* Here a descriptor goes with the next bytes, in place of a key. */

static bool send_bytes(void *context, const void *bytes, size_t size)
{
    (void)context;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct msghdr out = {.msg_iov = &(struct iovec){(void *)bytes, size}, .msg_iovlen = 1};
    if (unsent_memory >= 0) {
        out.msg_control = control;
        out.msg_controllen = sizeof control;
        struct cmsghdr *rights = CMSG_FIRSTHDR(&out);
        rights->cmsg_level = SOL_SOCKET;
        rights->cmsg_type = SCM_RIGHTS;
        rights->cmsg_len = CMSG_LEN(sizeof(int));
        memcpy(CMSG_DATA(rights), &unsent_memory, sizeof(int));
    }
    bool sent = sendmsg(server, &out, MSG_NOSIGNAL) == (ssize_t)size;
    if (unsent_memory >= 0)
        close(unsent_memory);
    unsent_memory = -1;
    return sent;
}

/* A read's result, as the library wants it. */
static int32_t outcome(ssize_t size)
{
    if (size > 0)
        return (int32_t)size;
    return size < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : -1;
}

static int32_t receive_bytes(void *context, void *bytes, size_t room, bool wait)
{
    (void)context;
    return outcome(recv(server, bytes, room, wait ? 0 : MSG_DONTWAIT));
}

static void *share(void *context, size_t bytes, int32_t *key)
{
    (void)context, (void)key;
    int file = memfd_create("window", MFD_ALLOW_SEALING | MFD_CLOEXEC);
    void *memory = MAP_FAILED;
    if (ftruncate(file, (off_t)bytes) == 0)
        memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) {
        close(file);
        return NULL;
    }
    unsent_memory = file;
    return memory;
}

static void unshare_memory(void *context, void *memory, size_t bytes)
{
    (void)context;
    munmap(memory, bytes);
}

static void *take(void *context, size_t bytes)
{
    (void)context;
    return malloc(bytes);
}

static void give_back(void *context, void *memory)
{
    (void)context;
    free(memory);
}

bool os_start_shell(void)
{
    pid_t child = forkpty(&shell, NULL, NULL, NULL);
    if (child == 0) {
        const char *name = getenv("SHELL") ? getenv("SHELL") : "/bin/sh";
        setenv("TERM", "xterm-256color", 1);
        signal(SIGINT, SIG_DFL); /* After a script's &, Ctrl+C would otherwise stay ignored. */
        execlp(name, name, (char *)NULL);
        err(127, "%s", name);
    }
    return child > 0 && fcntl(shell, F_SETFL, O_NONBLOCK) == 0;
}

void os_resize_shell(int32_t columns, int32_t rows)
{
    ioctl(shell, TIOCSWINSZ, &(struct winsize){.ws_row = rows, .ws_col = columns});
}

int32_t os_read_shell(void *bytes, size_t room)
{
    return outcome(read(shell, bytes, room));
}

void os_write_shell(const void *bytes, size_t size)
{
    if (write(shell, bytes, size) < 0)
        warn("a key was lost");
}

void os_wait(void)
{
    poll((struct pollfd[]){{server, POLLIN, 0}, {shell, POLLIN, 0}}, 2, -1);
}

int main(int argc, char **argv)
{
    bool unshared = argc == 3 && !strcmp(argv[1], "--unshared");
    const char *path = argv[argc - 1];
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (argc != 2 + unshared || strlen(path) >= sizeof address.sun_path)
        errx(2, "give the server's socket, perhaps after --unshared");
    strcpy(address.sun_path, path);
    server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connect(server, (struct sockaddr *)&address, sizeof address) < 0)
        err(2, "%s", path);

    static const wk_allocator allocator = {take, give_back, NULL};
    static wk_connection connection;
    wk_transport transport = {send_bytes, receive_bytes, unshared ? NULL : share, unshare_memory,
                              NULL};
    if (wk_connect(&connection, &transport, &allocator))
        program(&connection);
    bool failed = connection.reason[0];
    if (failed)
        warnx("%s", connection.reason);
    wk_disconnect(&connection);
    return failed;
}
