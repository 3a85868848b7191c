/* What the C API does with bad handles, pointers, sizes and numbers. */
#include <string.h>

#include "check.h"

/* The call fails with this status, and the message of `handle` has these words in it. */
#define FAILS(call, status, handle, words) \
    EXPECT((call) == TL_STATUS_##status && strstr(tl_message(context, handle), words) != NULL)

static const char weapons[] = "weapon.rifle = { speed = 1000, damage = 25 }";
static TlContext* context;
static TlHandle server;
static TlHandle client;
static TlHandle resolver;
static TlHandle pool;
static TlHandle shooter;
static TlHandle view_clock;

static TlStatus load(const char* file) { return tl_weapons_load(context, (const uint8_t*)file, strlen(file)); }

/* Every function that takes a handle, with otherwise good arguments. */
static void every_call_gives(TlStatus status, TlContext* owner, TlHandle handle) {
    const TlFire fire = {.size = sizeof fire, .direction = {1, 0, 0}};
    const TlFrame frame = {.size = sizeof frame};
    const TlVec3 zero = {0, 0, 0};
    const TlBounds bounds = {zero, zero};
    const TlStatus found[] = {
        tl_destroy(owner, handle),
        tl_environment(owner, handle, NULL),
        tl_level_changed(owner, handle, bounds),
        tl_fire(owner, handle, &fire, NULL),
        tl_trigger(owner, handle, true, &fire, NULL),
        tl_ready_at(owner, handle, 0, NULL),
        tl_shots(owner, handle, sizeof(TlShot), NULL, NULL),
        tl_record(owner, handle, 0, NULL),
        tl_fire_shot(owner, handle, NULL, 0, NULL),
        tl_events(owner, handle, sizeof(TlEvent), NULL, NULL),
        tl_flight_counts(owner, handle, NULL),
        tl_server_join(owner, handle, 1),
        tl_server_leave(owner, handle, 1),
        tl_server_give(owner, handle, 1, NULL, 0),
        tl_server_died(owner, handle, 1, 0),
        tl_server_respawned(owner, handle, 1, 0),
        tl_server_limit_rewind(owner, handle, 1, 0),
        tl_server_receive(owner, handle, 1, NULL, 0),
        tl_server_step(owner, handle, 0, NULL, NULL),
        tl_server_send(owner, handle, sizeof(TlPacket), NULL, NULL),
        tl_server_client_counts(owner, handle, 1, NULL),
        tl_resolver_step(owner, handle, NULL),
        tl_resolver_endings(owner, handle, sizeof(TlEnding), NULL, NULL),
        tl_resolver_shooter_left(owner, handle, 1),
        tl_resolver_receive_claims(owner, handle, 1, NULL, 0),
        tl_claim_counts(owner, handle, 1, NULL),
        tl_checks_join(owner, handle, 1, 0),
        tl_checks_leave(owner, handle, 1),
        tl_checks_give(owner, handle, 1, NULL, 0),
        tl_checks_died(owner, handle, 1, 0),
        tl_checks_respawned(owner, handle, 1, 0),
        tl_checks_limit_rewind(owner, handle, 1, 0),
        tl_checks_set_round_trip(owner, handle, 1, 0),
        tl_checks_fire(owner, handle, handle, 1, NULL, 0, 0, NULL, NULL, NULL),
        tl_trace(owner, handle, 0, NULL),
        tl_update(owner, handle, &frame, NULL),
        tl_tracers(owner, handle, sizeof(TlTracer), NULL, NULL),
        tl_effects(owner, handle, sizeof(TlEffect), NULL, NULL),
        tl_release(owner, handle, 0, 0),
        tl_jump_to(owner, handle, 0),
        tl_set_catch_up(owner, handle, 0),
        tl_pool_counts(owner, handle, NULL),
        tl_client_receive(owner, handle, NULL, 0),
        tl_client_send(owner, handle, sizeof(TlPacket), NULL, NULL),
        tl_client_connection(owner, handle, NULL),
        tl_client_check_weapons(owner, handle),
        tl_pool_predict(owner, handle, NULL, 0, 0),
        tl_pool_show(owner, handle, NULL, 0, false),
        tl_pool_end(owner, handle, NULL, 0),
        tl_pool_cancel(owner, handle, 1, 0),
        tl_pool_settle(owner, handle, 0),
        tl_pool_take_claims(owner, handle, NULL, NULL),
        tl_clock_observe(owner, handle, 0, 0),
        tl_clock_advance(owner, handle, 0, NULL, NULL),
        tl_arc(owner, handle, &fire, NULL, sizeof(TlArcPoint), NULL, NULL),
        tl_down_range(owner, handle, &fire, 1, NULL),
        tl_aim(owner, handle, &fire, fire.direction, zero, false, NULL),
        tl_set_recorder(owner, handle, handle),
        tl_recorder_name_actor(owner, handle, 1, ""),
        tl_recorder_add_name(owner, handle, ""),
        tl_recorder_set_level(owner, handle, 0, NULL, 0),
        tl_recorder_finish(owner, handle),
        tl_recorder_take(owner, handle, NULL, NULL),
    };
    for (size_t index = 0; index < sizeof found / sizeof *found; index++) {
        EXPECT(found[index] == status);
    }
}

static void bad_handles(void) {
    TlContext* other = tl_context_create();
    TlHandle stale = 0;
    TlHandle foreign = 0;
    TlHandle next = 0;
    OK(tl_clock_create(other, 0.1, &foreign));
    OK(tl_clock_create(context, 0.1, &stale));
    OK(tl_destroy(context, stale));
    OK(tl_clock_create(context, 0.1, &next));
    every_call_gives(TL_STATUS_HANDLE, context, 0);
    every_call_gives(TL_STATUS_HANDLE, context, stale);
    every_call_gives(TL_STATUS_HANDLE, context, foreign);
    FAILS(tl_jump_to(context, stale, 0), HANDLE, stale, "destroyed");
    FAILS(tl_jump_to(context, server, 0), HANDLE, server, "is a server, but the call takes a client or a pool");
    FAILS(tl_server_join(context, resolver, 1), HANDLE, resolver, "is a resolver, but the call takes a server");

    OK(tl_context_destroy(&other));
    EXPECT(other == NULL && tl_context_destroy(&other) == TL_STATUS_NULL && tl_context_destroy(NULL) == TL_STATUS_NULL);
    every_call_gives(TL_STATUS_NULL, other, foreign);
    EXPECT(tl_client_create(other, NULL, &next) == TL_STATUS_NULL && next == 0);
    EXPECT(strcmp(tl_message(other, foreign), "the context is null") == 0);
}

static void each_handle_keeps_its_own_message(void) {
    FAILS(tl_server_leave(context, server, 9), NOT_FOUND, server, "actor 9");
    FAILS(tl_jump_to(context, client, NAN), INVALID, client, "the view time is NaN");
    FAILS(load("[weapon.x]\nspeed = 1\ndamge = 2"), FILE, 0, "line 3");
    EXPECT(strstr(tl_message(context, server), "actor 9") != NULL);
    EXPECT(strcmp(tl_message(context, view_clock), "") == 0);
}

static void null_pointers(void) {
    const TlLevel level = {.size = sizeof level};
    const TlPoses poses = {sizeof poses, sizeof(TlTarget), sizeof(TlHitbox), 1, 0, NULL, NULL};
    uint32_t weapon = 0;
    EXPECT(tl_name(NULL) == 0);
    FAILS(tl_client_create(context, NULL, NULL), NULL, 0, "the handle's place is null");
    FAILS(tl_weapons_load(context, NULL, 5), NULL, 0, "the file is null");
    FAILS(tl_weapon_find(context, NULL, &weapon), NULL, 0, "name is null");
    FAILS(tl_fire(context, shooter, NULL, NULL), NULL, shooter, "TlFire is null");
    FAILS(tl_events(context, server, sizeof(TlEvent), NULL, NULL), NULL, server, "is null");
    FAILS(tl_trace(context, pool, 0, &level), NULL, pool, "cast is null");
    FAILS(tl_record(context, server, 0, &poses), NULL, server, "TlTarget is null");
    FAILS(tl_client_receive(context, client, NULL, 5), NULL, client, "the packet is null");
}

static void bad_values(void) {
    const uint8_t noise[] = {0xff, 0xff, 0xff};
    const TlSpace space = {sizeof space, TL_AXIS_PLUS_X, TL_AXIS_MINUS_X, TL_AXIS_PLUS_Z, 1};
    TlContext* fresh = tl_context_create();
    TlHitbox hitbox = {.shape = 9, .radius = 1};
    TlTarget target = {.id = 4, .first_hitbox = 1, .hitbox_count = UINT32_MAX};
    const TlPoses poses = {sizeof poses, sizeof target, sizeof hitbox, 1, 1, &target, &hitbox};
    TlFire fire = {.size = sizeof fire, .weapon = 65536, .direction = {1, 0, 0}};
    TlClientSettings settings = {.size = sizeof settings};
    TlHandle made = 1;
    double time = 0;

    EXPECT(tl_set_space(fresh, &space) == TL_STATUS_INVALID && strstr(tl_message(fresh, 0), "different axes") != NULL);
    OK(tl_context_destroy(&fresh));
    FAILS(tl_set_space(context, &space), IN_USE, 0, "has handles");
    FAILS(tl_record(context, resolver, 0, &poses), INVALID, resolver, "shape is 9");
    hitbox.shape = TL_SHAPE_SPHERE;
    FAILS(tl_record(context, resolver, 0, &poses), INVALID, resolver, "target 4 takes 4294967295 hitboxes");
    target = (TlTarget){.team = 70000};
    FAILS(tl_record(context, resolver, 0, &poses), INVALID, resolver, "team is 70000");
    target = (TlTarget){.flags = 64};
    FAILS(tl_record(context, resolver, 0, &poses), INVALID, resolver, "flags 64");
    target = (TlTarget){.id = TL_NO_ACTOR};
    FAILS(tl_record(context, resolver, 0, &poses), INVALID, resolver, "TL_NO_ACTOR");
    FAILS(tl_server_join(context, server, TL_NO_ACTOR), INVALID, server, "TL_NO_ACTOR");
    FAILS(tl_shooter_create(context, TL_NO_ACTOR, 0, &made), INVALID, 0, "TL_NO_ACTOR");
    FAILS(tl_set_catch_up(context, client, -1), INVALID, client, "catch_up is -1");
    OK(tl_record(context, resolver, 0, NULL));
    FAILS(tl_record(context, resolver, 0, NULL), OUT_OF_ORDER, resolver, "does not follow");
    FAILS(tl_level_changed(context, pool, (TlBounds){.min = {NAN, 0, 0}}), INVALID, pool, "NaN");
    FAILS(tl_fire(context, shooter, &fire, NULL), NOT_FOUND, shooter, "weapon 65536");
    FAILS(tl_weapon_find(context, "\xff", &fire.weapon), INVALID, 0, "not UTF-8");
    fire.weapon = 0;
    FAILS(tl_fire(context, client, &fire, NULL), NOT_CONNECTED, client, "first packet");
    FAILS(tl_clock_advance(context, view_clock, 0, &time, NULL), NOT_CONNECTED, view_clock, "no time stamp");
    FAILS(tl_pool_show(context, pool, NULL, 0, false), MALFORMED, pool, "malformed");
    EXPECT(tl_pool_end(context, pool, noise, sizeof noise) != TL_STATUS_OK);
    FAILS(tl_client_create(context, &settings, &made), INVALID, 0, "but must be from");
    EXPECT(made == 0);
}

/* A game that was built against a later header, whose structs have one more field. */
static void larger_structs(void) {
    struct {
        TlFire fire;
        uint64_t added;
    } later = {{.size = sizeof later, .direction = {1, 0, 0}}, 1};
    const struct LaterShot {
        TlShot shot;
        uint64_t added;
    }* shots = NULL;
    const TlShot* first = NULL;
    size_t count = 0;

    FAILS(tl_trigger(context, shooter, true, &later.fire, NULL), SIZE, shooter, "too old");
    later.added = 0;
    OK(tl_trigger(context, shooter, true, &later.fire, NULL));
    later.fire.time = 0.25;
    OK(tl_trigger(context, shooter, true, &later.fire, NULL));
    OK(tl_shots(context, shooter, sizeof *shots, &first, &count));
    shots = (const struct LaterShot*)first;
    EXPECT(count == 2 && shots[1].shot.number == 2 && shots[1].shot.time == 0.2 && shots[1].added == 0);

    later.fire.size = 0;
    FAILS(tl_fire(context, shooter, &later.fire, NULL), SIZE, shooter, "pass sizeof(TlFire)");
    FAILS(tl_shots(context, shooter, sizeof first->size, &first, &count), SIZE, shooter, "TlShot");
    EXPECT(first == NULL && count == 0);
}

static void meddle(void* user, const TlRay* rays, TlRayHit* hits, size_t count) {
    TlContext* copy = context;
    (void)rays, (void)hits, (void)count;
    FAILS(tl_resolver_step(context, resolver, NULL), BUSY, resolver, "callback");
    FAILS(tl_destroy(context, resolver), BUSY, resolver, "callback");
    FAILS(tl_context_destroy(&copy), BUSY, 0, "callback");
    FAILS(load(weapons), BUSY, 0, "callback");
    OK(tl_jump_to(context, pool, 0));
    OK(tl_destroy(context, view_clock));
    *(bool*)user = true;
}

static void calls_from_a_callback(void) {
    bool called = false;
    TlLevel level = {sizeof level, sizeof(TlRay), sizeof(TlRayHit), meddle, &called, {{0, 0, 0}, {0, 0, 0}}};
    const TlFire fire = {.size = sizeof fire, .direction = {1, 0, 0}};
    const TlArcPoint* points = NULL;
    size_t count = 0;
    level.bounds.max.y = NAN;
    FAILS(tl_resolver_step(context, resolver, &level), INVALID, resolver, "bounds is NaN");
    level.bounds.max.y = 0;
    OK(tl_arc(context, resolver, &fire, &level, sizeof *points, &points, &count));
    EXPECT(called && count == 2);
}

int main(void) {
    context = tl_context_create();
    OK(load(weapons));
    OK(tl_server_create(context, NULL, NULL, &server));
    OK(tl_client_create(context, NULL, &client));
    OK(tl_resolver_create(context, NULL, NULL, &resolver));
    OK(tl_pool_create(context, NULL, NULL, &pool));
    OK(tl_shooter_create(context, 1, 0, &shooter));
    OK(tl_clock_create(context, 0.1, &view_clock));
    bad_handles();
    each_handle_keeps_its_own_message();
    null_pointers();
    bad_values();
    larger_structs();
    calls_from_a_callback();
    OK(tl_context_destroy(&context));
    return 0;
}
