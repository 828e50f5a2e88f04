/* The window server as a Linux process, on a Unix socket.
 *
 *     server SOCKET FRAMEBUFFER WIDTH HEIGHT MOUSE KEYBOARD
 *
 * FRAMEBUFFER is a file of 32-bit pixels. MOUSE gives PS/2 packets of three bytes, and KEYBOARD
 * gives scancodes of set 1. Named pipes will do for those, as your OS's devices would. */
#define _GNU_SOURCE
#include "server.h"
#if __has_include("scene.h")
#include "scene.h"
#else
#define open_scene(desktop) true
#endif

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

enum { SPARE = 2 }; /* how many descriptors a client may send ahead of their requests */

/* Here shared memory comes as a file descriptor beside the bytes, and not by a key. */
typedef struct peer {
    int socket, memories[SPARE], count;
} peer;

static int32_t read_client(void *context, void *bytes, size_t room)
{
    peer *it = context;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof it->memories)];
    struct msghdr in = {.msg_iov = &(struct iovec){bytes, room}, .msg_iovlen = 1,
                        .msg_control = control, .msg_controllen = sizeof control};
    ssize_t size = recvmsg(it->socket, &in, 0);
    if (size < 0)
        return errno == EAGAIN ? 0 : -1;
    struct cmsghdr *rights = CMSG_FIRSTHDR(&in);
    for (size_t at = 0; rights && CMSG_LEN(at) < rights->cmsg_len; at += sizeof(int)) {
        int memory;
        memcpy(&memory, CMSG_DATA(rights) + at, sizeof memory);
        if (it->count < SPARE) {
            it->memories[it->count++] = memory;
        } else {
            close(memory);
            size = 0; /* A client that sends too many counts as gone. */
        }
    }
    return size ? (int32_t)size : -1;
}

static int32_t write_client(void *context, const void *bytes, size_t size)
{
    ssize_t sent = send(((peer *)context)->socket, bytes, size, MSG_NOSIGNAL);
    return sent < 0 && errno == EAGAIN ? 0 : (int32_t)sent;
}

static void close_client(void *context, const char *reason)
{
    peer *it = context;
    if (*reason)
        warnx("a client was dropped: %s", reason);
    while (it->count)
        close(it->memories[--it->count]);
    close(it->socket);
    free(it);
}

/* Reading a file that has shrunk, or huge pages that have run out, would end the server. */
static bool stays_readable(int file, size_t bytes)
{
    struct stat status;
    struct statfs system;
    fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK);
    int seals = fcntl(file, F_GET_SEALS);
    return seals >= 0 && seals & F_SEAL_SHRINK && !fstat(file, &status) &&
           (size_t)status.st_size >= bytes && !fstatfs(file, &system) &&
           system.f_type == TMPFS_MAGIC;
}

static void *map(void *context, int32_t key, size_t bytes)
{
    (void)key;
    peer *it = context;
    if (!it->count)
        return NULL;
    int file = it->memories[0];
    it->memories[0] = it->memories[--it->count];
    void *memory = MAP_FAILED;
    if (bytes && stays_readable(file, bytes))
        memory = mmap(NULL, bytes, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

static void unmap(void *context, void *memory, size_t bytes)
{
    (void)context;
    munmap(memory, bytes);
}

static int watched(int epoll, int file, const char *name)
{
    struct epoll_event wanted = {.events = EPOLLIN, .data.fd = file};
    if (file < 0 || epoll_ctl(epoll, EPOLL_CTL_ADD, file, &wanted))
        err(2, "%s", name);
    return file;
}

static void admit(wk_server *server, int listener, int epoll)
{
    static const wk_channel channel = {read_client, write_client, close_client, map, unmap};
    int socket = accept4(listener, NULL, NULL, SOCK_NONBLOCK);
    peer *newcomer = socket < 0 ? NULL : calloc(1, sizeof *newcomer);
    if (newcomer) {
        newcomer->socket = watched(epoll, socket, "a client");
        wk_admit(server, &channel, newcomer);
    }
}

static int listen_at(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(path) >= sizeof address.sun_path)
        errx(2, "%s: the path is too long for a socket", path);
    strcpy(address.sun_path, path);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    umask(077); /* Only this user may connect. */
    return bind(listener, (void *)&address, sizeof address) || listen(listener, 64) ? -1 : listener;
}

static void open_framebuffer(wk_surface *it, const char *path, int width, int height)
{
    int file = open(path, O_RDWR);
    size_t bytes = (size_t)4 * width * height;
    void *pixels = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (pixels == MAP_FAILED || lseek(file, 0, SEEK_END) < (off_t)bytes)
        errx(2, "%s: not a file of %d by %d pixels", path, width, height);
    *it = (wk_surface){pixels, width, height, 4 * width, WK_BGR32};
}

int main(int argc, char **argv)
{
    static uint8_t heap[128 << 20];
    static wk_desktop desktop;
    static wk_server server;
    if (argc != 7)
        errx(2, "usage: server SOCKET FRAMEBUFFER WIDTH HEIGHT MOUSE KEYBOARD");
    wk_surface framebuffer;
    open_framebuffer(&framebuffer, argv[2], atoi(argv[3]), atoi(argv[4]));
    if (!wk_start_desktop(&desktop, &framebuffer, &wk_exported_theme, &wk_us_keymap,
                          wk_heap(heap, sizeof heap)) ||
        !open_scene(&desktop))
        errx(2, "the desktop cannot start at that size");
    wk_start_server(&server, &desktop);

    int epoll = epoll_create1(0);
    int mouse = watched(epoll, open(argv[5], O_RDWR | O_NONBLOCK), argv[5]);
    int keyboard = watched(epoll, open(argv[6], O_RDWR | O_NONBLOCK), argv[6]);
    int listener = watched(epoll, listen_at(argv[1]), argv[1]);
    wk_ps2 packet;
    wk_ps2_init(&packet, 0);
    for (bool busy = true;;) {
        struct epoll_event ready[128];
        int count = epoll_wait(epoll, ready, 128, busy ? 0 : 50);
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        uint32_t now_ms = (uint32_t)(now.tv_sec * 1000 + now.tv_nsec / 1000000);

        while (count-- > 0) { /* wk_serve itself reads what clients have sent. */
            int file = ready[count].data.fd;
            if (file == listener)
                admit(&server, listener, epoll);
            uint8_t bytes[96];
            ssize_t size = file == mouse || file == keyboard ? read(file, bytes, sizeof bytes) : 0;
            for (ssize_t i = 0; i < size; i++) {
                if (file == keyboard)
                    wk_take_scancode(&desktop, bytes[i]);
                else if (wk_ps2_push(&packet, bytes[i], now_ms))
                    wk_take_packet(&desktop, &packet, now_ms);
            }
        }
        busy = wk_serve(&server, now_ms);
    }
}
