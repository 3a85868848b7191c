/* Records a turret's near miss in Unreal's units, and writes the recording to the file that is named. */
#include <string.h>

#include "check.h"

static void append(TlContext* tl, TlHandle recorder, FILE* file) {
    const uint8_t* bytes = NULL;
    size_t length = 0;
    OK(tl_recorder_take(tl, recorder, &bytes, &length));
    EXPECT(fwrite(bytes, 1, length, file) == length);
}

int main(int argc, char** argv) {
    const char* weapons = "weapon.rifle = { speed = 900, damage = 25 }";
    const TlSpace unreal = {sizeof unreal, TL_AXIS_PLUS_Y, TL_AXIS_PLUS_Z, TL_AXIS_PLUS_X, 100};
    const TlVec3 ground[3] = {{-500, -900, -160}, {-500, 900, -160}, {5000, 0, -160}};
    TlContext* tl = tl_context_create();
    TlHandle server = 0;
    TlHandle client = 0;
    TlHandle turret = 0;
    TlHandle recorder = 0;
    EXPECT(argc == 2);
    FILE* file = fopen(argv[1], "wb");
    EXPECT(file != NULL);
    OK(tl_set_space(tl, &unreal));
    OK(tl_weapons_load(tl, (const uint8_t*)weapons, strlen(weapons)));
    OK(tl_server_create(tl, NULL, NULL, &server));
    OK(tl_client_create(tl, NULL, &client));
    OK(tl_shooter_create(tl, 1, 0, &turret));

    OK(tl_recorder_create(tl, &recorder));
    OK(tl_set_recorder(tl, server, recorder));
    OK(tl_set_recorder(tl, client, recorder));
    OK(tl_recorder_name_actor(tl, recorder, 2, "Bob"));
    OK(tl_recorder_add_name(tl, recorder, "visor"));
    OK(tl_recorder_set_level(tl, recorder, 0, ground, 3));
    EXPECT(tl_set_recorder(tl, server, recorder) == TL_STATUS_FULL);
    EXPECT(tl_set_recorder(tl, turret, recorder) == TL_STATUS_HANDLE);
    EXPECT(tl_set_recorder(tl, server, server) == TL_STATUS_HANDLE);
    EXPECT(tl_recorder_add_name(tl, recorder, NULL) == TL_STATUS_NULL);
    EXPECT(tl_recorder_set_level(tl, recorder, 0, ground, 2) == TL_STATUS_INVALID);

    const TlHitbox visor = {.shape = TL_SHAPE_SPHERE, .zone = tl_name("visor"), .radius = 12};
    const TlTarget bob = {.id = 2, .position = {3000, 0, 16}, .hitbox_count = 1};
    const TlPoses poses = {sizeof poses, sizeof bob, sizeof visor, 1, 1, &bob, &visor};
    const TlFire fire = {.size = sizeof fire, .direction = {1, 0, 0}};
    const TlShot* shots = NULL;
    size_t count = 0;
    OK(tl_fire(tl, turret, &fire, NULL));
    OK(tl_shots(tl, turret, sizeof *shots, &shots, &count));
    OK(tl_fire_shot(tl, server, shots[0].bytes, shots[0].length, NULL));
    for (int tick = 0; tick < 90; tick++) {
        OK(tl_record(tl, server, tick / 60.0, &poses));
        OK(tl_server_step(tl, server, tick / 60.0, NULL, NULL));
        append(tl, recorder, file);
    }
    OK(tl_recorder_finish(tl, recorder));
    append(tl, recorder, file);
    EXPECT(fclose(file) == 0);

    /* The match outlives its recorder. */
    OK(tl_destroy(tl, recorder));
    OK(tl_server_step(tl, server, 2.0, NULL, NULL));
    OK(tl_context_destroy(&tl));
    return 0;
}
