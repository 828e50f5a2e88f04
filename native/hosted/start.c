/* The one file that is linked into the guest. With --wrap=main, libc starts the program here. */
#include "hosted.h"

main_function __real_main, __wrap_main;

int __wrap_main(int argc, char **argv, char **environment)
{
    (void)argc;
    return fake_os_boot(__real_main, argv, environment);
}
