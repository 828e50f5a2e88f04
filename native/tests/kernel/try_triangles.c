/* Meshes. The reference knows which pixels they cover, and what those get if nothing is
 * interpolated. Interpolated values only go into the digest, on which all builds must agree. */
#include "trial.h"

enum { PICTURE, DEPTH, STENCIL, TARGETS };

static int64_t limited(int32_t value, int32_t low, int32_t high)
{
    return value < low ? low : value > high ? high : value;
}

static int64_t reach(int32_t value)
{
    return limited(value, -WK_MAX_REACH, WK_MAX_REACH);
}

/* Positive if (x, y) is left of the edge, as seen on the screen. */
static int64_t side(wk_vertex from, wk_vertex to, int64_t x, int64_t y)
{
    return (reach(to.y) - reach(from.y)) * (x - reach(from.x)) -
           (reach(to.x) - reach(from.x)) * (y - reach(from.y));
}

/* A centre on the edge goes with the points just right of it or, failing that, just below. */
static bool keeps(wk_vertex from, wk_vertex to, int32_t x, int32_t y)
{
    int64_t at = side(from, to, x, y);
    if (!at)
        at = side(from, to, x + 1, y);
    return (at ? at : side(from, to, x, y + 1)) > 0;
}

static bool covers(const wk_mesh *mesh, uint32_t triangle, int32_t x, int32_t y)
{
    wk_vertex v[3];
    for (int i = 0; i < 3; i++) {
        uint32_t corner = mesh->corners[3 * triangle + i];
        if (corner >= mesh->vertex_count)
            return false;
        v[i] = mesh->vertices[corner];
    }
    x = x * WK_SUBPIXELS + WK_SUBPIXELS / 2, y = y * WK_SUBPIXELS + WK_SUBPIXELS / 2;
    int kept = 0;
    for (int i = 0; i < 3; i++)
        kept += keeps(v[i], v[(i + 1) % 3], x, y);
    int64_t area = side(v[0], v[1], reach(v[2].x), reach(v[2].y));
    return area > 0 ? kept == 3 : area < 0 && mesh->two_sided && kept == 0;
}

static int32_t any_subpixel(int32_t size)
{
    if (one_in(3))
        return between(-2, 2 * size + 2) * WK_SUBPIXELS / 2; /* Edges meet centres. */
    return any_coordinate(size * WK_SUBPIXELS);
}

static wk_mesh any_mesh(int32_t width, int32_t height, bool plain)
{
    wk_mesh mesh;
    mesh.vertex_count = below(10);
    mesh.triangle_count = below(10);
    mesh.index = (uint16_t)below(UINT16_MAX + 1);
    mesh.smooth = !plain && one_in(2);
    mesh.two_sided = one_in(2);

    wk_vertex *vertices = (wk_vertex *)allocate(mesh.vertex_count * sizeof *vertices, true);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        vertices[i].x = any_subpixel(width);
        vertices[i].y = any_subpixel(height);
        vertices[i].nearness = plain && i ? vertices->nearness : any_coordinate(WK_NEAREST);
    }
    uint32_t *corners = (uint32_t *)allocate(3 * mesh.triangle_count * sizeof *corners, true);
    for (uint32_t i = 0; i < 3 * mesh.triangle_count; i++)
        corners[i] = below(one_in(32) ? UINT32_MAX : mesh.vertex_count + 1);
    mesh.vertices = vertices, mesh.corners = corners;
    uint32_t colors = mesh.smooth ? mesh.vertex_count : mesh.triangle_count;
    mesh.colors = (uint32_t *)any_bytes(colors * sizeof *mesh.colors);
    return mesh;
}

void try_triangles(void)
{
    int32_t width = between(1, one_in(3) ? 9 : 70);
    int32_t height = between(1, 40);
    static const wk_format formats[TARGETS] = {WK_ARGB, WK_DEPTH, WK_INDEX};
    wk_surface drawn[TARGETS], expected[TARGETS];
    for (int i = 0; i < TARGETS; i++) {
        int32_t spare = between(0, 2); /* The mesh must keep to the smallest of the three. */
        drawn[i] = any_surface(formats[i], width + spare, height + 2 - spare);
    }
    EACH_PIXEL(&drawn[DEPTH], x, y)
        set(&drawn[DEPTH], x, y, noise() % (WK_NEAREST / 2));
    for (int i = 0; i < TARGETS; i++)
        expected[i] = copy_of(&drawn[i]);

    bool plain = one_in(2);
    wk_mesh mesh = any_mesh(width, height, plain);
    wk_rect clip = one_in(2) ? whole(drawn) : any_rect(width, height);
    wk_draw_mesh(&drawn[DEPTH], &drawn[STENCIL], &drawn[PICTURE], clip, &mesh); /* refused */
    wk_draw_mesh(&drawn[PICTURE], &drawn[DEPTH], &drawn[STENCIL], clip, &mesh);

    EACH_PIXEL(&drawn[PICTURE], x, y) {
        bool open = inside(clip, x, y) && inside(whole(&drawn[DEPTH]), x, y) &&
                    inside(whole(&drawn[STENCIL]), x, y);
        for (uint32_t t = 0; open && t < mesh.triangle_count; t++) {
            if (!covers(&mesh, t, x, y))
                continue;
            uint32_t nearness = (uint32_t)limited(mesh.vertices->nearness, 0, WK_NEAREST);
            if (!plain) {
                for (int i = 0; i < TARGETS; i++)
                    set(&expected[i], x, y, get(&drawn[i], x, y));
            } else if (nearness >= get(&expected[DEPTH], x, y)) {
                set(&expected[PICTURE], x, y, mesh.colors[t] | 0xFF000000);
                set(&expected[DEPTH], x, y, nearness);
                set(&expected[STENCIL], x, y, mesh.index);
            }
        }
    }
    for (int i = 0; i < TARGETS; i++)
        CHECK(same(&drawn[i], &expected[i]));
}
