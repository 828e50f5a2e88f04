/* Sets the process up, runs the guest's main, and then its callback. */
#define _GNU_SOURCE
#include <alloca.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <unistd.h>

#include "hosted.h"

pid_t main_thread;

/* Starts the program again with its memory at the same addresses in every run, so that a stray
 * pointer always does the same. Some containers forbid that, and then it just goes on. */
static void fix_addresses(void)
{
    int persona = personality(0xFFFFFFFF);
    if (persona & ADDR_NO_RANDOMIZE || personality(persona | ADDR_NO_RANDOMIZE) < 0) return;
    execl(program_invocation_name, program_invocation_name, (char *)NULL);
}

/* A library's constructor runs before any of the guest's. */
__attribute__((constructor)) static void power_on(void)
{
    const char *files = getenv("WSBE_GUEST_FILES");
    int memory, socket;
    if (!files || sscanf(files, "%d %d", &memory, &socket) != 2) {
        fputs("This program runs only under `wsbe guest`.\n", stderr);
        _exit(EXIT_FAILURE);
    }
    fix_addresses();
    main_thread = getpid();
    map_memory(memory);
    connect_input(socket);
    catch_faults();
    watch_for_empty_loop();
    atexit(check_canaries);
    setvbuf(stdout, NULL, _IONBF, 0); /* or a crash would lose the last words */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static size_t stack_size(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    return limit.rlim_cur < MOST_STACK ? limit.rlim_cur : MOST_STACK;
}

/* Cuts the stack in two, with a guard between, and runs main on the lower one. All that runs after
 * main has the upper one, so main's variables stay as they were. Unlike a switch of contexts, this
 * needs no help from sanitizers or debuggers. */
__attribute__((noinline)) static int run_main(main_function *guest_main, char **argv, char **envp)
{
    size_t size = stack_size() / 2, page = sysconf(_SC_PAGESIZE);
    volatile char *upper = alloca(size);
    upper[0] = 0; /* the stack has to reach there before it can be protected */
    mprotect((void *)(((uintptr_t)upper + 2 * page) & -page), STACK_GUARD, PROT_NONE);
    int result = guest_main(1, argv, envp);
    upper[0] = 0; /* or the call might become a jump, made after the room is given back */
    return result;
}

int fake_os_boot(main_function *guest_main, char **argv, char **environment)
{
    int result = run_main(guest_main, argv, environment);
    check_canaries();
    if (result != 0 && !status->main_is_void) fail(MAIN_RETURNED, result);
    run_callbacks();
    return EXIT_SUCCESS;
}
