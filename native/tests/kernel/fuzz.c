/* The libFuzzer target: its input makes the choices of one trial. */
#include "trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *script, size_t size)
{
    run_script(script, size);
    return 0;
}
