/* The three-player case in C. Takes the weapons file, and prints the transcript that the Rust test writes. */
#include <string.h>

#include "check.h"

enum { PLAYERS = 3, MAX_IN_TRANSIT = 64 };

/* Ticks that a packet takes each way, and that the view is behind the server. */
static const int delay[PLAYERS] = {3, 2, 0};
static const int behind[PLAYERS] = {9, 8, 0};

typedef struct Letter {
    int due;
    size_t length;
    uint8_t bytes[900];
} Letter;

/* One way of one connection. */
typedef struct Wire {
    Letter letters[MAX_IN_TRANSIT];
    size_t sent;
    size_t taken;
} Wire;

typedef struct Match {
    TlContext* context;
    TlHandle server;
    TlHandle clients[PLAYERS];
    Wire up[PLAYERS];
    Wire down[PLAYERS];
    TlPoses poses;
    TlLevel level;
    uint32_t rifle;
} Match;

static void post(Wire* wire, int due, const TlPacket* packet) {
    Letter* letter = &wire->letters[wire->sent++ % MAX_IN_TRANSIT];
    EXPECT(wire->sent - wire->taken <= MAX_IN_TRANSIT && packet->length <= sizeof letter->bytes);
    letter->due = due;
    letter->length = packet->length;
    memcpy(letter->bytes, packet->bytes, packet->length);
}

static const Letter* take(Wire* wire, int tick) {
    const Letter* letter = &wire->letters[wire->taken % MAX_IN_TRANSIT];
    if (wire->taken == wire->sent || letter->due > tick) {
        return NULL;
    }
    wire->taken++;
    return letter;
}

/* A glass wall: the plane z = -20. */
static void cast(void* user, const TlRay* rays, TlRayHit* hits, size_t count) {
    (void)user;
    for (size_t index = 0; index < count; index++) {
        const double distance = (-20 - rays[index].origin.z) / rays[index].direction.z;
        if (distance >= 0 && distance <= rays[index].length) {
            hits[index] = (TlRayHit){
                .hit = 1, .material = tl_name("glass"), .distance = distance, .normal = {0, 0, 1}, .surface = 7};
        }
    }
}

static TlVec3 same(TlVec3 vector) { return vector; }

static const Axes axes = {same, same};

static void server_tick(Match* match, int tick) {
    const TlEvent* events = NULL;
    const TlPacket* packets = NULL;
    size_t count = 0;
    for (uint32_t player = 0; player < PLAYERS; player++) {
        for (const Letter* letter = NULL; (letter = take(&match->up[player], tick)) != NULL;) {
            OK(tl_server_receive(match->context, match->server, player + 1, letter->bytes, letter->length));
        }
    }
    OK(tl_record(match->context, match->server, tick / 60.0, &match->poses));
    OK(tl_server_step(match->context, match->server, tick / 60.0, &match->level, NULL));
    OK(tl_events(match->context, match->server, sizeof *events, &events, &count));
    for (size_t index = 0; index < count; index++) {
        print_event(&events[index], axes);
    }
    OK(tl_server_send(match->context, match->server, sizeof *packets, &packets, &count));
    for (size_t index = 0; index < count; index++) {
        const uint32_t player = packets[index].client - 1;
        post(&match->down[player], tick + delay[player], &packets[index]);
    }
}

static void client_frame(Match* match, int player, int tick) {
    TlContext* context = match->context;
    const TlHandle client = match->clients[player];
    const int number = tick - behind[player];
    const TlFrame frame = {.size = sizeof frame, .view_time = number / 60.0};
    const TlEffect* effects = NULL;
    const TlTracer* tracers = NULL;
    const TlPacket* packets = NULL;
    size_t count = 0;
    for (const Letter* letter = NULL; (letter = take(&match->down[player], tick)) != NULL;) {
        OK(tl_client_receive(context, client, letter->bytes, letter->length));
    }
    if (player == 0 && (number == 30 || number == 150)) {
        TlFire fire = {.size = sizeof fire, .weapon = match->rifle, .time = frame.view_time, .tag = (uint64_t)number};
        fire.direction = number == 30 ? (TlVec3){30, 0, 0} : (TlVec3){3, 2, -20};
        OK(tl_fire(context, client, &fire, NULL));
    }
    OK(tl_trace(context, client, frame.view_time, &match->level));
    OK(tl_update(context, client, &frame, &match->poses));
    OK(tl_effects(context, client, sizeof *effects, &effects, &count));
    for (size_t index = 0; index < count; index++) {
        print_effect(player + 1, number, &effects[index], axes);
    }
    OK(tl_tracers(context, client, sizeof *tracers, &tracers, &count));
    for (size_t index = 0; index < count; index++) {
        print_tracer(player + 1, number, &tracers[index], axes);
    }
    if (tick == 130 || tick == 180) {
        TlPoolCounts counts = {.size = sizeof counts};
        OK(tl_pool_counts(context, client, &counts));
        print_pool(player + 1, number, &counts);
    }
    OK(tl_client_send(context, client, sizeof *packets, &packets, &count));
    for (size_t index = 0; index < count; index++) {
        post(&match->up[player], tick + delay[player], &packets[index]);
    }
}

static void load_weapons(TlContext* context, const char* path) {
    uint8_t text[1024];
    FILE* file = fopen(path, "rb");
    EXPECT(file != NULL);
    const size_t length = fread(text, 1, sizeof text, file);
    EXPECT(fclose(file) == 0);
    OK(tl_weapons_load(context, text, length));
}

int main(int argc, char** argv) {
    static Match match;
    static const TlTarget targets[PLAYERS] = {{.id = 1, .hitbox_count = 1, .position = {0, 0, 0}},
                                              {.id = 2, .hitbox_count = 1, .position = {10, 0, 10}},
                                              {.id = 3, .hitbox_count = 1, .position = {30, 0, 0}}};
    static TlHitbox body = {.shape = TL_SHAPE_SPHERE, .radius = 0.5};
    EXPECT(argc == 2);
    body.zone = tl_name("body");
    match.poses = (TlPoses){sizeof(TlPoses), sizeof(TlTarget), sizeof(TlHitbox), PLAYERS, 1, targets, &body};
    match.level =
        (TlLevel){.size = sizeof(TlLevel), .ray_stride = sizeof(TlRay), .hit_stride = sizeof(TlRayHit), .cast = cast};
    match.context = tl_context_create();
    load_weapons(match.context, argv[1]);
    OK(tl_weapon_find(match.context, "rifle", &match.rifle));
    OK(tl_server_create(match.context, NULL, NULL, &match.server));
    for (uint32_t player = 0; player < PLAYERS; player++) {
        OK(tl_server_join(match.context, match.server, player + 1));
        OK(tl_server_give(match.context, match.server, player + 1, &match.rifle, 1));
        OK(tl_client_create(match.context, NULL, &match.clients[player]));
    }
    for (int tick = -60; tick <= 180; tick++) {
        server_tick(&match, tick);
        for (int player = 0; player < PLAYERS; player++) {
            client_frame(&match, player, tick);
        }
    }
    OK(tl_context_destroy(&match.context));
    return 0;
}
