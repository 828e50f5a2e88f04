#include "loaded.h"

enum { PixelRedGreenBlueReserved8BitPerColor, PixelBlueGreenRedReserved8BitPerColor, PixelBitMask };

typedef struct {
    uint32_t Version, HorizontalResolution, VerticalResolution, PixelFormat, PixelInformation[4];
    uint32_t PixelsPerScanLine;
} EFI_GRAPHICS_OUTPUT_MODE_INFORMATION;

typedef struct {
    void *QueryMode, *SetMode, *Blt;
    struct {
        uint32_t MaxMode, Mode;
        EFI_GRAPHICS_OUTPUT_MODE_INFORMATION *Info;
        uint64_t SizeOfInfo, FrameBufferBase;
    } *Mode;
} EFI_GRAPHICS_OUTPUT_PROTOCOL;

typedef struct {
    void *unused[12];
    struct {
        void *unused[40];
        uint64_t (*LocateProtocol)(const void *guid, void *registration, void *found);
    } *BootServices;
} EFI_SYSTEM_TABLE;

static bool start(EFI_GRAPHICS_OUTPUT_PROTOCOL *gop)
{
#include "uefi.inc"
}

void enter(void *image, EFI_SYSTEM_TABLE *system)
{
    (void)image;
    /* 9042A9DE-23DC-4A38-96FB-7ADED080516A */
    static const uint32_t guid[] = {0x9042A9DE, 0x4A3823DC, 0xDE7AFB96, 0x6A5180D0};
    EFI_GRAPHICS_OUTPUT_PROTOCOL *gop;
    report(system->BootServices->LocateProtocol(guid, NULL, &gop) == 0 && start(gop));
}
