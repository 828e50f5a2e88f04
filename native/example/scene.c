/* The exported scene, on the machine of fake_os.h. */
#include "../scene.h"
#include "run_desktop.h"

static wk_desktop desktop;

int main(void)
{
    if (!start_desktop(&desktop) || !open_scene(&desktop))
        return 1;
    run_desktop(&desktop);
}
