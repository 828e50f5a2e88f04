#include "font.h"

#define WIDTH 5

/* A byte a column, from left to right. Bit 0 is the top row. */
static const uint64_t glyphs[] = {
    0x0000000000, 0x00005F0000, 0x0003000300, 0x247E247E24, 0x242A7F2A12, /*   ! " # $ */
    0x6313086463, 0x324D4D3248, 0x0000030000, 0x00003E4100, 0x00413E0000, /* % & ' ( ) */
    0x082A1C2A08, 0x08083E0808, 0x0080400000, 0x0008080800, 0x0000400000, /* * + , - . */
    0x4030080601, 0x3E4149413E, 0x42427F4040, 0x7149494946, 0x4149494936, /* / 0 1 2 3 */
    0x1F10107F10, 0x4F49494931, 0x3E49494930, 0x0101710D03, 0x3649494936, /* 4 5 6 7 8 */
    0x064949493E, 0x0000440000, 0x0080440000, 0x0008142200, 0x1414141414, /* 9 : ; < = */
    0x0022140800, 0x0201590906, 0x3E415D554E, 0x7E0909097E, 0x7F49494936, /* > ? @ A B */
    0x3E41414141, 0x7F4141413E, 0x7F49494941, 0x7F09090901, 0x3E41414979, /* C D E F G */
    0x7F0808087F, 0x41417F4141, 0x204041413F, 0x7F08081463, 0x7F40404040, /* H I J K L */
    0x7F020C027F, 0x7F0608307F, 0x3E4141413E, 0x7F1111110E, 0x3E4141C1BE, /* M N O P Q */
    0x7F09091966, 0x4649494931, 0x01017F0101, 0x3F4040403F, 0x0738403807, /* R S T U V */
    0x7F2018207F, 0x6314081463, 0x0708780807, 0x6151494543, 0x00007F4100, /* W X Y Z [ */
    0x0106083040, 0x00417F0000, 0x0402010204, 0x8080808080, 0x0001020000, /* \ ] ^ _ ` */
    0x384444247C, 0x7F44444438, 0x3844444444, 0x384444447F, 0x3854545458, /* a b c d e */
    0x047E050501, 0x98A4A4A47C, 0x7F04040478, 0x00447D4000, 0x8080847D00, /* f g h i j */
    0x7F10102844, 0x00013F4040, 0x7C047C0478, 0x7C04040478, 0x3844444438, /* k l m n o */
    0xFC44444438, 0x38444444FC, 0x7C08040404, 0x4854545424, 0x043F444440, /* p q r s t */
    0x3C4040407C, 0x0C3040300C, 0x3C4038403C, 0x4428102844, 0x9CA0A0A07C, /* u v w x y */
    0x4464544C44, 0x0808364141, 0x0000FF0000, 0x4141360808, 0x0804040804, /* z { | } ~ */
};

void font_draw(const wk_surface *picture, int32_t x, int32_t y, const char *text, uint32_t color)
{
    uint8_t coverage[FONT_HEIGHT][WIDTH];
    wk_surface mask = {coverage, WIDTH, FONT_HEIGHT, WIDTH, WK_MASK};
    for (; *text && x < picture->width; text++, x += FONT_ADVANCE) {
        uint64_t glyph = glyphs[(*text >= ' ' && *text <= '~' ? *text : '?') - ' '];
        for (int column = WIDTH - 1; column >= 0; column--)
            for (int row = 0; row < FONT_HEIGHT; row++, glyph >>= 1)
                coverage[row][column] = glyph & 1 ? 255 : 0;
        wk_blend_mask(picture, (wk_rect){x, y, WIDTH, FONT_HEIGHT}, &mask, x, y, color);
    }
}
