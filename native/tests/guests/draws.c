/* Only draws, and returns. */
#include "paint.h"

int main(int argc, char *argv[])
{
    canvas screen = open_canvas();
    dot(&screen, 3, 2, argc == 1 && argv[1] == 0 ? 0 : 7);
    return 0;
}
