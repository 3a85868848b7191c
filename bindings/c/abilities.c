/* Changes to flights, without the link. Actor 1 stands at the origin, and actor 2 is 20 m along X. */
#include <string.h>

#include "check.h"

enum { MISSILE, BOLT, SHARD, BOMB };
enum { BARRIER = 3, TURRET = 4, KINDS = 16 };

static const char* const weapons =
    "weapon.missile = { speed = 20, damage = 60, homing = { turn = 180 } }\n"
    "weapon.bolt = { speed = 20, damage = 30, lifetime = 3 }\n"
    "weapon.shard = { speed = 20, damage = 0, lifetime = 0.2, pellets = 3 }\n"
    "weapon.bomb = { speed = 20, damage = 0, lifetime = 9, on_target = 'stick', remote = true, children = 'shard',"
    " splash = { radius = 3, damage = 100 } }";

typedef void (*Meet)(void* user, const TlEncounter* encounter, TlDecision* decision, TlChange* change);

typedef struct Game {
    TlContext* tl;
    TlHandle resolver, pool, shooter;
    TlTarget targets[3];
    Meet meet;
    double now;
    double barrier_health;
    /* By kind: how many there have been, and the last. */
    int event_count[KINDS], effect_count[KINDS];
    TlEvent event[KINDS];
    TlEffect effect[KINDS];
} Game;

static void carry_news(Game* game) {
    const TlShot* children = NULL;
    const TlEnding* endings = NULL;
    size_t count = 0;
    OK(tl_resolver_children(game->tl, game->resolver, sizeof *children, &children, &count));
    for (size_t index = 0; index < count; index++) {
        OK(tl_pool_show(game->tl, game->pool, children[index].bytes, children[index].length, false));
    }
    OK(tl_resolver_endings(game->tl, game->resolver, sizeof *endings, &endings, &count));
    for (size_t index = 0; index < count; index++) {
        OK(tl_pool_end(game->tl, game->pool, endings[index].bytes, endings[index].length));
    }
}

static void play(Game* game, int ticks) {
    const TlHitbox body = {.radius = 0.5};
    const TlPoses poses = {sizeof poses, sizeof(TlTarget), sizeof body, 3, 1, game->targets, &body};
    const TlRules rules = {.size = sizeof rules, .user = game, .meet = game->meet};
    for (; ticks > 0; ticks--) {
        const uint8_t* commands = NULL;
        const TlEvent* events = NULL;
        const TlEffect* effects = NULL;
        size_t count = 0;
        game->now += 0.02;
        OK(tl_pool_take_commands(game->tl, game->pool, &commands, &count));
        OK(tl_resolver_receive_commands(game->tl, game->resolver, 1, commands, count));
        OK(tl_record(game->tl, game->resolver, game->now, &poses));
        OK(tl_resolver_step_with(game->tl, game->resolver, NULL, &rules));
        OK(tl_events(game->tl, game->resolver, sizeof *events, &events, &count));
        for (size_t index = 0; index < count; index++) {
            game->event_count[events[index].kind]++;
            game->event[events[index].kind] = events[index];
        }
        carry_news(game);

        const TlFrame frame = {.size = sizeof frame, .view_time = game->now};
        OK(tl_trace(game->tl, game->pool, game->now, NULL));
        OK(tl_update(game->tl, game->pool, &frame, &poses));
        OK(tl_effects(game->tl, game->pool, sizeof *effects, &effects, &count));
        for (size_t index = 0; index < count; index++) {
            game->effect_count[effects[index].kind]++;
            game->effect[effects[index].kind] = effects[index];
        }
    }
}

static void start(Game* game) {
    *game = (Game){.tl = tl_context_create(),
                   .targets = {{.id = 1, .team = 1, .hitbox_count = 1},
                               {.id = 2, .team = 2, .hitbox_count = 1, .position = {20, 0, 0}},
                               {.id = BARRIER, .position = {10, 0, 0}}}};
    OK(tl_weapons_load(game->tl, (const uint8_t*)weapons, strlen(weapons)));
    OK(tl_resolver_create(game->tl, NULL, NULL, &game->resolver));
    OK(tl_pool_create(game->tl, NULL, NULL, &game->pool));
    OK(tl_shooter_create(game->tl, 1, 0, &game->shooter));
    play(game, 2);
}

static TlFire aim(const Game* game, uint32_t weapon, double up) {
    return (TlFire){.size = sizeof(TlFire), .weapon = weapon, .time = game->now, .direction = {1, up, 0}};
}

static TlShot shoot(Game* game, TlFire fire, const TlTerms* terms) {
    const TlShot* shots = NULL;
    size_t count = 0;
    OK(tl_fire(game->tl, game->shooter, &fire, NULL));
    OK(tl_shots(game->tl, game->shooter, sizeof *shots, &shots, &count));
    EXPECT(count == 1);
    OK(tl_pool_predict(game->tl, game->pool, shots->bytes, shots->length, 0));
    OK(tl_fire_shot(game->tl, game->resolver, shots->bytes, shots->length, terms));
    return *shots;
}

static void a_missile_homes(Game* game) {
    TlFire fire = aim(game, MISSILE, 0.5);
    fire.lock = 3;
    EXPECT(tl_fire(game->tl, game->shooter, &fire, NULL) == TL_STATUS_INVALID);
    fire.lock = TL_LOCK_TARGET;
    fire.lock_target = 2;
    const TlShot shot = shoot(game, fire, NULL);
    EXPECT(shot.lock == TL_LOCK_TARGET && shot.lock_target == 2 && shot.fuse == 0);
    play(game, 80);
    EXPECT(game->event[TL_EVENT_KIND_CHANGED].changed == TL_CHANGE_OUTCOME_STEERED);
    EXPECT(game->event_count[TL_EVENT_KIND_HIT] == 1 && game->event[TL_EVENT_KIND_HIT].target == 2);
    EXPECT(game->effect_count[TL_EFFECT_KIND_ACTIVATE] == 1 && game->effect[TL_EFFECT_KIND_IMPACT].direction.x > 0.9);
}

static void a_bomb_sticks_and_is_detonated(Game* game) {
    const TlProjectile* bombs = NULL;
    size_t count = 0;
    shoot(game, aim(game, BOMB, 0), NULL);
    play(game, 60);
    EXPECT(game->event[TL_EVENT_KIND_CHANGED].changed == TL_CHANGE_OUTCOME_ATTACHED);
    EXPECT(game->event[TL_EVENT_KIND_CHANGED].target == 2);
    game->targets[1].position.z = 1;
    play(game, 5);
    OK(tl_projectiles_of(game->tl, game->resolver, 1, 0, game->now, sizeof *bombs, &bombs, &count));
    EXPECT(count == 1 && bombs->carrier == 2 && bombs->team == 1 && close_to(bombs->position.z, 1, 0.02));

    OK(tl_detonate(game->tl, game->pool, 1, 0, game->now));
    play(game, 40);
    const TlEvent* child = &game->event[TL_EVENT_KIND_SHOT];
    EXPECT(game->event_count[TL_EVENT_KIND_BLAST] == 1 && game->effect_count[TL_EFFECT_KIND_BLAST] == 1);
    EXPECT(child->source.shooter == TL_CHILDREN && child->owner == 1 && child->source.weapon == SHARD);
    EXPECT(game->effect_count[TL_EFFECT_KIND_ACTIVATE] == 1 + 3);
    EXPECT(tl_detonate(game->tl, game->pool, 1, 0, game->now) == TL_STATUS_NOT_IN_FLIGHT);
}

static void a_bomb_drops_from_the_dead(Game* game) {
    shoot(game, aim(game, BOMB, 0), NULL);
    play(game, 60);
    OK(tl_resolver_died(game->tl, game->resolver, 2, game->now));
    play(game, 1);
    EXPECT(game->event[TL_EVENT_KIND_CHANGED].changed == TL_CHANGE_OUTCOME_DROPPED);
}

static void deflect(void* user, const TlEncounter* encounter, TlDecision* decision, TlChange* change) {
    EXPECT(user != NULL && !decision->pass);
    if (encounter->target == 2) {
        change->kind = TL_CHANGE_KIND_RELAUNCH;
        change->velocity.x = -encounter->velocity.x;
        change->has_owner = 1;
        change->owner_id = 2;
    }
}

static void a_deflect_takes_the_credit(Game* game) {
    const TlEvent* hit = &game->event[TL_EVENT_KIND_HIT];
    game->meet = deflect;
    shoot(game, aim(game, BOLT, 0), NULL);
    play(game, 120);
    EXPECT(game->event_count[TL_EVENT_KIND_HIT] == 1);
    EXPECT(hit->target == 1 && hit->owner == 2 && hit->source.shooter == 1);
    EXPECT(game->effect[TL_EFFECT_KIND_IMPACT].target == 1 && game->effect[TL_EFFECT_KIND_IMPACT].owner == 2);
}

static void absorb(void* user, const TlEncounter* encounter, TlDecision* decision, TlChange* change) {
    Game* game = user;
    EXPECT(change->kind == TL_CHANGE_KIND_NONE);
    if (encounter->material == tl_name("barrier")) {
        decision->pass = game->barrier_health <= 0;
        game->barrier_health -= decision->pass ? 0 : encounter->damage;
    }
}

static void a_barrier_breaks(Game* game) {
    game->meet = absorb;
    game->barrier_health = 50;
    game->targets[2].material = tl_name("barrier");
    game->targets[2].hitbox_count = 1;
    for (int shot = 0; shot < 3; shot++) {
        play(game, 10);
        shoot(game, aim(game, BOLT, 0), NULL);
    }
    play(game, 60);
    EXPECT(game->barrier_health == -10 && game->event_count[TL_EVENT_KIND_STRIKE] == 2);
    EXPECT(game->event_count[TL_EVENT_KIND_HIT] == 1);
}

static void boost_and_blunder(void* user, const TlEncounter* encounter, TlDecision* decision, TlChange* change) {
    if (encounter->material == TL_MATERIAL_FIELD) {
        EXPECT(user != NULL && encounter->owner == TURRET && encounter->team == 7);
        decision->extra_damage = 0.5;
        change->kind = 99;
    }
}

static void a_field_boosts_and_a_bad_decision_is_named(Game* game) {
    const TlTerms terms = {.size = sizeof terms, .team = 7, .has_owner = 1, .owner_id = TURRET};
    const TlWarning* warnings = NULL;
    size_t count = 0;
    game->meet = boost_and_blunder;
    game->targets[2].material = tl_name("<field>");
    game->targets[2].hitbox_count = 1;
    shoot(game, aim(game, BOLT, 0), &terms);
    play(game, 60);
    EXPECT(game->event[TL_EVENT_KIND_HIT].damage == 45 && game->event[TL_EVENT_KIND_HIT].owner == TURRET);
    OK(tl_warnings(game->tl, game->resolver, sizeof *warnings, &warnings, &count));
    EXPECT(count == 1 && warnings->kind == TL_WARNING_KIND_DECISION && strstr(warnings->message, "99") != NULL);
}

static void the_game_ends_a_flight(Game* game) {
    TlChange change = {.size = sizeof change};
    shoot(game, aim(game, BOLT, 1), NULL);
    play(game, 5);
    EXPECT(tl_detonate(game->tl, game->pool, 1, 0, game->now) == TL_STATUS_NOT_ALLOWED);
    EXPECT(tl_change(game->tl, game->resolver, 1, 0, 0, game->now, &change) == TL_STATUS_INVALID);
    change.kind = TL_CHANGE_KIND_END;
    EXPECT(tl_change(game->tl, game->resolver, 1, 0, 65536, game->now, &change) == TL_STATUS_INVALID);
    EXPECT(tl_change(game->tl, game->resolver, 1, 0, 1, game->now, &change) == TL_STATUS_NOT_IN_FLIGHT);
    OK(tl_change(game->tl, game->resolver, 1, 0, TL_ALL_PELLETS, game->now + 0.1, &change));
    play(game, 40);
    EXPECT(game->event[TL_EVENT_KIND_CHANGED].changed == TL_CHANGE_OUTCOME_ENDED);
    EXPECT(game->effect[TL_EFFECT_KIND_RELEASE].cause == TL_RELEASE_CAUSE_ENDED);
    EXPECT(tl_change(game->tl, game->resolver, 1, 0, 0, game->now, &change) == TL_STATUS_NOT_IN_FLIGHT);
}

int main(void) {
    static void (*const tests[])(Game*) = {
        a_missile_homes,
        a_bomb_sticks_and_is_detonated,
        a_bomb_drops_from_the_dead,
        a_deflect_takes_the_credit,
        a_barrier_breaks,
        a_field_boosts_and_a_bad_decision_is_named,
        the_game_ends_a_flight,
    };
    for (size_t index = 0; index < sizeof tests / sizeof *tests; index++) {
        Game game;
        start(&game);
        tests[index](&game);
        OK(tl_context_destroy(&game.tl));
    }
    return 0;
}
