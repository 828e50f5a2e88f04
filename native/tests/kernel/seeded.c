/* `seeded FIRST END` runs those seeds. It prints each as it starts, and the digest at the end. */
#include <stdio.h>
#include <stdlib.h>

#include "trial.h"

int main(int count, char **arguments)
{
    CHECK(count == 3);
    for (int seed = atoi(arguments[1]); seed < atoi(arguments[2]); seed++) {
        printf("seed %d\n", seed);
        fflush(stdout);
        run_seed((uint32_t)seed);
    }
    printf("%08x\n", digest);
    return 0;
}
