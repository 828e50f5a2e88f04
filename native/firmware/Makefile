# The built files are kept in the repository, so that installing wsbe needs no compiler for x86.
# Run `make` here after a change; a test compares built.sha256 with the files.
SOURCES := firmware.h vbe.S gop.c

built.sha256: vbe.rom gop.efi
	sha256sum $(SOURCES) $^ > $@

vbe.rom: vbe.S firmware.h
	clang --target=i386-elf -c vbe.S -o vbe.o
	ld.lld --oformat=binary -Ttext=0 --entry=0 vbe.o -o $@
	chmod a-x $@ && rm vbe.o

gop.efi: gop.c firmware.h
	clang --target=x86_64-windows -ffreestanding -mno-red-zone -mgeneral-regs-only -O2 \
		-Wall -Wextra -Werror -c gop.c -o gop.o
	lld-link -subsystem:efi_boot_service_driver -entry:start -nodefaultlib -timestamp:0 gop.o -out:$@
	chmod a-x $@ && rm gop.o
