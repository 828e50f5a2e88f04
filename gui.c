#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include "paint.h"
int main() { canvas c = open_canvas(); uint16_t x, y; uint8_t b;
int zeros = open("/dev/zero", O_RDONLY); for (int row = 0; row < 40; row++) {
fake_os_waitForMouseUpdate(&x, &y, &b); read(zeros, c.pixels + row * 7 % 40 * 1024, 4); }exit(0); }