/* A game that was built against the header of 0.1, and uses each struct that has grown since.
 *
 * Those are on the heap at their old sizes, so that valgrind sees any byte that the library touches beyond them. */
#include <string.h>

#include "../check.h"

static void* sized(size_t bytes) {
    uint32_t* size = calloc(1, bytes);
    EXPECT(size != NULL);
    *size = (uint32_t)bytes;
    return size;
}

static void double_the_damage(void* user, const TlShot* shot, TlVerdict* verdict, TlTerms* terms) {
    EXPECT(user == NULL && shot->shooter == 1 && !verdict->refuse);
    /* Otherwise this was built against today's header. */
    EXPECT(terms->size > sizeof *terms);
    *terms = (TlTerms){.size = sizeof *terms, .extra_damage = 1, .tag = 7};
}

int main(void) {
    const char* file = "weapon.rail = { speed = 'instant', damage = 10 }";
    const uint32_t rail = 0;
    const TlHitbox body = {.radius = 0.5};
    const TlTarget targets[2] = {{.id = 1}, {.id = 2, .hitbox_count = 1, .position = {10, 0, 0}}};
    const TlPoses poses = {sizeof poses, sizeof *targets, sizeof body, 2, 1, targets, &body};
    const TlRules rules = {.size = sizeof rules, .judge = double_the_damage};
    TlContext* context = tl_context_create();
    TlServerSettings* server_settings = sized(sizeof *server_settings);
    TlClientSettings* client_settings = sized(sizeof *client_settings);
    TlTerms* terms = sized(sizeof *terms);
    TlHandle server = 0;
    TlHandle client = 0;
    TlHandle turret = 0;
    OK(tl_weapons_load(context, (const uint8_t*)file, strlen(file)));
    OK(tl_server_defaults(context, server_settings));
    OK(tl_client_defaults(context, client_settings));
    OK(tl_server_create(context, NULL, server_settings, &server));
    OK(tl_client_create(context, client_settings, &client));
    OK(tl_shooter_create(context, 3, 0, &turret));
    OK(tl_server_join(context, server, 1));
    OK(tl_server_give(context, server, 1, &rail, 1));
    terms->extra_damage = 2;
    terms->tag = 8;

    const TlEvent* events = NULL;
    const TlPacket* packets = NULL;
    const TlShot* shots = NULL;
    size_t count = 0;
    OK(tl_record(context, server, 0, &poses));
    OK(tl_server_step(context, server, 0, NULL, &rules));
    OK(tl_server_send(context, server, sizeof *packets, &packets, &count));
    OK(tl_client_receive(context, client, packets->bytes, packets->length));
    const TlFire fire = {.size = sizeof fire, .weapon = rail, .direction = {1, 0, 0}};
    OK(tl_fire(context, client, &fire, NULL));
    OK(tl_client_send(context, client, sizeof *packets, &packets, &count));
    OK(tl_server_receive(context, server, 1, packets->bytes, packets->length));
    OK(tl_fire(context, turret, &fire, NULL));
    OK(tl_shots(context, turret, sizeof *shots, &shots, &count));
    OK(tl_fire_shot(context, server, shots->bytes, shots->length, terms));

    /* Claims are off, so both hits come at once, though the client has drawn no frame. */
    OK(tl_record(context, server, 0.02, &poses));
    OK(tl_server_step(context, server, 0.02, NULL, &rules));
    OK(tl_events(context, server, sizeof *events, &events, &count));
    EXPECT(count == 4 && events[2].kind == TL_EVENT_KIND_HIT && events[3].kind == TL_EVENT_KIND_HIT);
    EXPECT(events[2].damage == 20 && events[2].source.tag == 7 && events[3].damage == 30 && events[3].source.tag == 8);

    free(server_settings);
    free(client_settings);
    free(terms);
    OK(tl_context_destroy(&context));
    return 0;
}
