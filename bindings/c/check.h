/* Assertions for the C and C++ tests, and the lines of the three-player transcript. */
#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <tracerline.h>

static inline void expect_at(bool holds, const char* what, const char* file, int line) {
    if (!holds) {
        (void)fprintf(stderr, "%s:%d: expected %s\n", file, line, what);
        exit(EXIT_FAILURE);
    }
}

#define EXPECT(condition) expect_at((bool)(condition), #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == TL_STATUS_OK)

static inline bool close_to(double value, double expected, double tolerance) {
    return fabs(value - expected) <= tolerance;
}

/* Takes a game's position or direction to the transcript's axes, in metres or as a unit vector. */
typedef TlVec3 (*Convert)(TlVec3 vector);

typedef struct Axes {
    Convert position;
    Convert direction;
} Axes;

static inline const char* known_name(uint32_t id) {
    static const char* const names[] = {"default", "shatter", "glass", "target", "body"};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        if (tl_name(names[index]) == id) {
            return names[index];
        }
    }
    return "?";
}

static inline void print_vector(const char* label, TlVec3 metres) {
    printf(" %s=%ld,%ld,%ld", label, lround(metres.x * 100), lround(metres.y * 100), lround(metres.z * 100));
}

static inline void print_event(const TlEvent* event, Axes axes) {
    const long time = lround(event->time * 1e4);
    if (event->kind == TL_EVENT_KIND_SHOT) {
        printf("server shot time=%ld shooter=%u", time, event->source.shooter);
    } else if (event->kind == TL_EVENT_KIND_HIT) {
        printf("server hit time=%ld shooter=%u target=%u zone=%s damage=%g", time, event->source.shooter, event->target,
               known_name(event->zone), event->damage);
        print_vector("at", axes.position(event->at));
    } else {
        EXPECT(event->kind == TL_EVENT_KIND_STRIKE && event->surface == 7);
        printf("server strike time=%ld material=%s", time, known_name(event->material));
        print_vector("at", axes.position(event->at));
        print_vector("normal", axes.direction(event->normal));
    }
    printf("\n");
}

static inline void print_effect(int viewer, int frame, const TlEffect* effect, Axes axes) {
    printf("viewer=%d frame=%d ", viewer, frame);
    if (effect->kind == TL_EFFECT_KIND_MUZZLE) {
        printf("muzzle tag=%d", (int)effect->source.tag);
        print_vector("at", axes.position(effect->at));
    } else if (effect->kind == TL_EFFECT_KIND_ACTIVATE) {
        printf("activate slot=%u generation=%u", effect->slot, effect->generation);
    } else if (effect->kind == TL_EFFECT_KIND_RELEASE) {
        EXPECT(effect->cause == TL_RELEASE_CAUSE_IMPACT);
        printf("release slot=%u", effect->slot);
    } else if (effect->kind == TL_EFFECT_KIND_IMPACT) {
        printf("impact cue=%s material=%s", known_name(effect->cue), known_name(effect->material));
        print_vector("at", axes.position(effect->at));
        print_vector("normal", axes.direction(effect->normal));
        printf(" predicted=%d", effect->predicted);
    } else {
        EXPECT(effect->kind == TL_EFFECT_KIND_CONFIRM);
        printf("confirm tag=%d target=%u damage=%g", (int)effect->source.tag, effect->target, effect->damage);
    }
    printf("\n");
}

static inline void print_tracer(int viewer, int frame, const TlTracer* tracer, Axes axes) {
    const TlVec3 head = {tracer->head.x, tracer->head.y, tracer->head.z};
    printf("viewer=%d frame=%d tracer", viewer, frame);
    print_vector("head", axes.position(head));
    printf("\n");
}

static inline void print_pool(int viewer, int frame, const TlPoolCounts* counts) {
    printf("viewer=%d frame=%d pool capacity=%u free=%u peak=%u evicted=%d\n", viewer, frame, counts->capacity,
           counts->free_slots, counts->peak, (int)counts->evicted);
}

#endif
