/* Claims and checks, with the link and without it, in Unreal's centimetres and axes.
 *
 * A target runs across the shooter's view at 4 m/s. The shooter's screen draws it 0.06 s before the view time, so a
 * shot at the middle of the drawn head passes the recorded one by 12 cm. */
#include <string.h>

#include "check.h"

enum { SHOOTER = 1, RUNNER = 2 };
typedef enum Route { LINK, OWN_ROUTE } Route;

static const double tick_length = 0.02;
static const double view_lag = 0.1;
static const double drawn_late = 0.06;
static const uint32_t rail = 0;

typedef struct Letter {
    size_t length;
    uint8_t bytes[128];
} Letter;

typedef struct Match {
    Route route;
    TlContext* context;
    /* A server and a client, or a resolver and a pool with the two parts below. */
    TlHandle authority;
    TlHandle viewer;
    TlHandle checks;
    TlHandle shooter;
    TlRules rules;
    double now;
    /* Without the link: the last shot, whether it is on its way, and what the checks made of it. */
    Letter shot;
    bool shot_is_sent;
    TlChecked checked;
    int hits;
    TlEvent hit;
} Match;

static Letter letter_of(const uint8_t* bytes, size_t length) {
    Letter letter = {.length = length};
    EXPECT(length <= sizeof letter.bytes);
    memcpy(letter.bytes, bytes, length);
    return letter;
}

static TlVec3 runner_at(double time) { return (TlVec3){1000, 400 * time, 0}; }

/* Valid until the next call. */
static const TlPoses* poses_at(double time) {
    static TlHitbox hitboxes[2] = {{.radius = 12}, {.center = {0, 0, -60}, .radius = 30}};
    static TlTarget targets[2] = {{.id = SHOOTER}, {.id = RUNNER, .hitbox_count = 2}};
    static const TlPoses poses = {sizeof poses, sizeof *targets, sizeof *hitboxes, 2, 2, targets, hitboxes};
    hitboxes[0].zone = tl_name("head");
    hitboxes[1].zone = tl_name("body");
    targets[1].position = runner_at(time);
    return &poses;
}

static TlStatus check_shot(Match* match, uint32_t client) {
    match->checked = (TlChecked){.size = sizeof match->checked};
    return tl_checks_fire(match->context, match->checks, match->authority, client, match->shot.bytes,
                          match->shot.length, match->now, NULL, &match->rules, &match->checked);
}

static void step_over_the_link(Match* match) {
    const TlPacket* packets = NULL;
    size_t count = 0;
    OK(tl_client_send(match->context, match->viewer, sizeof *packets, &packets, &count));
    for (size_t index = 0; index < count; index++) {
        OK(tl_server_receive(match->context, match->authority, SHOOTER, packets[index].bytes, packets[index].length));
    }
    OK(tl_server_step(match->context, match->authority, match->now, NULL, &match->rules));
    OK(tl_server_send(match->context, match->authority, sizeof *packets, &packets, &count));
    for (size_t index = 0; index < count; index++) {
        OK(tl_client_receive(match->context, match->viewer, packets[index].bytes, packets[index].length));
    }
}

static void step_without_the_link(Match* match) {
    const uint8_t* claims = NULL;
    size_t length = 0;
    if (match->shot_is_sent) {
        OK(check_shot(match, SHOOTER));
        match->shot_is_sent = false;
    }
    if (tl_pool_take_claims(match->context, match->viewer, &claims, &length) != TL_STATUS_CLAIMS_OFF) {
        OK(tl_resolver_receive_claims(match->context, match->authority, SHOOTER, claims, length));
    }
    OK(tl_resolver_step(match->context, match->authority, NULL));
}

static void server_tick(Match* match) {
    const TlEvent* events = NULL;
    size_t count = 0;
    match->now += tick_length;
    OK(tl_record(match->context, match->authority, match->now, poses_at(match->now)));
    (match->route == LINK ? step_over_the_link : step_without_the_link)(match);
    OK(tl_events(match->context, match->authority, sizeof *events, &events, &count));
    for (size_t index = 0; index < count; index++) {
        if (events[index].kind == TL_EVENT_KIND_HIT) {
            match->hit = events[index];
            match->hits++;
        }
    }
}

static void draw(Match* match) {
    const TlFrame frame = {.size = sizeof frame, .view_time = match->now - view_lag};
    OK(tl_trace(match->context, match->viewer, frame.view_time, NULL));
    OK(tl_update(match->context, match->viewer, &frame, poses_at(frame.view_time - drawn_late)));
}

static void play(Match* match, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        server_tick(match);
        draw(match);
    }
}

/* Fires at the middle of the drawn head, and waits for what comes of it. */
static void shoot(Match* match) {
    server_tick(match);
    const double time = match->now - view_lag;
    const TlFire fire = {.size = sizeof fire, .weapon = rail, .time = time, .direction = runner_at(time - drawn_late)};
    OK(tl_fire(match->context, match->route == LINK ? match->viewer : match->shooter, &fire, NULL));
    if (match->route == OWN_ROUTE) {
        const TlShot* shots = NULL;
        size_t count = 0;
        OK(tl_shots(match->context, match->shooter, sizeof *shots, &shots, &count));
        EXPECT(count == 1);
        OK(tl_pool_predict(match->context, match->viewer, shots->bytes, shots->length, 0));
        match->shot = letter_of(shots->bytes, shots->length);
        match->shot_is_sent = true;
    }
    draw(match);
    play(match, 30);
}

static TlContext* unreal(void) {
    const char* file = "weapon.rail = { speed = 'instant', damage = 40, zones = { head = 2 } }";
    const TlSpace space = {sizeof space, TL_AXIS_PLUS_Y, TL_AXIS_PLUS_Z, TL_AXIS_PLUS_X, 100};
    TlContext* context = tl_context_create();
    OK(tl_set_space(context, &space));
    OK(tl_weapons_load(context, (const uint8_t*)file, strlen(file)));
    return context;
}

static TlTolerance tolerance(double slack, double window) {
    return (TlTolerance){.enabled = 1, .slack = slack, .window = window};
}

static const TlTolerance off = {0, 0, 0, 0};

static Match start(Route route, TlTolerance claims) {
    Match match = {.route = route, .context = unreal(), .rules = {.size = sizeof(TlRules)}, .now = -0.5};
    TlContext* context = match.context;
    TlServerSettings server = {.size = sizeof server};
    TlClientSettings client = {.size = sizeof client};
    OK(tl_server_defaults(context, &server));
    OK(tl_client_defaults(context, &client));
    server.claims.enabled = claims.enabled;
    server.claims.slack = claims.slack;
    server.claims.window = claims.window;
    if (route == LINK) {
        OK(tl_server_create(context, NULL, &server, &match.authority));
        OK(tl_client_create(context, &client, &match.viewer));
        OK(tl_server_join(context, match.authority, SHOOTER));
        OK(tl_server_give(context, match.authority, SHOOTER, &rail, 1));
    } else {
        client.claims = server.claims;
        OK(tl_resolver_create(context, NULL, &server, &match.authority));
        OK(tl_checks_create(context, &server, &match.checks));
        OK(tl_pool_create(context, NULL, &client, &match.viewer));
        OK(tl_shooter_create(context, SHOOTER, 0, &match.shooter));
        OK(tl_checks_join(context, match.checks, SHOOTER, match.now));
        OK(tl_checks_give(context, match.checks, SHOOTER, &rail, 1));
    }
    play(&match, 30);
    return match;
}

typedef enum Finding { UNCLAIMED, REFUSED, GRANTED } Finding;

/* Plays the shot, and ends the match. */
static Finding finding_of(Match match) {
    TlClaimCounts counts = {.size = sizeof counts};
    shoot(&match);
    /* A claim for a shot that takes none is refused only once it has waited for that shot. */
    play(&match, 60);
    OK(tl_claim_counts(match.context, match.authority, SHOOTER, &counts));
    OK(tl_context_destroy(&match.context));
    EXPECT(counts.made <= 1 && !counts.suspected && match.hits == (int)(counts.made - counts.refused));
    if (match.hits == 0) {
        return counts.made == 0 ? UNCLAIMED : REFUSED;
    }
    EXPECT(match.hit.claimed && match.hit.target == RUNNER && match.hit.zone == tl_name("head"));
    EXPECT(match.hit.damage == 80 && close_to(match.hit.at.x, 1000, 15));
    return GRANTED;
}

static void a_late_screens_headshot_counts(Route route) {
    EXPECT(finding_of(start(route, off)) == UNCLAIMED);
    EXPECT(finding_of(start(route, tolerance(1, 0.1))) == GRANTED);
}

static void slack_is_in_the_games_units(Route route) {
    EXPECT(finding_of(start(route, tolerance(10, 0))) == REFUSED);
    EXPECT(finding_of(start(route, tolerance(14, 0))) == GRANTED);
}

static void set_tolerance(void* wanted, const TlShot* shot, TlVerdict* verdict, TlTerms* terms) {
    EXPECT(shot->shooter == SHOOTER && !verdict->clamped);
    EXPECT(terms->claims.enabled && close_to(terms->claims.slack, 3, 1e-9) && terms->claims.window == 0.01);
    terms->claims = *(TlTolerance*)wanted;
}

static Finding ruled(Route route, TlTolerance wanted, double rewind_limit) {
    Match match = start(route, tolerance(3, 0.01));
    match.rules.judge = set_tolerance;
    match.rules.user = &wanted;
    OK(route == LINK ? tl_server_limit_rewind(match.context, match.authority, SHOOTER, rewind_limit)
                     : tl_checks_limit_rewind(match.context, match.checks, SHOOTER, rewind_limit));
    return finding_of(match);
}

static void the_rules_set_a_shots_tolerance(Route route) {
    EXPECT(ruled(route, tolerance(10, 0), INFINITY) == REFUSED);
    EXPECT(ruled(route, tolerance(14, 0), INFINITY) == GRANTED);
    EXPECT(ruled(route, (TlTolerance){.enabled = 0, .slack = 14}, INFINITY) == REFUSED);
}

static void the_window_stops_at_the_rewind_limit(Route route) {
    const double age_on_arrival = view_lag + tick_length;
    EXPECT(ruled(route, tolerance(1, 0.1), age_on_arrival + drawn_late) == GRANTED);
    EXPECT(ruled(route, tolerance(1, 0.1), age_on_arrival + 0.01) == REFUSED);
}

static void a_trusted_shot_takes_claims_by_its_terms(void) {
    for (uint32_t enabled = 0; enabled <= 1; enabled++) {
        Match match = start(OWN_ROUTE, tolerance(1, 0));
        const TlTerms terms = {.size = sizeof terms, .claims = {.enabled = enabled, .slack = 14}};
        const double time = match.now - view_lag;
        const TlFire fire = {
            .size = sizeof fire, .time = time + 0.01, .direction = runner_at(time + 0.01 - drawn_late)};
        const TlShot* shots = NULL;
        size_t count = 0;
        OK(tl_fire(match.context, match.shooter, &fire, NULL));
        OK(tl_shots(match.context, match.shooter, sizeof *shots, &shots, &count));
        OK(tl_pool_predict(match.context, match.viewer, shots->bytes, shots->length, 0));
        OK(tl_fire_shot(match.context, match.authority, shots->bytes, shots->length, &terms));
        play(&match, 30);
        EXPECT(match.hits == (int)enabled && match.hit.claimed == enabled);
        OK(tl_context_destroy(&match.context));
    }
}

static void a_repeated_shot_is_refused(void) {
    Match match = start(OWN_ROUTE, tolerance(1, 0.1));
    shoot(&match);
    EXPECT(match.checked.reason == TL_REASON_NONE && !match.checked.clamped);
    EXPECT(match.checked.length == match.shot.length);
    EXPECT(memcmp(match.checked.bytes, match.shot.bytes, match.shot.length) == 0);
    match.shot_is_sent = true;
    play(&match, 30);
    EXPECT(match.checked.reason == TL_REASON_REPEAT && match.checked.bytes == NULL && match.hits == 1);

    /* A server trusts the game's own shooters, but not twice. */
    TlHandle server = 0;
    OK(tl_server_create(match.context, NULL, NULL, &server));
    OK(tl_fire_shot(match.context, server, match.shot.bytes, match.shot.length, NULL));
    EXPECT(tl_fire_shot(match.context, server, match.shot.bytes, match.shot.length, NULL) == TL_STATUS_FIRED_ALREADY);
    OK(tl_context_destroy(&match.context));
}

static TlReason reason_for_a_shot(Match* match) {
    shoot(match);
    return match->checked.reason;
}

static void spoil_the_terms(void* user, const TlShot* shot, TlVerdict* verdict, TlTerms* terms) {
    const Match* match = user;
    EXPECT(shot->weapon == rail && !verdict->refuse);
    EXPECT(tl_resolver_step(match->context, match->authority, NULL) == TL_STATUS_BUSY);
    EXPECT(tl_destroy(match->context, match->authority) == TL_STATUS_BUSY);
    terms->claims = tolerance(NAN, 0);
}

static void the_checks_know_weapons_lives_and_rewind(void) {
    Match match = start(OWN_ROUTE, off);
    TlShot flown = {.size = sizeof flown};
    TlShot sent = {.size = sizeof sent};
    OK(tl_checks_give(match.context, match.checks, SHOOTER, NULL, 0));
    play(&match, 150);
    EXPECT(reason_for_a_shot(&match) == TL_REASON_WEAPON);
    OK(tl_checks_give(match.context, match.checks, SHOOTER, &rail, 1));
    OK(tl_checks_died(match.context, match.checks, SHOOTER, match.now - 0.5));
    EXPECT(reason_for_a_shot(&match) == TL_REASON_DEAD);
    OK(tl_checks_respawned(match.context, match.checks, SHOOTER, match.now - 0.5));

    OK(tl_checks_limit_rewind(match.context, match.checks, SHOOTER, 0.05));
    EXPECT(reason_for_a_shot(&match) == TL_REASON_NONE && match.checked.clamped);
    OK(tl_shot_read(match.context, match.checked.bytes, match.checked.length, &flown));
    OK(tl_shot_read(match.context, match.shot.bytes, match.shot.length, &sent));
    EXPECT(close_to(flown.time - sent.time, view_lag + tick_length - 0.05, 0.001));

    match.rules = (TlRules){.size = sizeof match.rules, .judge = spoil_the_terms, .user = &match};
    EXPECT(reason_for_a_shot(&match) == TL_REASON_GAME);
    OK(tl_checks_leave(match.context, match.checks, SHOOTER));
    EXPECT(check_shot(&match, SHOOTER) == TL_STATUS_NOT_FOUND);
    OK(tl_context_destroy(&match.context));
}

static bool says(const Match* match, TlHandle handle, const char* words) {
    return strstr(tl_message(match->context, handle), words) != NULL;
}

static void mistakes_name_their_cause(void) {
    Match match = start(OWN_ROUTE, tolerance(1, 0.1));
    TlContext* context = match.context;
    const uint8_t noise[3] = {0xff, 0xff, 0xff};
    TlServerSettings settings = {.size = sizeof settings};
    TlClaimCounts counts = {.size = sizeof counts};
    TlHandle made = 0;
    shoot(&match);
    OK(tl_checks_join(context, match.checks, RUNNER, match.now));
    EXPECT(check_shot(&match, RUNNER) == TL_STATUS_MALFORMED && says(&match, match.checks, "another shooter"));
    EXPECT(match.checked.reason != TL_REASON_NONE);
    EXPECT(tl_checks_set_round_trip(context, match.checks, SHOOTER, -1) == TL_STATUS_INVALID);
    EXPECT(tl_resolver_receive_claims(context, match.authority, SHOOTER, noise, sizeof noise) != TL_STATUS_OK);
    match.authority = match.viewer;
    EXPECT(check_shot(&match, SHOOTER) == TL_STATUS_HANDLE && says(&match, match.checks, "takes a resolver"));

    OK(tl_resolver_create(context, NULL, NULL, &made));
    EXPECT(tl_resolver_receive_claims(context, made, SHOOTER, noise, sizeof noise) == TL_STATUS_CLAIMS_OFF);
    OK(tl_server_create(context, NULL, NULL, &made));
    EXPECT(tl_claim_counts(context, made, SHOOTER, &counts) == TL_STATUS_NOT_FOUND);
    OK(tl_server_defaults(context, &settings));
    settings.claims.enabled = 1;
    settings.claims.slack = 1001;
    EXPECT(tl_checks_create(context, &settings, &made) == TL_STATUS_INVALID && says(&match, 0, "slack"));
    OK(tl_context_destroy(&match.context));
}

static void the_default_slack_is_in_the_games_units(void) {
    TlContext* contexts[2] = {tl_context_create(), unreal()};
    TlServerSettings metres = {.size = sizeof metres};
    TlClientSettings centimetres = {.size = sizeof centimetres};
    OK(tl_server_defaults(contexts[0], &metres));
    OK(tl_client_defaults(contexts[1], &centimetres));
    EXPECT(!metres.claims.enabled && !centimetres.claims.enabled && metres.claims.slack > 0);
    EXPECT(centimetres.claims.slack == 100 * metres.claims.slack && centimetres.claims.window == metres.claims.window);
    OK(tl_context_destroy(&contexts[0]));
    OK(tl_context_destroy(&contexts[1]));
}

int main(void) {
    for (Route route = LINK; route <= OWN_ROUTE; route++) {
        a_late_screens_headshot_counts(route);
        slack_is_in_the_games_units(route);
        the_rules_set_a_shots_tolerance(route);
        the_window_stops_at_the_rewind_limit(route);
    }
    a_trusted_shot_takes_claims_by_its_terms();
    a_repeated_shot_is_refused();
    the_checks_know_weapons_lives_and_rewind();
    mistakes_name_their_cause();
    the_default_slack_is_in_the_games_units();
    return 0;
}
