/* A player walks a loop through the built-in forest. Patches are loaded as they come into view and
 * freed as they leave it. Nothing is saved, and yet each is the same when the player comes back. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "cairnpack.h"

enum { VIEW = 1, ACROSS = 2 * VIEW + 1, STEPS = 400, MOST_SEEN = 256 };

typedef struct {
    int64_t column, row;
    cairnpack_objects *objects;
} patch;

static void check(cairnpack_status status) {
    if (status != CAIRNPACK_OK) {
        fprintf(stderr, "error: %s\n", cairnpack_last_error());
        exit(EXIT_FAILURE);
    }
}

/* FNV-1a, over every bit of every object. */
static uint64_t digest_of(const cairnpack_objects *objects) {
    const unsigned char *bytes = (const unsigned char *)objects->items;
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < objects->count * sizeof(cairnpack_object); i++) {
        digest = (digest ^ bytes[i]) * UINT64_C(0x100000001b3);
    }
    return digest;
}

/* Where a game would spawn the objects, this compares them with those of an earlier visit. */
static void report(const patch *loaded) {
    static struct {
        int64_t column, row;
        uint64_t digest;
    } seen[MOST_SEEN];
    static size_t seen_count;

    uint64_t digest = digest_of(loaded->objects);
    printf("load %" PRId64 " %" PRId64 ": %zu objects, digest %016" PRIx64, loaded->column,
           loaded->row, loaded->objects->count, digest);
    for (size_t i = 0; i < seen_count; i++) {
        if (seen[i].column == loaded->column && seen[i].row == loaded->row) {
            puts(seen[i].digest == digest ? ", as before" : ", CHANGED");
            return;
        }
    }
    puts(", new");
    if (seen_count < MOST_SEEN) {
        seen[seen_count].column = loaded->column;
        seen[seen_count].row = loaded->row;
        seen[seen_count++].digest = digest;
    }
}

static int wrapped(int64_t index) { return (int)((index % ACROSS + ACROSS) % ACROSS); }

/* The slots wrap around, so a patch that comes into view takes that of one that has left. */
static void look_around(const cairnpack_world *world, patch slots[ACROSS][ACROSS],
                        int64_t own_column, int64_t own_row) {
    for (int64_t row = own_row - VIEW; row <= own_row + VIEW; row++) {
        for (int64_t column = own_column - VIEW; column <= own_column + VIEW; column++) {
            patch *slot = &slots[wrapped(row)][wrapped(column)];
            if (slot->objects && slot->column == column && slot->row == row) continue;
            if (slot->objects) printf("free %" PRId64 " %" PRId64 "\n", slot->column, slot->row);
            cairnpack_objects_free(slot->objects);
            slot->column = column;
            slot->row = row;
            check(cairnpack_world_patch(world, column, row, &slot->objects));
            report(slot);
        }
    }
}

int main(void) {
    cairnpack_scene *scene;
    cairnpack_world *world;
    check(cairnpack_scene_forest(&scene));
    check(cairnpack_scene_set_seed(scene, 42));
    check(cairnpack_world_new(scene, &world));
    cairnpack_scene_free(scene);

    double side;
    check(cairnpack_world_patch_size(world, &side));
    patch slots[ACROSS][ACROSS] = {{{0, 0, NULL}}};
    for (int step = 0; step <= STEPS; step++) {
        double angle = 6.283185307179586 * step / STEPS;
        double x = 200 * cos(angle), y = 200 * sin(angle) + 10;
        look_around(world, slots, (int64_t)floor(x / side), (int64_t)floor(y / side));
    }

    for (int row = 0; row < ACROSS; row++) {
        for (int column = 0; column < ACROSS; column++) {
            cairnpack_objects_free(slots[row][column].objects);
        }
    }
    cairnpack_world_free(world);
    return EXIT_SUCCESS;
}
