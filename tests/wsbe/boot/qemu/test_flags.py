"""The table of QEMU's flags: what it keeps, rewrites and refuses. No machine is started."""

import re
import shlex
import struct
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakeos.errors import InputError
from tests.support.kernels import need_qemu
from wsbe.boot.qemu.flags import Port, Source, machine_name, rewrite
from wsbe.boot.qemu.flags.table import RULES

FILES = ("a.img", "b.img", "a,b.img", "os.iso", "os.elf", "rom.bin")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The flags are given in this folder, which is not wsbe's."""
    monkeypatch.chdir("/")
    for name in FILES:
        (tmp_path / name).write_bytes(bytes(512))
    (tmp_path / "uefi.fd").write_bytes((bytes(40) + b"_FVH").ljust(64 << 10, b"\0"))
    (tmp_path / "code.fd").write_bytes((bytes(40) + b"_FVH").ljust(60 << 10, b"\0"))
    (tmp_path / "esp").mkdir()
    return tmp_path


@pytest.fixture
def plan(folder):
    return lambda text, whole=True: rewrite(Source("qemu", shlex.split(text), folder, whole))


@pytest.fixture
def safe(plan, folder):
    """The flags that are left, without the serial port that every machine has."""

    def rewritten(text, whole=True):
        words = plan(f"-nic none {text}", whole).arguments
        return " ".join(words).replace(f"{folder}/", "./").partition("-serial")[0].strip()

    return rewritten


def qcow2(path, backing="", extensions=()):
    header = struct.pack(">4sIQI80xI", b"QFI\xfb", 3, 512 * bool(backing), len(backing), 104)
    for kind, data in extensions:
        header += struct.pack(">II", kind, len(data)) + data + bytes(-len(data) % 8)
    path.write_bytes(header.ljust(512, b"\0") + backing.encode())


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("--enable-kvm -accel hvf -cpu host,+avx,enforce", "-cpu max,+avx"),
        ("-M q35,accel=kvm:tcg,kernel_irqchip=split,vmport=on,hpet=off", "-machine type=q35"),
        ("-smp 4 -rtc base=localtime -icount 7 -s -S -gdb tcp::1234 -vnc :0 -daemonize", ""),
        ("-monitor telnet::55,server -qmp unix:q,server -pidfile p -mem-path /dev/shm", ""),
        ("-device usb-tablet -device virtio-mouse-pci -device isa-debug-exit,iobase=0xf4", ""),
        ("-tpmdev emulator,id=t,chardev=c -device tpm-tis,tpmdev=t", ""),
        ("a.img", "-drive index=0,file=./a.img,format=raw"),
        ("-hdb a,b.img", "-drive index=1,file=./a,,b.img,format=raw"),
        ("-drive file=a,,b.img,snapshot=off,cache=none", "-drive file=./a,,b.img,format=raw"),
        ("-drive file=a.img,nosnapshot,readonly", "-drive readonly=on,file=./a.img,format=raw"),
        ("-drive file=fat:32:rw:esp", "-drive file=fat:32:./esp,format=raw"),
        ("-pflash uefi.fd", "-drive if=pflash,file=./uefi.fd,format=raw,readonly=on"),
        ("-bios code.fd", "-drive if=pflash,format=raw,readonly=on,file=./code.fd"),
        (
            "-blockdev file,node-name=f,filename=a.img -blockdev raw,node-name=d,file=f",
            "-drive if=none,id=d,file=./a.img,format=raw",
        ),
        (
            """-blockdev '{"driver": "raw", "node-name": "d", "read-only": false,
                "file": {"driver": "file", "filename": "a.img"}}'""",
            "-drive readonly=off,if=none,id=d,file=./a.img,format=raw",
        ),
        (
            "-netdev tap,id=n,script=up.sh -device rtl8139,netdev=n -object filter-dump,file=x",
            "-device driver=rtl8139,romfile=",
        ),
        (
            "-M q35 -nic user,hostfwd=tcp::80-:80",
            "-device driver=e1000e,romfile= -machine type=q35",
        ),
        ("-net nic,model=ne2k_isa -net bridge,helper=x", "-device driver=ne2k_isa"),
        ("-audiodev wav,id=s,path=out.wav", "-audiodev driver=none,id=s"),
        (
            "-device sb16",
            "-audiodev driver=none,id=wsbe-quiet -device driver=sb16,audiodev=wsbe-quiet",
        ),
        ("""-device '{"driver": "usb-hub", "pcap": "x"}'""", "-device driver=usb-hub"),
        ("-global usb-hub.pcap=x -global driver=usb-hub,property=pcap,value=x", ""),
        (
            "-object memory-backend-file,id=m,size=1G,mem-path=new,share=on",
            "-object qom-type=memory-backend-ram,id=m,size=1G",
        ),
        (
            "-object memory-backend-file,id=m,size=1G,mem-path=a.img,share=on,discard-data=on",
            "-object qom-type=memory-backend-file,id=m,size=1G,mem-path=./a.img,share=off",
        ),
        ("-kernel os.elf -initrd 'a.img x,b.img'", "-kernel os.elf -initrd a.img x,b.img"),
        ("-append -s -vga none", "-append -s -vga none -vga std"),
    ],
)
def test_a_command_is_rewritten(given, expected, safe):
    assert safe(given) == expected


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("-smp 2 -rtc base=utc", "-smp 2 -rtc base=utc"),
        ("-icount 1 -m 512", "-icount shift=1 -m size=512"),
        ("-machine i8042=off,vmport=on", "-machine i8042=off,vmport=on"),
        ("-device usb-tablet -device e1000", "-device driver=usb-tablet -device driver=e1000"),
        ("-initrd a.img", "-initrd ./a.img"),
    ],
)
def test_added_flags_keep_their_meaning(given, expected, safe):
    assert safe(given, whole=False) == expected


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("-frobnicate", "does not know the flag -frobnicate"),
        ("--m=512", "does not know the flag --m=512"),
        ("-cdrom", "-cdrom needs a value"),
        ("-cdrom gone.iso", "gone.iso does not exist"),
        ("-hda /dev/zero", "not a file"),
        ("-hda nbd:example.invalid:1", "not a file on this computer"),
        ("http://example.invalid/a.img", "not a file on this computer"),
        ("""-hda 'json:{"driver": "raw"}'""", "not a file on this computer"),
        ("-drive file=blkdebug::a.img", "not a file on this computer"),
        ("-drive file.driver=nbd,file.filename=a.img", "must be a file"),
        ("-drive file=a.img,backing.file.filename=b.img", "property backing.file.filename"),
        ("-drive file=a.img,format=vmdk", "qemu-img convert"),
        ("-drive driver=nbd,server.host=x", "property server.host"),
        ("-blockdev host_device,node-name=d,filename=a.img", "property filename"),
        ("-virtfs local,path=.,mount_tag=t", "-virtfs .* shared folder"),
        ("-fsdev local,id=f,path=.", "-fsdev"),
        ("-device usb-host,hostbus=1", "usb-host.* reaches into the host"),
        ("-usbdevice host:1:2", "usbdevice"),
        ("""-device '{"driver": "vfio-pci"}'""", "reaches into the host"),
        ("-device e1000,driver=vhost-vsock-pci", "reaches into the host"),
        ("-device uefi-vars-x64,jsonfile=x", "does not know this device"),
        ("-nic user,model=vfio-pci", "does not know this card"),
        ("-device nvme,drive=d", "NVMe"),
        ("-device edu,addr=1d.1", "slots 1d and 1e"),
        ("-object input-linux,id=i,evdev=/dev/input/event0", "kind of object"),
        ("-chardev magic,id=c", "back end magic"),
        ("-serial file:gone/x.log", "gone does not exist"),
        ("-machine dumpdtb=x", "property dumpdtb"),
        ("-M microvm", "pc or q35"),
        ("-trace events=a.img", "property events"),
        ("-readconfig a.img", "-readconfig"),
        ("-set drive.d.snapshot=off", "-set"),
        ("-plugin x.so", "-plugin"),
        ("-incoming exec:true", "-incoming"),
    ],
)
def test_what_cannot_be_made_safe_is_refused_by_name(given, words, whole, plan):
    with pytest.raises(InputError, match=f"^qemu: .*{words}"):
        plan(given, whole)


def test_the_instruction_count_is_not_recorded_to_a_file(plan):
    with pytest.raises(InputError, match="property rr"):
        plan("-icount 1,rr=record,rrfile=x", whole=False)


def test_a_bios_beside_the_command_counts_as_read(plan, folder):
    (folder / "vgabios-stdvga.bin").write_bytes(bytes(512))
    assert plan("").reads == [folder / "vgabios-stdvga.bin"]


def test_one_line_says_what_was_changed(plan):
    assert plan("-m 64 -cdrom os.iso -serial stdio -no-reboot -smp 1").summary == ""
    assert plan("-smp 4 -enable-kvm -accel kvm -s -display gtk -s").summary == (
        "one processor; emulation in place of an accelerator; left out -s, -display"
    )


@pytest.mark.parametrize(
    ("given", "names"),
    [
        ("-kernel os.elf -initrd 'a.img one,a,,b.img'", "os.elf a.img a,b.img"),
        ("-machine kernel=os.elf,initrd=a,,b.img,firmware=uefi.fd", "os.elf a,b.img uefi.fd"),
        ("-drive file=fat:rw:esp -fda a.img -drive file.filename=b.img", "esp a.img b.img"),
        (
            "-option-rom a.img -device VGA,romfile=b.img -global VGA.romfile=rom.bin",
            "a.img b.img rom.bin",
        ),
        (
            "-device loader,file=a.img -fw_cfg opt/x,file=b.img -smbios file=os.elf",
            "a.img b.img os.elf",
        ),
        ("-acpitable file=a.img:b.img -boot menu=on,splash=os.iso", "a.img b.img os.iso"),
        ("-bios ../uefi.fd -L esp", "esp/../uefi.fd"),
        ("-L .", "rom.bin"),
    ],
)
def test_every_file_that_is_read_is_known(given, names, plan, folder):
    assert set(plan(given).reads) == {folder / name for name in names.split()}


def test_firmware_is_found_among_qemus_own(plan):
    need_qemu()
    (path,) = plan("-bios bios-256k.bin").reads
    assert path.stat().st_size == 256 << 10


def test_the_files_below_a_qcow2_disk_are_followed(plan, folder):
    backing_format, data_file = 0xE2792ACA, 0x44415441
    qcow2(folder / "top", "esp/middle", [(backing_format, b"qcow2")])
    qcow2(folder / "esp/middle", "../a.img", [(backing_format, b"raw")])
    assert [path.name for path in plan("top").reads] == ["top", "middle", "a.img"]
    assert plan("-drive file=top,format=raw").reads == [folder / "top"]
    for backing, extensions, words in [
        ("nbd:example.invalid:1", [(backing_format, b"raw")], "not a file on this computer"),
        ("a.img", [], "which other files"),
        ("", [(data_file, b"a.img")], "which other files"),
        ("a.img", [(backing_format, b"vmdk")], "only raw and qcow2"),
        ("middle", [(backing_format, b"qcow2")], "loop"),
    ]:
        qcow2(folder / "esp/middle", backing.replace("a.img", "../a.img"), extensions)
        with pytest.raises(InputError, match=words):
            plan("top")


def test_text_goes_to_wsbe_and_to_the_users_files(plan, folder):
    made = plan(
        "-serial chardev:c -serial tcp::4444,server -debugcon stdio -parallel file:/dev/null "
        "-chardev stdio,id=c,mux=on,logfile=com1.log,logappend=on -d int -trace 'ps2_*' -D q.log"
    )
    assert list(made.ports.values()) == [
        Port(is_logged=True),
        Port(),
        Port(is_logged=True, file=folder / "com1.log", appends=True),
        Port(),
    ]
    assert (made.log_items, made.log_file) == (["int", "trace:ps2_*"], folder / "q.log")
    assert not re.search("log|tcp|stdio", " ".join(made.arguments))


@pytest.mark.parametrize(
    "cd", ["-cdrom os.iso", "-drive if=none,id=c,file=os.iso -device ide-cd,drive=c,bus=ide.1"]
)
def test_a_cd_is_on_scsi_only_under_uefi(cd, safe):
    assert "scsi" not in safe(f"{cd} -bios rom.bin")
    under_uefi = safe(f"{cd} -bios uefi.fd")
    assert "scsi-cd" in under_uefi
    assert not re.search("ide|index=2", under_uefi)


def test_equal_hardware_has_one_name(plan):
    name = machine_name(plan("-M q35 -m 2G -hda a.img -cdrom os.iso -cpu host -serial stdio"))
    assert name == "q35 2048m cpu=max e1000e ide-cd ide-disk defaults"
    alike = "-cpu max -drive file=b.img,media=cdrom os.elf -m 2048 -machine type=q35 -vga std"
    assert machine_name(plan(alike)) == name
    for other in ("-m 1G", "-M pc", "-vga cirrus", "-bios uefi.fd", "-global VGA.xres=800"):
        assert machine_name(plan(f"{alike} {other}")) != name


def test_the_table_knows_which_flags_of_this_qemu_take_a_value():
    need_qemu()
    usage = subprocess.run(["qemu-system-x86_64", "-help"], capture_output=True, text=True).stdout
    # In the list of flags, a value follows after one space, and a description after more.
    listed = {name: bool(value) for name, value in re.findall(r"(?m)^-([\w-]+)([ /]\S)?", usage)}
    odd = {
        "h",
        "M",  # listed by QEMU 11 only "as -machine", whose value it takes
        "async-teardown",
        "only-migratable",
        "enable-sync-profile",
        "xen-domid-restrict",
        "audio-help",
    }
    known = {name.rstrip("="): name.endswith("=") for name in RULES}
    assert len(listed.keys() & known.keys()) > 80
    assert not {
        name for name in listed.keys() - odd if known.get(name, listed[name]) != listed[name]
    }


PIECES = [*',=:. {}"', ",,", "file", "id", "fat:", "rw:", "on", "no", "driver", "chardev", "e1000"]


@given(st.sampled_from(sorted(RULES)), st.lists(st.sampled_from(PIECES), max_size=8), st.booleans())
def test_any_value_gives_a_plan_or_one_line(name, pieces, whole):
    words = [f"-{name.rstrip('=')}", "".join(pieces)]
    try:
        made = rewrite(Source("qemu", words, Path(__file__).parent, whole))
    except InputError as error:
        assert str(error).startswith("qemu: ")
    else:
        assert machine_name(made).startswith("pc 128m")
