# Builds a Multiboot kernel for a 32-bit PC, and boots it.
#
#   make run
#   make run PROGRAM=portable
#   make run PROGRAM=scene          after wsbe port export --scene
#   make run PROGRAM=button MODE=800x600x16 PITCH=1664
#   make CC=clang

PROGRAM ?= desktop
MODE ?= 1024x768x32
PITCH ?= 0
KERNEL ?= ..
QEMU ?= qemu-system-i386
CFLAGS ?= -O2 -g -Wall -Wextra

found = $(firstword $(foreach program,$(1),$(if $(shell command -v $(program)),$(program))))

# The host's compiler will do if it makes x86 code; elsewhere, look for one that does.
ifeq ($(origin CC),default)
  HOST_CC := $(if $(filter x86_64 amd64 i%86,$(shell uname -m)),cc gcc)
  CC := $(call found,i686-elf-gcc $(HOST_CC) i686-linux-gnu-gcc x86_64-linux-gnu-gcc clang)
  ifeq ($(CC),)
    $(error no compiler for x86: install clang and lld, or gcc-i686-linux-gnu)
  endif
endif

ifneq ($(findstring clang,$(shell $(CC) --version)),)
  TARGET := --target=i386-unknown-none-elf
  LINKER := $(call found,ld.lld ld)
else
  TARGET := -m32
  LINKER := $(shell $(CC) -print-prog-name=ld)
endif
ifeq ($(origin LD),default)
  LD := $(LINKER)
endif

BARE := $(TARGET) -march=i686 -mno-sse -mno-mmx -ffreestanding -fno-pic -fno-stack-protector \
        -fno-asynchronous-unwind-tables -I. -I$(KERNEL)
HEADERS := $(wildcard *.h x86/*.h $(KERNEL)/*.h)
WK_OBJECTS := $(patsubst $(KERNEL)/%,build/wk/%.o,$(wildcard $(KERNEL)/*.c))
WM_OBJECTS := $(filter build/wk/wm%,$(WK_OBJECTS))
SCENE_OBJECTS := $(filter build/wk/ui_% build/wk/term_% build/wk/scene%,$(WK_OBJECTS))
OBJECTS := $(patsubst %,build/%.o,$(wildcard x86/*.S x86/*.c) font.c) \
           $(filter-out $(WM_OBJECTS) $(SCENE_OBJECTS),$(WK_OBJECTS))

.PHONY: all run clean
.SECONDARY:

all: $(PROGRAM).elf

run: $(PROGRAM).elf
	$(QEMU) -m 64 -vga std -nic none -no-reboot -serial file:serial.log \
	    -kernel $< -append "mode=$(MODE) pitch=$(PITCH)" $(QEMU_FLAGS)

clean:
	rm -rf build *.elf

# A program is linked with the window manager, and with the widgets and the scene, only if it
# includes their headers.
includes = $(shell grep -lsE '($(2))\.h"' $(1).c)
needed_by = $(if $(call includes,$(1),wm|ui|scene),$(WM_OBJECTS)) \
            $(if $(call includes,$(1),ui|scene),$(SCENE_OBJECTS))

.SECONDEXPANSION:
%.elf: build/%.c.o $(OBJECTS) $$(call needed_by,$$*) x86/link.ld
	$(LD) -m elf_i386 -T x86/link.ld -o $@ $(filter %.o,$^)

build/wk/%.o: $(KERNEL)/% $(HEADERS)
	@mkdir -p $(@D)
	$(CC) $(BARE) $(CFLAGS) -c $< -o $@

build/%.o: % $(HEADERS)
	@mkdir -p $(@D)
	$(CC) $(BARE) $(CFLAGS) -c $< -o $@
