# Builds the window server and its programs for Linux.
#
#   make
#   wsbe run --socket /tmp/wsbe & ./terminal /tmp/wsbe
#
# For your own OS, replace linux.c and linux_server.c. All else stays as it is.

CFLAGS ?= -O2 -g -Wall -Wextra
PROGRAMS := terminal tiles notes

FOLDERS := .. ../server ../client
OBJECTS := $(patsubst ../%.c,build/%.o,$(wildcard $(FOLDERS:=/*.c)))
HEADERS := $(wildcard *.h $(FOLDERS:=/*.h))
COMPILE = $(CC) $(CFLAGS) $(FOLDERS:%=-I%)

.PHONY: all clean

all: server $(PROGRAMS)

# The linker takes from an archive only the files that a program uses.
build/wk.a: $(OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

build/%.o: ../%.c $(HEADERS)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

server: linux_server.c build/wk.a
	$(COMPILE) $^ -o $@

$(PROGRAMS): %: %.c linux.c build/wk.a
	$(COMPILE) $^ -lutil -o $@

clean:
	rm -rf build server $(PROGRAMS)
