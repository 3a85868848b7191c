/* Tracerline: projectiles for multiplayer games. docs/c.md is the manual.
 * Generated from crates/tracerline-c by bindings/generate. Do not edit.
 *
 * Ownership
 *   A context owns its handles. tl_destroy ends one, and tl_context_destroy ends them all. A handle that is 0,
 *   destroyed or of another context is an error, and so is a null context. The context is the one pointer that the
 *   library cannot check: do not use a copy of it after tl_context_destroy.
 *   The library copies what it needs from your pointers, and keeps none after a call returns.
 *   An array that it gives, and the bytes that its elements point to, belong to the handle. They are valid until the
 *   same function is next called on that handle, or the handle is destroyed. Never free them.
 *
 * Threads
 *   There are no globals and no threads. A context and its handles may be used from any thread, but from one at a
 *   time. Contexts share nothing. Callbacks run on the calling thread, before the call returns. They may use other
 *   handles, but not the one that called them, and must not throw or jump out.
 *
 * Growth
 *   Zero a struct, and set its `size` to its sizeof, also where the call fills it in. A `stride` is the sizeof of an
 *   array's element. Later releases add fields only at the end of a struct, so a game keeps working with a newer
 *   library. With an older one, setting a field that it does not know is an error. A struct that a callback is given
 *   has the library's size. TlVec3, TlVec3f, TlQuat, TlBounds, TlSource, TlClaimSettings and TlTolerance never
 *   change. An enum may gain values, so give each switch a default.
 *
 * Errors
 *   A call that fails has changed nothing but a counter, and tl_message names the cause. An array that it would have
 *   given is empty. No panic leaves the library.
 *
 * Units
 *   Lengths, speeds, directions and rotations are in the game's own units and axes, both ways: see tl_set_space.
 *   Times are in seconds on the server's timeline, and angles in degrees. Text is UTF-8 and ends with a zero.
 */

#ifndef TRACERLINE_H
#define TRACERLINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// `tl_name("<field>")`. As a target's `material` it makes a field, which stops and shields nothing. The rules' `meet`
// hears of each pellet that enters it.
#define TL_MATERIAL_FIELD 3542647489

// Stands where an event or an effect names no actor. No actor may have it as its id.
#define TL_NO_ACTOR 4294967295

// The `shooter` of every shot that a weapon's `children` key fires. It is no actor: read the `owner` beside it.
#define TL_CHILDREN 4294967295

// Stands for every pellet of a shot.
#define TL_ALL_PELLETS 4294967295

// What a call came to. After any value but `TL_STATUS_OK`, `tl_message` names the cause.
enum TlStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It worked.
    TL_STATUS_OK = 0,
    // A pointer is null.
    TL_STATUS_NULL = 1,
    // The handle is 0, destroyed, of another context, or of a kind that the call does not take.
    TL_STATUS_HANDLE = 2,
    // A struct's size or an array's stride is not one that this library can use.
    TL_STATUS_SIZE = 3,
    // A number is NaN, infinite or outside its limits.
    TL_STATUS_INVALID = 4,
    // A time lies before one that was given earlier.
    TL_STATUS_OUT_OF_ORDER = 5,
    // There is no such weapon or client.
    TL_STATUS_NOT_FOUND = 6,
    // The id is in use.
    TL_STATUS_IN_USE = 7,
    // The weapons file has a mistake.
    TL_STATUS_FILE = 8,
    // The two sides have not loaded the same weapons.
    TL_STATUS_WEAPON_MISMATCH = 9,
    // The bytes were written by another version of the protocol.
    TL_STATUS_VERSION = 10,
    // The bytes are not a valid packet, shot or ending.
    TL_STATUS_MALFORMED = 11,
    // Nothing has been heard from the server yet.
    TL_STATUS_NOT_CONNECTED = 12,
    // A bounded queue or table has no room.
    TL_STATUS_FULL = 13,
    // No flight of the weapon gets there.
    TL_STATUS_OUT_OF_REACH = 14,
    // The call was made from a callback, on something that the outer call is using.
    TL_STATUS_BUSY = 15,
    // A fault in the library. The handle can now only be destroyed.
    TL_STATUS_INTERNAL = 16,
    // The call needs claims, and the handle's settings did not turn them on.
    TL_STATUS_CLAIMS_OFF = 17,
    // The server has just fired the very same shot.
    TL_STATUS_FIRED_ALREADY = 18,
    // The shot has ended, or was never fired, or has no such pellet.
    TL_STATUS_NOT_IN_FLIGHT = 19,
    // The flight, or its weapon, does not allow what was asked.
    TL_STATUS_NOT_ALLOWED = 20,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlStatus TlStatus;
#else
typedef uint32_t TlStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event is, and which of its fields are set beside `source`, `owner` and `time`.
// Skip a kind that you do not know.
enum TlEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A server accepted a shot, or a weapon's `children` fired one: `at`, `direction`, `clamped`.
    TL_EVENT_KIND_SHOT = 0,
    // A server refused a client's shot: `at`, `direction`, `reason`.
    TL_EVENT_KIND_REFUSED = 1,
    // A pellet did damage: `target`, `life`, `zone`, `material`, `damage`, `at`, `direction`, `splash`, `claimed`.
    TL_EVENT_KIND_HIT = 2,
    // A pellet met cover: `at`, `normal`, `material`, `surface`, `outcome`, `damage`, and `target` for a mover.
    TL_EVENT_KIND_STRIKE = 3,
    // A pellet with splash ended its flight: `at`. Its hits are events of their own.
    TL_EVENT_KIND_BLAST = 4,
    // The link gave up on the client `target`, which has now left. It has no source and no time.
    TL_EVENT_KIND_DROPPED = 5,
    // A flight was changed: `changed`, `at`, `velocity`, and `target` for its carrier.
    TL_EVENT_KIND_CHANGED = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlEventKind TlEventKind;
#else
typedef uint32_t TlEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What became of a bullet that met something.
enum TlOutcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It met nothing.
    TL_OUTCOME_NONE = 0,
    // It went no further.
    TL_OUTCOME_STOPPED = 1,
    // It passed through.
    TL_OUTCOME_PIERCED = 2,
    // It ricocheted.
    TL_OUTCOME_BOUNCED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlOutcome TlOutcome;
#else
typedef uint32_t TlOutcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why the server refused a shot.
enum TlReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It was not refused.
    TL_REASON_NONE = 0,
    // It came sooner than the weapon's rate allows.
    TL_REASON_RATE = 1,
    // It started too far from the shooter's eye, or beyond cover.
    TL_REASON_ORIGIN = 2,
    // Its time has not come yet.
    TL_REASON_FUTURE = 3,
    // It is hopelessly old.
    TL_REASON_STALE = 4,
    // Its shooter was dead, or it arrived too long after the death.
    TL_REASON_DEAD = 5,
    // The game's own rules refused it.
    TL_REASON_GAME = 6,
    // The game has not given its shooter that weapon.
    TL_REASON_WEAPON = 7,
    // The server has no room for more pellets in flight.
    TL_REASON_OVERLOAD = 8,
    // It has come before, or after a later one. Only `tl_checks_fire` gives this.
    TL_REASON_REPEAT = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlReason TlReason;
#else
typedef uint32_t TlReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a change has made of a flight.
enum TlChangeOutcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The event is not a change.
    TL_CHANGE_OUTCOME_NONE = 0,
    // It ended, with no splash and no children.
    TL_CHANGE_OUTCOME_ENDED = 1,
    // It ended, with its splash and its children.
    TL_CHANGE_OUTCOME_BURST = 2,
    // The game relaunched it.
    TL_CHANGE_OUTCOME_RELAUNCHED = 3,
    // Its homing gave it a new heading.
    TL_CHANGE_OUTCOME_STEERED = 4,
    // It stuck to a target or a mover, or came to rest on one.
    TL_CHANGE_OUTCOME_ATTACHED = 5,
    // It lost its carrier.
    TL_CHANGE_OUTCOME_DROPPED = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlChangeOutcome TlChangeOutcome;
#else
typedef uint32_t TlChangeOutcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an effect is, and which of its fields are set beside `source`. Skip a kind that you do not know.
enum TlEffectKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A shot leaves its gun: `at`, `direction`.
    TL_EFFECT_KIND_MUZZLE = 0,
    // A slot starts to show a pellet: `slot`, `generation`. Reset whatever the game keeps for it.
    TL_EFFECT_KIND_ACTIVATE = 1,
    // A slot is free again: `slot`, `generation`, `cause`.
    TL_EFFECT_KIND_RELEASE = 2,
    // A pellet meets something: `cue`, `at`, `direction`, `normal`, `material`, `outcome`, `predicted`, and `target`
    // or `surface`.
    TL_EFFECT_KIND_IMPACT = 3,
    // An impact or a blast that was shown did not happen: `at`. Remove its decal.
    TL_EFFECT_KIND_RETRACT = 4,
    // A pellet with splash bursts: `at`.
    TL_EFFECT_KIND_BLAST = 5,
    // Another player's pellet passes the listener: `at`.
    TL_EFFECT_KIND_NEAR_MISS = 6,
    // The server found that a pellet which this player owns did damage: `target`, `zone`, `damage`, `splash`.
    // Its source has no weapon and no style.
    TL_EFFECT_KIND_CONFIRM = 7,
    // The server refused this player's shot: `reason`. Its source has no weapon and no style.
    TL_EFFECT_KIND_REFUSE = 8,
    // A shot cannot be drawn, because this machine lacks its weapon: `fingerprint`.
    TL_EFFECT_KIND_MISSING_WEAPON = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlEffectKind TlEffectKind;
#else
typedef uint32_t TlEffectKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a tracer's slot was freed.
enum TlReleaseCause
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The effect is not a release.
    TL_RELEASE_CAUSE_NONE = 0,
    // It met something that stopped it.
    TL_RELEASE_CAUSE_IMPACT = 1,
    // Its range or its lifetime ran out.
    TL_RELEASE_CAUSE_EXPIRED = 2,
    // The pool needed its slot.
    TL_RELEASE_CAUSE_EVICTED = 3,
    // The server refused its shot, or the game released it.
    TL_RELEASE_CAUSE_CANCELLED = 4,
    // The server's game, its shooter or its proximity fuse ended it.
    TL_RELEASE_CAUSE_ENDED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlReleaseCause TlReleaseCause;
#else
typedef uint32_t TlReleaseCause;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a warning is about.
enum TlWarningKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // One that has no value of its own.
    TL_WARNING_KIND_OTHER = 0,
    // A shot was refused because no pose was recorded for its shooter.
    TL_WARNING_KIND_NO_POSE = 1,
    // A shot was refused because it started far from its shooter's recorded eye, or beyond cover.
    TL_WARNING_KIND_ORIGIN = 2,
    // A shot's spread was under the least that the server allows.
    TL_WARNING_KIND_SPREAD = 3,
    // A weapon names a zone that no hitbox had when it was first fired.
    TL_WARNING_KIND_ZONE = 4,
    // A step replaced hits that `tl_events` had not given.
    TL_WARNING_KIND_EVENTS_UNREAD = 5,
    // The level answered a ray with a NaN or a negative distance.
    TL_WARNING_KIND_RAY_ANSWER = 6,
    // Frames are drawn, but `tl_trace` is not called.
    TL_WARNING_KIND_NOT_TRACED = 7,
    // `tl_trigger` seems to be called only while the button is down.
    TL_WARNING_KIND_TRIGGER_GAP = 8,
    // The rules' `meet` decided something that is out of range or not allowed, which was left out.
    TL_WARNING_KIND_DECISION = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlWarningKind TlWarningKind;
#else
typedef uint32_t TlWarningKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One way along one of the game's axes.
enum TlAxis
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    TL_AXIS_PLUS_X = 1,
    TL_AXIS_PLUS_Y = 2,
    TL_AXIS_PLUS_Z = 3,
    TL_AXIS_MINUS_X = 4,
    TL_AXIS_MINUS_Y = 5,
    TL_AXIS_MINUS_Z = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlAxis TlAxis;
#else
typedef uint32_t TlAxis;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The form of a hitbox.
enum TlShape
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Everything within `radius` of `center`.
    TL_SHAPE_SPHERE = 0,
    // Everything within `radius` of the segment from `center - half` to `center + half`, turned by `rotation`.
    TL_SHAPE_CAPSULE = 1,
    // A box that reaches `half` each way from `center`, turned by `rotation`.
    TL_SHAPE_CUBOID = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlShape TlShape;
#else
typedef uint32_t TlShape;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The bits of a target's `flags`.
enum TlTargetFlag
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It jumped here since the last record, and was nowhere in between.
    TL_TARGET_FLAG_TELEPORTED = 1,
    // It rides or stands on the actor that `rides` names. Its own shots pass through that.
    TL_TARGET_FLAG_RIDING = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlTargetFlag TlTargetFlag;
#else
typedef uint32_t TlTargetFlag;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a shot of a weapon with `homing` turns towards.
enum TlLock
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Nothing: it flies straight.
    TL_LOCK_NONE = 0,
    // `lock_target`, for as long as that keeps its life and its hitboxes.
    TL_LOCK_TARGET = 1,
    // A point that its shooter keeps giving, with `tl_steer`.
    TL_LOCK_STEERED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlLock TlLock;
#else
typedef uint32_t TlLock;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a change does, and which of its fields are read.
enum TlChangeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // No change. Only `meet` may leave it so.
    TL_CHANGE_KIND_NONE = 0,
    // The pellet ends, with no splash and no children.
    TL_CHANGE_KIND_END = 1,
    // It ends with both.
    TL_CHANGE_KIND_BURST = 2,
    // It flies on from where it is, and comes loose if it was stuck: `velocity`, and an owner or a weapon if given.
    TL_CHANGE_KIND_RELAUNCH = 3,
    // If its weapon has `homing`, it turns towards `target` from now on.
    TL_CHANGE_KIND_LOCK = 4,
    // If its weapon has `homing`, it turns towards `point` from now on.
    TL_CHANGE_KIND_STEER = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlChangeKind TlChangeKind;
#else
typedef uint32_t TlChangeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The units and axes, the weapon table, and everything that was created with them.
typedef struct TlContext TlContext;

// The game's units and axes. Its handedness follows from the three axes.
typedef struct TlSpace {
    // `sizeof(TlSpace)`.
    uint32_t size;
    // A `TlAxis`. +Y in Unreal, +X in Unity.
    uint32_t right;
    // A `TlAxis`. +Z in Unreal, +Y in Unity.
    uint32_t up;
    // A `TlAxis`. +X in Unreal, +Z in Unity.
    uint32_t forward;
    // 100 in Unreal, 1 in Unity.
    double units_per_metre;
} TlSpace;

// A server, resolver, set of checks, client, pool, shooter, clock, recorder or history of one context. It is never 0,
// and is never given out twice.
typedef uint64_t TlHandle;

// What a game's own code most often needs to know of a weapon.
typedef struct TlWeapon {
    // `sizeof(TlWeapon)`.
    uint32_t size;
    // `tl_name` of its name.
    uint32_t name;
    // A hash of the whole definition, the same on every machine.
    uint32_t fingerprint;
    // Bullets in one shot.
    uint32_t pellets;
    // At the muzzle; infinite if it is instant.
    double speed;
    // The least speed of a charged weapon; otherwise `speed`.
    double min_speed;
    // For each pellet.
    double damage;
    // Seconds between two shots.
    double interval;
    // The flight ends after this much path.
    double range;
    // Or after this many seconds.
    double lifetime;
    // The cone's half angle, in degrees.
    double spread;
    // How many seconds a shot's time may lie behind its arrival.
    double max_rewind;
    // 0 if it has no splash.
    double splash_radius;
    // At the centre of the splash.
    double splash_damage;
    // The bullet's own.
    double radius;
    // Multiplies the environment's gravity.
    double gravity_scale;
    // The fraction of its shooter's velocity that a bullet takes with it.
    double inherit_velocity;
    // The `turn` of its `homing`, in degrees a second; 0 if it has none.
    double homing_turn;
    // The `radius` of its `proximity` fuse; 0 if it has none.
    double proximity_radius;
    // 1 if its shooter may detonate it.
    uint32_t remote;
    // Always 0.
    uint32_t reserved;
} TlWeapon;

// A position, a direction or a velocity.
typedef struct TlVec3 {
    double x;
    double y;
    double z;
} TlVec3;

// What every flight of a match has in common. Start from `tl_environment_defaults`.
typedef struct TlEnvironment {
    // `sizeof(TlEnvironment)`.
    uint32_t size;
    // Not 0 if shots hit their shooter's team. Default 0.
    uint32_t friendly_fire;
    // Default 9.81 m/s^2, down.
    struct TlVec3 gravity;
    // It moves only bullets that have drag.
    struct TlVec3 wind;
    // Always in kilograms a cubic metre. Default 1.225.
    double air_density;
    // Default 340.294 m/s.
    double speed_of_sound;
    // With a shot's shooter and number, this decides its spread.
    uint64_t seed;
} TlEnvironment;

// Lets each shooter say what its screen showed, and has the server grant that if its own record nearly agrees.
//
// The default settings hold every number, so it is enough to set `enabled`. docs/claims.md says when to.
typedef struct TlClaimSettings {
    // Not 0 turns claims on.
    uint32_t enabled;
    // Leave it 0.
    uint32_t reserved;
    // How far a claimed hit may lie from the recorded hitbox, beyond the weapon's radius. Up to 10 m.
    double slack;
    // How many seconds, either way, the recorded pose may be taken from the hit's time. Up to 1.
    double window;
    // A pellet waits for its shooter's word until that is this many seconds overdue. Up to 1.
    double deadline;
    // What a pellet meets after this many seconds is the server's alone, and never waits. Up to 60.
    double horizon;
} TlClaimSettings;

// Start from `tl_server_defaults`. A resolver reads only `max_pellets`, `history` and `claims`. Times are in seconds.
typedef struct TlServerSettings {
    // `sizeof(TlServerSettings)`.
    uint32_t size;
    // The most pellets in flight. A shot that does not fit is refused.
    uint32_t max_pellets;
    // Up to 4,096.
    uint32_t max_clients;
    // 256 to 8,192.
    uint32_t max_packet_bytes;
    // The most packets to one client in one send. The rest wait.
    uint32_t max_packets_out;
    // The most packets from one client between two steps. The rest are dropped unread.
    uint32_t max_packets_in;
    // The most requests of one client that one step judges. The rest are repeated by the client.
    uint32_t max_requests;
    // Shots and endings kept for sending and resending, for all clients together.
    uint32_t max_news;
    // Confirmations and refusals that may wait for one client before it is dropped.
    uint32_t max_backlog;
    // Leave it 0.
    uint32_t reserved;
    // How long poses are kept.
    double history;
    // A viewer gets a shot only if its flight comes this near to the viewer's eye. With 0 it gets them all.
    double relevance;
    // How far from the path of the shooter's eye a shot may start.
    double origin_tolerance;
    // How far a claimed velocity may exceed the shooter's recorded speed.
    double velocity_tolerance;
    // How far a shot's time may lie ahead of the server's.
    double future_tolerance;
    // The longest interpolation delay that a rewind may be explained by.
    double max_interpolation;
    // A shot older than this on arrival is refused.
    double stale_after;
    // A shot from before its shooter's death counts if it arrives within this long of the death.
    double trade_window;
    // The least `extra_spread` that a client gets, unless the rules allow less for a shot.
    double least_extra_spread;
    // Off by default. The rules can change the tolerance for a shot.
    struct TlClaimSettings claims;
} TlServerSettings;

// Start from `tl_client_defaults`. A pool reads all but `max_packet_bytes` and `max_deliveries`.
typedef struct TlClientSettings {
    // `sizeof(TlClientSettings)`.
    uint32_t size;
    // Tracers that are drawn at once. Every slot is under this.
    uint32_t capacity;
    // Pellets that are followed at once: those in flight, drawn or not, and those that have lately landed.
    uint32_t max_pellets;
    // 256 to 8,192.
    uint32_t max_packet_bytes;
    // Shots and endings that are remembered, so as to show each once. At least 4,096.
    uint32_t max_deliveries;
    // Leave it 0.
    uint32_t reserved;
    // A late tracer has reached its true place this many seconds after it is first drawn; 0 jumps.
    double catch_up;
    // A tracer's tail is where its head was this many seconds ago.
    double streak;
    // A pellet that passes this near to the listener is a near miss.
    double near_miss;
    // For a pool: the same as the resolver's. A client is told by its server.
    struct TlClaimSettings claims;
    // For a client: how many seconds a shot that is over is kept for `tl_client_kill_cam`, up to 600. 0 keeps none.
    double kill_cam;
} TlClientSettings;

// An axis-aligned box. Any two opposite corners will do.
typedef struct TlBounds {
    // The corner with the lowest coordinates.
    struct TlVec3 min;
    // The corner with the highest coordinates.
    struct TlVec3 max;
} TlBounds;

// One pull of a trigger. Its bytes are the shot; the other fields say what is in them.
typedef struct TlShot {
    // `sizeof(TlShot)`.
    uint32_t size;
    // Who fired it.
    uint32_t shooter;
    // Counts that shooter's shots.
    uint32_t number;
    // What fired it.
    uint32_t weapon;
    // The shooter's style, or 0.
    uint32_t style;
    // How many pellets it has.
    uint32_t pellets;
    // When it was fired, on the server's timeline.
    double time;
    // Where its rays start.
    struct TlVec3 origin;
    // The unit vector at the centre of its spread.
    struct TlVec3 direction;
    // The cone's half angle in degrees, after heat and the game's own change.
    double spread;
    // Its speed, where a charged weapon fired it at less than full speed; otherwise 0.
    double speed;
    // Self-contained: about 28 bytes. Null in the callbacks of `TlRules`.
    const uint8_t *bytes;
    // The length of `bytes`.
    size_t length;
    // Its shooter's velocity, of which the weapon's `inherit_velocity` is added to its own; 0 if that is none.
    struct TlVec3 shooter_velocity;
    // Its lifetime in seconds, where its shooter set a shorter one than its weapon's; otherwise 0.
    double fuse;
    // A `TlLock`.
    uint32_t lock;
    // With `TL_LOCK_TARGET`, what it homes on.
    uint32_t lock_target;
} TlShot;

// The pellet that an event, an effect or a tracer is about.
typedef struct TlSource {
    // Who fired it, or `TL_CHILDREN`. Who has the credit is the `owner` beside the source.
    uint32_t shooter;
    // Counts that shooter's shots. With `shooter`, it names the shot on every machine.
    uint32_t number;
    // Which of the shot's pellets.
    uint16_t pellet;
    // What fired it, or what it has been relaunched as.
    uint16_t weapon;
    // The shooter's style when it was fired, or 0.
    uint32_t style;
    // The value that the game gave the shot on this machine, or 0.
    uint64_t tag;
} TlSource;

// A shooter's aim at one moment.
typedef struct TlFire {
    // `sizeof(TlFire)`.
    uint32_t size;
    // What to fire.
    uint32_t weapon;
    // The shooter's view time; for the server's own shooters, the time of the newest record.
    double time;
    // Where the rays start: the eye, not the drawn muzzle.
    struct TlVec3 origin;
    // Of any length but zero.
    struct TlVec3 direction;
    // The shooter's velocity, for a weapon that inherits it.
    struct TlVec3 velocity;
    // For a charged weapon; 0 is full speed.
    double speed;
    // The share by which the spread grows: -0.5 halves it when aiming, and 1 doubles it when running.
    double extra_spread;
    // The game's own value, such as a prediction key. It comes back on a client's effects for the shot.
    uint64_t tag;
    // `tl_name` of the style that chooses among the weapon's impact cues, or 0.
    uint32_t style;
    // Not 0 fires even if the weapon is not ready, to test that the server checks the rate.
    uint32_t ignore_rate;
    // This shot's lifetime in seconds, as of a cooked grenade. 0 is the weapon's, which is also the most.
    double fuse;
    // A `TlLock`, for a weapon with `homing`.
    uint32_t lock;
    // Read only with `TL_LOCK_TARGET`.
    uint32_t lock_target;
} TlFire;

// A change to a pellet in flight. Viewers are told of it as they are of a hit, and the tracer keeps its slot.
typedef struct TlChange {
    // `sizeof(TlChange)`.
    uint32_t size;
    // A `TlChangeKind`.
    uint32_t kind;
    // How it flies on. Of an instant weapon's, only the direction counts.
    struct TlVec3 velocity;
    // What it is steered to.
    struct TlVec3 point;
    // What it locks on.
    uint32_t target;
    // Not 0 if `owner_id` is set.
    uint32_t has_owner;
    // Who has the credit from now on. It spares that actor and its team, loses its lock, and can hit all others anew.
    uint32_t owner_id;
    // Not 0 if `weapon_id` is set.
    uint32_t has_weapon;
    // What it flies by from now on, even the same weapon: range, lifetime, bounces and hits start afresh.
    uint32_t weapon_id;
    // Leave it 0.
    uint32_t reserved;
} TlChange;

// A rotation, as the engine holds it. All zeros is no rotation.
typedef struct TlQuat {
    double x;
    double y;
    double z;
    double w;
} TlQuat;

// One actor's pose at one moment.
typedef struct TlTarget {
    // Who it is. Small numbers cost fewer bits on the wire.
    uint32_t id;
    // Change it at each respawn. A hit names the life that it struck.
    uint32_t life;
    // 1 to 65,535, or 0 for no team.
    uint32_t team;
    // Not 0 makes it a mover: cover of this material that is rewound, such as a door or a shield.
    uint32_t material;
    // `TlTargetFlag` bits.
    uint32_t flags;
    // Read only with `TL_TARGET_FLAG_RIDING`.
    uint32_t rides;
    // Where its hitboxes start among those of the poses. Targets may share them.
    uint32_t first_hitbox;
    // Up to 256. They move smoothly between two records that list the same shapes in the same order.
    uint32_t hitbox_count;
    // Where its hitboxes are measured from.
    struct TlVec3 position;
    // Turns its hitboxes about `position`.
    struct TlQuat rotation;
    // From `position` to where its shots start, along the world's axes.
    struct TlVec3 eye_offset;
    // From `position` to where its gun is drawn, along the world's axes. With 0, tracers start at the shot's origin.
    struct TlVec3 muzzle_offset;
} TlTarget;

// A part of a target that can be hit, relative to the target's position and rotation.
typedef struct TlHitbox {
    // A `TlShape`.
    uint32_t shape;
    // `tl_name` of the zone, which chooses the weapon's damage multiplier.
    uint32_t zone;
    // Its middle.
    struct TlVec3 center;
    // For a capsule or a box.
    struct TlVec3 half;
    // Turns a capsule or a box about its middle.
    struct TlQuat rotation;
    // For a sphere or a capsule.
    double radius;
} TlHitbox;

// Every target at one moment. Where a call takes one, null is an empty world.
typedef struct TlPoses {
    // `sizeof(TlPoses)`.
    uint32_t size;
    // `sizeof(TlTarget)`.
    uint16_t target_stride;
    // `sizeof(TlHitbox)`.
    uint16_t hitbox_stride;
    // The length of `targets`.
    uint32_t target_count;
    // The length of `hitboxes`.
    uint32_t hitbox_count;
    // In any order.
    const struct TlTarget *targets;
    // Those of all targets.
    const struct TlHitbox *hitboxes;
} TlPoses;

// How far the claims for one shot are believed. It has no effect in a match without claims, nor on a clamped shot.
typedef struct TlTolerance {
    // With 0 the shot is left to the server alone.
    uint32_t enabled;
    // Leave it 0.
    uint32_t reserved;
    // As in `TlClaimSettings`: a length.
    double slack;
    // As in `TlClaimSettings`: seconds.
    double window;
} TlTolerance;

// What the game decides about one shot. Only the owner goes over the network.
typedef struct TlTerms {
    // `sizeof(TlTerms)`.
    uint32_t size;
    // The team that it passes by; with 0, that of its owner's recorded pose.
    uint32_t team;
    // The share by which its damage grows, splash included: 0.5 adds half, and -1 leaves none.
    double extra_damage;
    // The game's own value, such as a damage effect. It comes back on the server's events for the shot.
    uint64_t tag;
    // How many seconds the shooter's own body is ahead of the shot's time. Its splash meets the body there.
    double body_lead;
    // How many of `ignore` are set.
    uint32_t ignore_count;
    // Targets and movers that it passes through.
    uint32_t ignore[4];
    // Leave it 0.
    uint32_t reserved;
    // How far its shooter's claims are believed. In `judge` it starts as the match's tolerance.
    struct TlTolerance claims;
    // Not 0 if `owner_id` is set.
    uint32_t has_owner;
    // Who has the credit, if not the shooter, such as a turret's builder. The shot then passes both.
    uint32_t owner_id;
} TlTerms;

// Something that one step found. Fields that its kind does not set are 0, and `target` is then `TL_NO_ACTOR`.
typedef struct TlEvent {
    // What it is.
    TlEventKind kind;
    // Who was hit, the mover that was struck, what carries the pellet, or the client that was dropped.
    uint32_t target;
    // The shot and the pellet.
    struct TlSource source;
    // When. A late shot can hit earlier than the last step's time.
    double time;
    // Where.
    struct TlVec3 at;
    // The unit vector along which the shot left, or the bullet or the blast arrived.
    struct TlVec3 direction;
    // The surface's unit normal, facing the pellet.
    struct TlVec3 normal;
    // With every multiplier applied. For a strike, what it would have done to a target.
    double damage;
    // The level's id for what was struck.
    uint64_t surface;
    // The life that was hit. Ignore the hit if the target has respawned since.
    uint32_t life;
    // The hitbox's zone.
    uint32_t zone;
    // What the cover is made of; "target" for a hit.
    uint32_t material;
    // What became of the pellet.
    TlOutcome outcome;
    // Why the shot was refused.
    TlReason reason;
    // 1 if it was splash, and not a direct hit.
    uint16_t splash;
    // 1 if the shot's time was moved up, because it lay too far in the past.
    uint16_t clamped;
    // 1 if the hit is what the shooter claimed, and not the server's own finding.
    uint32_t claimed;
    // Always 0.
    uint32_t reserved;
    // Who has the credit: the shooter, unless the shot's terms, its parent or a relaunch say otherwise.
    uint32_t owner;
    // What became of the flight.
    TlChangeOutcome changed;
    // How it flies on; zero if it does not.
    struct TlVec3 velocity;
} TlEvent;

// How much work a server or a resolver has.
typedef struct TlFlightCounts {
    // `sizeof(TlFlightCounts)`.
    uint32_t size;
    // Pellets in flight.
    uint32_t in_flight;
    // Rays that the level has been asked for so far.
    uint64_t rays_cast;
} TlFlightCounts;

// What one shooter has claimed since it joined, and whether it seems to cheat.
typedef struct TlClaimCounts {
    // `sizeof(TlClaimCounts)`.
    uint32_t size;
    // 1 if its suspicion has reached 1 at some time.
    uint32_t suspected;
    // Hits that it has claimed.
    uint64_t made;
    // Of those, the ones that the server did not grant, or that came after the deadline.
    uint64_t refused;
    // How many seconds its screen is behind the view time that it reports, as its claims show.
    double lag;
    // How far its recent claims lay from the record at that lag, on average, as a fraction of the slack up to 1.
    double lean;
    // The evidence that it leans on the tolerance. It stays near 0 for honest play.
    double suspicion;
} TlClaimCounts;

// A pellet in flight, at one moment.
typedef struct TlProjectile {
    // Its shot, pellet and weapon.
    struct TlSource source;
    // Seconds since its shot.
    double age;
    // Where it is.
    struct TlVec3 position;
    // Zero while it rests or is stuck.
    struct TlVec3 velocity;
    // Who has the credit.
    uint32_t owner;
    // Its owner's team, or 0.
    uint32_t team;
    // The target or the mover that it is stuck to, or `TL_NO_ACTOR`.
    uint32_t carrier;
    // Always 0.
    uint32_t reserved;
} TlProjectile;

// A line segment to test against the level.
typedef struct TlRay {
    // Where it starts.
    struct TlVec3 origin;
    // A unit vector.
    struct TlVec3 direction;
    // How far it reaches.
    double length;
} TlRay;

// The nearest cover on a ray. It starts as all zeros, which is a miss.
typedef struct TlRayHit {
    // Not 0 if the ray met cover.
    uint32_t hit;
    // `tl_name` of what the cover is made of; 0 for "default".
    uint32_t material;
    // From the ray's origin.
    double distance;
    // The surface's normal. It may face either way.
    struct TlVec3 normal;
    // The game's own id for what was struck. Strikes and impacts pass it on.
    uint64_t surface;
} TlRayHit;

// Cover that is not rewound: walls, ground and props, but no players. Where a call takes one, null is open space.
typedef struct TlLevel {
    // `sizeof(TlLevel)`.
    uint32_t size;
    // `sizeof(TlRay)`.
    uint16_t ray_stride;
    // `sizeof(TlRayHit)`.
    uint16_t hit_stride;
    // Writes the nearest hit of `rays[i]` to `hits[i]`. It may be called many times in one call, with up to 512 rays.
    void (*cast)(void *user, const struct TlRay *rays, struct TlRayHit *hits, size_t count);
    // Passed to `cast`.
    void *user;
    // A box that holds all cover, or all zeros if the game knows none. It saves the rays that would pass outside it.
    // A side may be infinite.
    struct TlBounds bounds;
} TlLevel;

// The game's word on a client's shot. It starts as an acceptance of the shot as it was fired.
typedef struct TlVerdict {
    // The library's `sizeof(TlVerdict)`.
    uint32_t size;
    // Set it to refuse the shot, with `TL_REASON_GAME`.
    uint32_t refuse;
    // The shot's style, or 0. A game whose styles matter should set it.
    uint32_t style;
    // Not 0 if the shot's time was moved up, because it lay too far in the past. Changing it does nothing.
    uint32_t clamped;
    // The least `extra_spread` that the game allows for this shot. A tighter shot is widened to it.
    double least_extra_spread;
    // The shot as the client fired it, before its time, speed, velocity and spread were held to their limits.
    const struct TlShot *as_fired;
} TlVerdict;

// A pellet or its splash at a target, a mover or a field, before anything has come of it.
typedef struct TlEncounter {
    // The library's `sizeof(TlEncounter)`.
    uint32_t size;
    // Who has the credit.
    uint32_t owner;
    // The shot and the pellet.
    struct TlSource source;
    // When.
    double time;
    // The pellet's centre; for splash, the hitbox's nearest point.
    struct TlVec3 at;
    // The pellet's; zero for splash.
    struct TlVec3 velocity;
    // What it would do there, before the decision's `extra_damage`.
    double damage;
    // Its owner's team, or 0.
    uint32_t team;
    // What it has met.
    uint32_t target;
    // The life that that was in.
    uint32_t life;
    // The hitbox's zone.
    uint32_t zone;
    // A mover's material, `TL_MATERIAL_FIELD` for a field, or 0 for a target.
    uint32_t material;
    // 1 if it is the pellet's splash, and not the pellet.
    uint32_t splash;
} TlEncounter;

// The game's word on an encounter. As it starts, the weapon decides, and a field lets the pellet through.
typedef struct TlDecision {
    // The library's `sizeof(TlDecision)`.
    uint32_t size;
    // Set it to let the pellet through for good, with no damage and no impact. A mover that lets splash through
    // shields nobody from it.
    uint32_t pass;
    // The share by which the damage grows from here on, splash included; for splash, that of this one hit.
    double extra_damage;
} TlDecision;

// The game's say in a step. Any callback may be null.
typedef struct TlRules {
    // `sizeof(TlRules)`.
    uint32_t size;
    // Leave it 0.
    uint32_t reserved;
    // Called for each client's shot that has passed the checks, in time order. Spend ammunition here.
    // Terms that are out of range refuse the shot.
    void (*judge)(void *user, const struct TlShot *shot, struct TlVerdict *verdict, struct TlTerms *terms);
    // Returns 0 to keep a shot from a viewer.
    uint32_t (*shows)(void *user, const struct TlShot *shot, uint32_t viewer);
    // Passed to each.
    void *user;
    // Called when a pellet touches a target, a mover or a field, and when splash reaches a target or a mover, before
    // any damage is done. Give `change` a kind to make it here, in place of the hit; splash cannot be changed.
    // What is out of range or not allowed is left out, with `TL_WARNING_KIND_DECISION`.
    void (*meet)(void *user, const struct TlEncounter *encounter, struct TlDecision *decision, struct TlChange *change);
} TlRules;

// Bytes for the game's transport, which may lose, repeat and reorder them.
typedef struct TlPacket {
    // The client that it goes to, or comes from.
    uint32_t client;
    // Always 0.
    uint32_t reserved;
    // At most `max_packet_bytes`.
    const uint8_t *bytes;
    // The length of `bytes`.
    size_t length;
} TlPacket;

// What one client has done since it joined, so that a game can kick it.
typedef struct TlClientCounts {
    // `sizeof(TlClientCounts)`.
    uint32_t size;
    // Always 0.
    uint32_t reserved;
    // The measured round trip, in seconds. It rises at once and falls slowly.
    double round_trip;
    // Shots that were accepted.
    uint64_t accepted;
    // Of those, the ones whose time was clamped.
    uint64_t clamped;
    // Shots that were refused. Each was also an event, with its reason.
    uint64_t refused;
    // Of those, the ones that came too fast.
    uint64_t refused_for_rate;
    // Of those, the ones that started from a false place.
    uint64_t refused_for_origin;
    // Packets that were malformed or of another version.
    uint64_t bad_packets;
    // Packets beyond `max_packets_in`.
    uint64_t flood_packets;
    // Shots and endings that were given up on before it acknowledged them.
    uint64_t news_lost;
} TlClientCounts;

// Something that ended or turned a flight, which viewers cannot work out themselves. Carry it to `tl_pool_end`.
typedef struct TlEnding {
    // Who fired the shot.
    uint32_t shooter;
    // The shot's number.
    uint32_t number;
    // Self-contained: about 8 bytes for a hit.
    const uint8_t *bytes;
    // The length of `bytes`.
    size_t length;
} TlEnding;

// What came of a client's shot in `tl_checks_fire`.
typedef struct TlChecked {
    // `sizeof(TlChecked)`.
    uint32_t size;
    // Why it was refused; `TL_REASON_NONE` if it was fired.
    TlReason reason;
    // 1 if it was fired with its time moved up, because that lay too far in the past.
    uint32_t clamped;
    // Always 0.
    uint32_t reserved;
    // The shot as it is flown, which may not be as it came. Carry these to `tl_pool_show`. Null if it was refused.
    const uint8_t *bytes;
    // The length of `bytes`.
    size_t length;
} TlChecked;

// One recorded target at one moment.
typedef struct TlPose {
    // `sizeof(TlPose)`.
    uint32_t size;
    // Who it is; `TL_NO_ACTOR` if the target that was asked for was not there.
    uint32_t id;
    // The life that it was in. Compare it with the present one before dealing damage.
    uint32_t life;
    // Its side, or 0.
    uint32_t team;
    // What it is made of, if it is a mover; otherwise 0.
    uint32_t material;
    // Always 0.
    uint32_t reserved;
    // Where its hitboxes are measured from.
    struct TlVec3 position;
    // Turns its hitboxes about `position`.
    struct TlQuat rotation;
} TlPose;

// Chooses the targets and movers that a query can find. Where a call takes one, null accepts them all.
typedef struct TlFilter {
    // `sizeof(TlFilter)`.
    uint32_t size;
    // Leave it 0.
    uint32_t reserved;
    // Returns 0 to leave a target out. It is asked only about those that are near. Null accepts them all.
    uint32_t (*accepts)(void *user, const struct TlPose *pose);
    // Passed to `accepts`.
    void *user;
} TlFilter;

// The first hitbox on a ray.
typedef struct TlTargetHit {
    // `sizeof(TlTargetHit)`.
    uint32_t size;
    // Whose it is; `TL_NO_ACTOR` if the ray met none.
    uint32_t target;
    // The life that the target was in.
    uint32_t life;
    // Its index among the target's hitboxes.
    uint32_t hitbox;
    // Its zone.
    uint32_t zone;
    // Always 0.
    uint32_t reserved;
    // How far the ray went; 0 if it starts in touch.
    double distance;
    // The point of the hitbox that is touched; the ray's origin, if that is inside.
    struct TlVec3 at;
    // The hitbox's outward unit normal there.
    struct TlVec3 normal;
} TlTargetHit;

// A target near a point, and its hitbox that is nearest.
typedef struct TlNearTarget {
    // Who it is.
    uint32_t target;
    // The life that it was in.
    uint32_t life;
    // The hitbox's index among the target's.
    uint32_t hitbox;
    // The hitbox's zone.
    uint32_t zone;
    // From the point to the hitbox's surface; negative if the point is inside.
    double distance;
    // The hitbox's nearest point; the point itself, if that is inside.
    struct TlVec3 at;
} TlNearTarget;

// The moment that is on screen.
typedef struct TlFrame {
    // `sizeof(TlFrame)`.
    uint32_t size;
    // Not 0 if `listener` is set.
    uint32_t has_listener;
    // The server time of the poses that are drawn. It may stand still, but goes back only through `tl_jump_to`.
    double view_time;
    // How many seconds this player's own predicted body is ahead of that, for weapons with a `lead`.
    double body_lead;
    // Where near misses are heard from.
    struct TlVec3 listener;
    // Tracers are given relative to this, such as the camera in a large world.
    struct TlVec3 origin;
} TlFrame;

// A vector that is ready for an instance buffer.
typedef struct TlVec3f {
    float x;
    float y;
    float z;
} TlVec3f;

// One bullet in one frame. Its positions are relative to the frame's `origin`.
typedef struct TlTracer {
    // The bullet.
    struct TlVec3f head;
    // The end of its streak, which never reaches behind the muzzle or the last bounce.
    struct TlVec3f tail;
    // For an instant shot it is the unit direction.
    struct TlVec3f velocity;
    // Seconds of flight, as drawn.
    float age;
    // Under the pool's capacity, so it can index the game's own pool of models or trails.
    uint32_t slot;
    // Counts the slot's uses.
    uint32_t generation;
    // Its shot, pellet, weapon and style.
    struct TlSource source;
    // 1 if this machine's player fired it.
    uint32_t own;
    // Always 0.
    uint32_t reserved;
    // Who has the credit, which a relaunch can change.
    uint32_t owner;
    // Always 0.
    uint32_t padding;
} TlTracer;

// Something to show or play, once. Fields that its kind does not set are 0, and `target` is then `TL_NO_ACTOR`.
typedef struct TlEffect {
    // What it is.
    TlEffectKind kind;
    // The target or the mover that was met.
    uint32_t target;
    // The shot and the pellet.
    struct TlSource source;
    // Where, in the world.
    struct TlVec3 at;
    // The unit vector that the shot is fired along, or that the pellet came in along.
    struct TlVec3 direction;
    // The surface's unit normal; on a target, the way that the pellet came from.
    struct TlVec3 normal;
    // What the server found.
    double damage;
    // The level's own id for what was met.
    uint64_t surface;
    // The tracer's slot.
    uint32_t slot;
    // Counts the slot's uses.
    uint32_t generation;
    // `tl_name` of the cue that the weapon names for this material and style.
    uint32_t cue;
    // What was met; "target" for a target that takes damage.
    uint32_t material;
    // Where on the target.
    uint32_t zone;
    // That of the server's definition.
    uint32_t fingerprint;
    // Why the slot was freed.
    TlReleaseCause cause;
    // What became of the pellet.
    TlOutcome outcome;
    // Why the shot was refused.
    TlReason reason;
    // 1 if it was splash, and not a direct hit.
    uint16_t splash;
    // 1 if it is this player's own and the server has not vouched for it yet. It may be retracted.
    uint16_t predicted;
    // Who has the credit; `TL_NO_ACTOR` for a confirmation, a refusal and a missing weapon.
    uint32_t owner;
    // Always 0.
    uint32_t padding;
} TlEffect;

// How full a pool is, and has been.
typedef struct TlPoolCounts {
    // `sizeof(TlPoolCounts)`.
    uint32_t size;
    // All slots.
    uint32_t capacity;
    // Slots that show nothing.
    uint32_t free_slots;
    // The most tracers in one frame.
    uint32_t peak;
    // Tracers that lost their slot to a newer one, or never got one.
    uint64_t evicted;
    // Shots that were not shown at all, because `max_pellets` were in flight.
    uint64_t shots_dropped;
    // Endings that came before their shots and were dropped for lack of room.
    uint64_t endings_dropped;
    // Rays that the level has been asked for.
    uint64_t rays_cast;
} TlPoolCounts;

// What a client knows of its connection.
typedef struct TlConnection {
    // `sizeof(TlConnection)`.
    uint32_t size;
    // This player's id; `TL_NO_ACTOR` until the server has been heard from. Until then it cannot fire.
    uint32_t id;
    // The time of the newest record that the server has resolved, for `tl_clock_observe`; 0 until then.
    double server_time;
    // Packets that were dropped as malformed or of another version.
    uint64_t bad_packets;
    // This player's shots that the server has neither accepted nor refused yet.
    uint64_t unanswered;
} TlConnection;

// A point on a predicted flight.
typedef struct TlArcPoint {
    // `sizeof(TlArcPoint)`.
    uint32_t size;
    // What the pellet does there, if it meets cover.
    TlOutcome outcome;
    // Seconds of flight.
    double time;
    // Where the pellet is.
    struct TlVec3 position;
    // Its velocity as it arrives there.
    struct TlVec3 velocity;
    // The length flown.
    double path;
    // Its damage after that length, before zones, cover and ricochets.
    double damage;
} TlArcPoint;

// How to aim.
typedef struct TlSolution {
    // `sizeof(TlSolution)`.
    uint32_t size;
    // Always 0.
    uint32_t reserved;
    // The unit vector to fire along.
    struct TlVec3 direction;
    // Seconds until the bullet arrives.
    double time;
} TlSolution;

// A likely mistake in how the game uses the library.
typedef struct TlWarning {
    // What it is about.
    TlWarningKind kind;
    // How often it has happened. It stops at the largest value.
    uint32_t count;
    // The cause and the cure in UTF-8, with the figures of the last time. Lengths are in metres.
    const char *message;
    // The bytes of `message`, without the zero that ends it.
    size_t length;
} TlWarning;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.2.0".
const char *tl_version(void);

// The version of the packets' format. Machines with different ones cannot share a match.
uint32_t tl_protocol_version(void);

// A context with no weapons, in metres, with +X right, +Y up and -Z forward.
struct TlContext *tl_context_create(void);

// Destroys a context and all its handles, and sets `*context` to null, so that later calls with it are errors.
TlStatus tl_context_destroy(struct TlContext **context);

// Sets the units and axes of every later call, both ways. It must come before the first handle is created.
TlStatus tl_set_space(struct TlContext *context, const struct TlSpace *space);

// Destroys a handle of any kind.
TlStatus tl_destroy(struct TlContext *context, TlHandle handle);

// Why the last failed call on this handle failed, in UTF-8. For 0 or a stale handle it is the context's own message:
// that of calls with no handle, or with a bad one. Never null, and valid until the next failure there.
//
// Lengths in a message are in metres.
const char *tl_message(const struct TlContext *context, TlHandle handle);

// The id of a material, zone, style or cue: the 32-bit FNV-1a hash of its UTF-8 bytes. 0 for null or bad UTF-8.
uint32_t tl_name(const char *name);

// Appends the weapons of a weapons file, in UTF-8 or UTF-16, to the table of the context and all its handles.
//
// It may be called in mid-match: shots in flight keep their old definitions. The file is always in metres.
TlStatus tl_weapons_load(struct TlContext *context, const uint8_t *file, size_t length);

// The id of the definition that was last loaded under this name. Ids count from 0, and hold for the whole context.
TlStatus tl_weapon_find(struct TlContext *context, const char *name, uint32_t *weapon);

// How many definitions have been loaded. Every id under that is a weapon's.
TlStatus tl_weapon_count(struct TlContext *context, uint32_t *count);

// Describes a weapon, in the game's units.
TlStatus tl_weapon_info(struct TlContext *context, uint32_t weapon, struct TlWeapon *info);

// Fills in the default environment, in the game's units.
TlStatus tl_environment_defaults(struct TlContext *context, struct TlEnvironment *environment);

// The environment of a server, resolver, client or pool. A client has the server's, from its first packet on.
TlStatus tl_environment(struct TlContext *context, TlHandle handle, struct TlEnvironment *environment);

// Fills in the default settings of a server or a resolver, in the game's units.
TlStatus tl_server_defaults(struct TlContext *context, struct TlServerSettings *settings);

// Fills in the default settings of a client or a pool, in the game's units.
TlStatus tl_client_defaults(struct TlContext *context, struct TlClientSettings *settings);

// Tells a server, resolver, client or pool that its level has changed inside a box.
//
// Only flights that cross the box are traced again.
TlStatus tl_level_changed(struct TlContext *context, TlHandle handle, struct TlBounds bounds);

// Says what is in a shot's bytes.
TlStatus tl_shot_read(struct TlContext *context, const uint8_t *bytes, size_t length, struct TlShot *shot);

// Says which pellet an ending's bytes are about. Of `source`, only `shooter`, `number` and `pellet` are set.
TlStatus tl_ending_read(struct TlContext *context, const uint8_t *bytes, size_t length, struct TlSource *source);

// One actor's trigger finger, for the server's bots or a game with no link. It numbers shots from `first_number`.
TlStatus tl_shooter_create(struct TlContext *context, uint32_t actor, uint32_t first_number, TlHandle *shooter);

// Pulls the trigger of a client or a shooter once. `fired` may be null; it gets 0 if the pull came too early.
TlStatus tl_fire(struct TlContext *context, TlHandle handle, const struct TlFire *fire, uint32_t *fired);

// Automatic fire for a client or a shooter, exact at any frame rate. Call it every frame with the trigger's state.
//
// `fired` may be null; it gets the number of shots that fell due.
TlStatus tl_trigger(struct TlContext *context, TlHandle handle, bool down, const struct TlFire *fire, uint32_t *fired);

// The earliest time at which a client or a shooter can fire the weapon again; minus infinity if it never has.
TlStatus tl_ready_at(struct TlContext *context, TlHandle handle, uint32_t weapon, double *time);

// The shots of a client's or a shooter's last `tl_fire` or `tl_trigger`. Their bytes are valid until its next.
TlStatus tl_shots(struct TlContext *context,
                  TlHandle handle,
                  size_t stride,
                  const struct TlShot **shots,
                  size_t *count);

// The number that a shooter's next shot will have. Whoever takes over its actor's id should start from there.
TlStatus tl_shooter_next_number(struct TlContext *context, TlHandle shooter, uint32_t *number);

// Changes one pellet of a shot on a server or a resolver, or `TL_ALL_PELLETS`. The step that reaches `time` does it.
//
// A time that has passed is rewound to, but never past a hit. A pellet that ends before `time` is not changed.
TlStatus tl_change(struct TlContext *context,
                   TlHandle handle,
                   uint32_t shooter,
                   uint32_t number,
                   uint32_t pellet,
                   double time,
                   const struct TlChange *change);

// Gives a server, a resolver or a history every target's pose at `time`, which must be later than the last record's.
//
// Record just the poses that the game replicates, shooters among them. Flights are resolved up to the newest record.
TlStatus tl_record(struct TlContext *context, TlHandle handle, double time, const struct TlPoses *poses);

// Starts a shot's flights on a server or a resolver. The shot is trusted. `terms` may be null.
//
// On a server this is for the game's own shooters, and every client sees the shot. A player's shot that comes without
// the link goes to `tl_checks_fire` instead.
TlStatus tl_fire_shot(struct TlContext *context,
                      TlHandle handle,
                      const uint8_t *shot,
                      size_t length,
                      const struct TlTerms *terms);

// What the last step of a server or a resolver found: shots and refusals, then all else by time.
TlStatus tl_events(struct TlContext *context,
                   TlHandle handle,
                   size_t stride,
                   const struct TlEvent **events,
                   size_t *count);

// How much work a server or a resolver has.
TlStatus tl_flight_counts(struct TlContext *context, TlHandle handle, struct TlFlightCounts *counts);

// What a server's client or a resolver's shooter has claimed. All zeros if it has claimed nothing, or claims are off.
TlStatus tl_claim_counts(struct TlContext *context, TlHandle handle, uint32_t shooter, struct TlClaimCounts *counts);

// The pellets that a server or a resolver has in flight now, as they are at `time`.
//
// An earlier time reaches back as far as a change would. A later one carries them on, but not past known cover.
TlStatus tl_projectiles_at(struct TlContext *context,
                           TlHandle handle,
                           double time,
                           size_t stride,
                           const struct TlProjectile **projectiles,
                           size_t *count);

// As `tl_projectiles_at`, for one shot. It has none once it has ended.
TlStatus tl_projectiles_of(struct TlContext *context,
                           TlHandle handle,
                           uint32_t shooter,
                           uint32_t number,
                           double time,
                           size_t stride,
                           const struct TlProjectile **projectiles,
                           size_t *count);

// As `tl_projectiles_at`, for those in a sphere.
TlStatus tl_projectiles_near(struct TlContext *context,
                             TlHandle handle,
                             struct TlVec3 center,
                             double radius,
                             double time,
                             size_t stride,
                             const struct TlProjectile **projectiles,
                             size_t *count);

// As `tl_projectiles_at`, for those in a box.
TlStatus tl_projectiles_within(struct TlContext *context,
                               TlHandle handle,
                               struct TlBounds bounds,
                               double time,
                               size_t stride,
                               const struct TlProjectile **projectiles,
                               size_t *count);

// The authority on shots. Each tick: receive, `tl_record`, step, `tl_events`, send.
// `environment` and `settings` may be null.
TlStatus tl_server_create(struct TlContext *context,
                          const struct TlEnvironment *environment,
                          const struct TlServerSettings *settings,
                          TlHandle *server);

// Starts a connection for the actor with this id. It holds no weapon yet.
TlStatus tl_server_join(struct TlContext *context, TlHandle server, uint32_t client);

// Ends a connection. Its shots in flight keep their credit and team.
TlStatus tl_server_leave(struct TlContext *context, TlHandle server, uint32_t client);

// Sets the weapons that a client may fire.
TlStatus tl_server_give(struct TlContext *context,
                        TlHandle server,
                        uint32_t client,
                        const uint32_t *weapons,
                        size_t count);

// Says that a client's player died at `time`. Its shots in flight live on, later ones are refused, and what is stuck
// to it drops.
TlStatus tl_server_died(struct TlContext *context, TlHandle server, uint32_t client, double time);

// Says that a dead client's player is alive again from `time`.
TlStatus tl_server_respawned(struct TlContext *context, TlHandle server, uint32_t client, double time);

// Caps a client's rewind, in seconds, below its weapons' `max_rewind`. Infinity lifts the cap.
TlStatus tl_server_limit_rewind(struct TlContext *context, TlHandle server, uint32_t client, double seconds);

// Takes one packet from a client. A bad one is dropped whole and counted.
TlStatus tl_server_receive(struct TlContext *context,
                           TlHandle server,
                           uint32_t client,
                           const uint8_t *packet,
                           size_t length);

// Judges the requests that have arrived by `now`, and flies every shot up to the newest record. `rules` may be null.
TlStatus tl_server_step(struct TlContext *context,
                        TlHandle server,
                        double now,
                        const struct TlLevel *level,
                        const struct TlRules *rules);

// Makes at least one packet for each client. Call it at the game's send rate, after a step.
TlStatus tl_server_send(struct TlContext *context,
                        TlHandle server,
                        size_t stride,
                        const struct TlPacket **packets,
                        size_t *count);

// What a client has done since it joined.
TlStatus tl_server_client_counts(struct TlContext *context,
                                 TlHandle server,
                                 uint32_t client,
                                 struct TlClientCounts *counts);

// How many of a client's shots have been refused for one `TlReason` since it joined.
TlStatus tl_server_refusals(struct TlContext *context,
                            TlHandle server,
                            uint32_t client,
                            uint32_t reason,
                            uint64_t *count);

// The part of a server that finds damage, for single player or a game that carries shots its own way.
// `environment` and `settings` may be null.
TlStatus tl_resolver_create(struct TlContext *context,
                            const struct TlEnvironment *environment,
                            const struct TlServerSettings *settings,
                            TlHandle *resolver);

// Takes the bytes of `tl_pool_take_claims` from a shooter's machine. A repeat changes nothing.
TlStatus tl_resolver_receive_claims(struct TlContext *context,
                                    TlHandle resolver,
                                    uint32_t shooter,
                                    const uint8_t *claims,
                                    size_t length);

// Flies every pellet up to the newest record, and replaces the events and the endings.
TlStatus tl_resolver_step(struct TlContext *context, TlHandle resolver, const struct TlLevel *level);

// As `tl_resolver_step`. `rules` may be null, and only its `meet` is called.
TlStatus tl_resolver_step_with(struct TlContext *context,
                               TlHandle resolver,
                               const struct TlLevel *level,
                               const struct TlRules *rules);

// The shots that weapons' `children` fired in the last step. Carry their bytes to every pool's `tl_pool_show`.
TlStatus tl_resolver_children(struct TlContext *context,
                              TlHandle resolver,
                              size_t stride,
                              const struct TlShot **shots,
                              size_t *count);

// Says that an actor died at `time`: what is stuck to it drops, and what homes on it loses its lock.
TlStatus tl_resolver_died(struct TlContext *context, TlHandle resolver, uint32_t actor, double time);

// What viewers must be told about the last step.
TlStatus tl_resolver_endings(struct TlContext *context,
                             TlHandle resolver,
                             size_t stride,
                             const struct TlEnding **endings,
                             size_t *count);

// Says that a shooter has left. Its shots keep their credit and team, but do not spare whoever takes its id.
TlStatus tl_resolver_shooter_left(struct TlContext *context, TlHandle resolver, uint32_t shooter);

// A server's checks on clients' shots, for a game that carries them its own way. Give it the resolver's `settings`,
// which may be null.
TlStatus tl_checks_create(struct TlContext *context, const struct TlServerSettings *settings, TlHandle *checks);

// Starts to check the shots of the actor with this id, at the server's time `now`. It holds no weapon yet.
TlStatus tl_checks_join(struct TlContext *context, TlHandle checks, uint32_t client, double now);

// Forgets a client. Call `tl_resolver_shooter_left` too.
TlStatus tl_checks_leave(struct TlContext *context, TlHandle checks, uint32_t client);

// Sets the weapons that a client may fire.
TlStatus tl_checks_give(struct TlContext *context,
                        TlHandle checks,
                        uint32_t client,
                        const uint32_t *weapons,
                        size_t count);

// Says that a client's player died at `time`. Its later shots are refused until it respawns.
TlStatus tl_checks_died(struct TlContext *context, TlHandle checks, uint32_t client, double time);

// Says that a dead client's player is alive again from `time`.
TlStatus tl_checks_respawned(struct TlContext *context, TlHandle checks, uint32_t client, double time);

// Caps a client's rewind, in seconds, below its weapons' `max_rewind`. Infinity lifts the cap.
TlStatus tl_checks_limit_rewind(struct TlContext *context, TlHandle checks, uint32_t client, double seconds);

// Gives a client's round trip in seconds, as the game measures it. Until then only `max_interpolation` explains a
// rewind.
TlStatus tl_checks_set_round_trip(struct TlContext *context, TlHandle checks, uint32_t client, double seconds);

// Judges a shot that has come from `client` at the server's time `now`, and fires it on the resolver if it passes.
//
// Send each client's shots reliably and in order. A refusal is no failure: `checked` has its reason.
// `rules` may be null, and only its `judge` is called. The callbacks may use neither handle.
TlStatus tl_checks_fire(struct TlContext *context,
                        TlHandle checks,
                        TlHandle resolver,
                        uint32_t client,
                        const uint8_t *shot,
                        size_t length,
                        double now,
                        const struct TlLevel *level,
                        const struct TlRules *rules,
                        struct TlChecked *checked);

// The last `seconds` of poses, for rewind queries where there is no server or resolver. Fill it with `tl_record`.
TlStatus tl_history_create(struct TlContext *context, double seconds, TlHandle *history);

// The times of the first and the last record that a server, a resolver or a history has. With no records, `oldest`
// is infinity and `newest` is minus infinity. A query outside them sees the nearer one.
TlStatus tl_recorded_times(struct TlContext *context, TlHandle handle, double *oldest, double *newest);

// A target as a server, a resolver or a history has it at `time`.
TlStatus tl_pose_at(struct TlContext *context, TlHandle handle, uint32_t target, double time, struct TlPose *pose);

// Every target at `time`, by rising id. The handle is as for `tl_pose_at`.
TlStatus tl_poses_at(struct TlContext *context,
                     TlHandle handle,
                     double time,
                     size_t stride,
                     const struct TlPose **poses,
                     size_t *count);

// A target's hitboxes at `time`, placed in the world, in their recorded order; none if it was not there.
// The handle is as for `tl_pose_at`.
TlStatus tl_hitboxes_at(struct TlContext *context,
                        TlHandle handle,
                        uint32_t target,
                        double time,
                        size_t stride,
                        const struct TlHitbox **hitboxes,
                        size_t *count);

// The first hitbox that a ray meets at `time`, or a ball if `radius` is above 0. It does not test the level.
//
// The direction may have any length but zero. `filter` may be null. The handle is as for `tl_pose_at`.
TlStatus tl_cast_ray(struct TlContext *context,
                     TlHandle handle,
                     struct TlVec3 origin,
                     struct TlVec3 direction,
                     double length,
                     double radius,
                     double time,
                     const struct TlFilter *filter,
                     struct TlTargetHit *hit);

// Each target with a hitbox within `radius` of `point` at `time`, by rising id.
//
// `filter` may be null. The handle is as for `tl_pose_at`.
TlStatus tl_targets_near(struct TlContext *context,
                         TlHandle handle,
                         struct TlVec3 point,
                         double radius,
                         double time,
                         const struct TlFilter *filter,
                         size_t stride,
                         const struct TlNearTarget **targets,
                         size_t *count);

// Traces the flights of a client or a pool a little beyond `view_time`. Call it before each frame, or in each
// physics step. A tracer is never drawn further than it has been traced.
TlStatus tl_trace(struct TlContext *context, TlHandle handle, double view_time, const struct TlLevel *level);

// Draws a frame of a client or a pool: replaces the tracers and the effects. It needs no level.
//
// `poses` are as they are drawn, this player's too. Only its own shots are tested against them.
TlStatus tl_update(struct TlContext *context,
                   TlHandle handle,
                   const struct TlFrame *frame,
                   const struct TlPoses *poses);

// The last frame's tracers, densely packed.
TlStatus tl_tracers(struct TlContext *context,
                    TlHandle handle,
                    size_t stride,
                    const struct TlTracer **tracers,
                    size_t *count);

// One of the last frame's tracers. `count` gets 1, or 0 if that generation of the slot is not drawn.
TlStatus tl_tracer(struct TlContext *context,
                   TlHandle handle,
                   uint32_t slot,
                   uint32_t generation,
                   size_t stride,
                   const struct TlTracer **tracer,
                   size_t *count);

// The last frame's effects, in the order that they must be applied.
TlStatus tl_effects(struct TlContext *context,
                    TlHandle handle,
                    size_t stride,
                    const struct TlEffect **effects,
                    size_t *count);

// Stops drawing a tracer. Its impacts still come. A generation that has passed does nothing.
TlStatus tl_release(struct TlContext *context, TlHandle handle, uint32_t slot, uint32_t generation);

// Tells a client or a pool that the view time has jumped, either way. Tracers ease to their new places.
TlStatus tl_jump_to(struct TlContext *context, TlHandle handle, double view_time);

// Changes the `catch_up` of a client or a pool, for the tracers that start from now on.
TlStatus tl_set_catch_up(struct TlContext *context, TlHandle handle, double seconds);

// How full the pool of a client, or a pool alone, is and has been.
TlStatus tl_pool_counts(struct TlContext *context, TlHandle handle, struct TlPoolCounts *counts);

// One player's view of all shots; the host has one too. `settings` may be null.
// Each frame: receive, `tl_fire` or `tl_trigger`, `tl_trace`, `tl_update`, `tl_effects`, `tl_tracers`, send.
TlStatus tl_client_create(struct TlContext *context, const struct TlClientSettings *settings, TlHandle *client);

// Takes one packet from the server. A bad one is dropped whole and counted; a repeated one is ignored.
TlStatus tl_client_receive(struct TlContext *context, TlHandle client, const uint8_t *packet, size_t length);

// Makes at least one packet, once the server has been heard from. Call it at the game's send rate.
TlStatus tl_client_send(struct TlContext *context,
                        TlHandle client,
                        size_t stride,
                        const struct TlPacket **packets,
                        size_t *count);

// What a client knows of its connection.
TlStatus tl_client_connection(struct TlContext *context, TlHandle client, struct TlConnection *connection);

// Checks that this machine has every weapon that the server has told of so far.
TlStatus tl_client_check_weapons(struct TlContext *context, TlHandle client);

// Makes a pool that shows again, from the view time `from`, the shots that the setting `kill_cam` has kept. They end as
// the server has said so far. Trace and update it like any pool, and then destroy it.
TlStatus tl_client_kill_cam(struct TlContext *context, TlHandle client, double from, TlHandle *pool);

// The part of a client that draws, for a game that carries shots its own way. The environment must be the resolver's.
// `environment` and `settings` may be null.
TlStatus tl_pool_create(struct TlContext *context,
                        const struct TlEnvironment *environment,
                        const struct TlClientSettings *settings,
                        TlHandle *pool);

// Shows this player's own shot in the next frame, and predicts its hits. `tag` comes back on its effects.
TlStatus tl_pool_predict(struct TlContext *context, TlHandle pool, const uint8_t *shot, size_t length, uint64_t tag);

// Shows a shot that the server accepted. An early one waits, a late one is fast-forwarded, and none is shown twice.
//
// `in_air` is for a shot that was fired before this viewer came: it gets no flash.
TlStatus tl_pool_show(struct TlContext *context, TlHandle pool, const uint8_t *shot, size_t length, bool in_air);

// Takes an ending. It may come before its shot, and more than once.
TlStatus tl_pool_end(struct TlContext *context, TlHandle pool, const uint8_t *ending, size_t length);

// Withdraws a shot that the server refused: its tracers are released and its impacts retracted.
TlStatus tl_pool_cancel(struct TlContext *context, TlHandle pool, uint32_t shooter, uint32_t number);

// Says that every shot and ending up to this server time has been passed in.
//
// Predicted hits that no ending has matched by then are retracted, and other players' impacts on the level wait for
// it. If it is never called, a prediction is retracted only when an ending contradicts it.
TlStatus tl_pool_settle(struct TlContext *context, TlHandle pool, double time);

// This player's word: the hits that its screen has shown since the last call, and that it showed no others.
//
// Call it after each `tl_update` that follows a shot, and at the game's send rate while any is in flight. Send the
// bytes reliably and in order, for `tl_resolver_receive_claims`.
TlStatus tl_pool_take_claims(struct TlContext *context, TlHandle pool, const uint8_t **bytes, size_t *length);

// On a client or a pool: bursts this player's own shot of a `remote` weapon where this screen has it at `view_time`,
// and asks the server to. The blast is retracted if the server's pellet has hit something in the meantime.
TlStatus tl_detonate(struct TlContext *context, TlHandle handle, uint32_t shooter, uint32_t number, double view_time);

// On a client or a pool: gives the point that this player's own shot with `TL_LOCK_STEERED` turns to. Call it in each
// frame, before `tl_trace`.
TlStatus tl_steer(struct TlContext *context, TlHandle handle, uint32_t shooter, uint32_t number, struct TlVec3 point);

// What this player has asked of its flights since the last call; `length` gets 0 if that is nothing.
//
// Call it after each `tl_update`. Send the bytes reliably and after their shots, for `tl_resolver_receive_commands`.
TlStatus tl_pool_take_commands(struct TlContext *context, TlHandle pool, const uint8_t **bytes, size_t *length);

// Takes the bytes of `tl_pool_take_commands` from a shooter's machine. A command counts only for that shooter's own
// shots, as far as their weapons allow it. No bytes, or a repeat, change nothing.
TlStatus tl_resolver_receive_commands(struct TlContext *context,
                                      TlHandle resolver,
                                      uint32_t shooter,
                                      const uint8_t *commands,
                                      size_t length);

// Turns the time stamps of incoming packets into a smooth view time that stays `delay` seconds behind them.
TlStatus tl_clock_create(struct TlContext *context, double delay, TlHandle *clock);

// Takes the server time of a packet or a snapshot that arrived at `local_time`. Any order will do.
TlStatus tl_clock_observe(struct TlContext *context, TlHandle clock, double local_time, double server_time);

// The view time for a frame at `local_time`; `TL_STATUS_NOT_CONNECTED` until the first stamp. It never goes back.
//
// `jumped` may be null. It gets 1 if the time leapt ahead: pass the time to `tl_jump_to` then.
TlStatus tl_clock_advance(struct TlContext *context,
                          TlHandle clock,
                          double local_time,
                          double *view_time,
                          uint32_t *jumped);

// The whole flight of `fire` through the level, with no spread, for a throw indicator. Lines between the points stay
// within 1 cm of the curve.
//
// It uses the environment of a server, resolver, client or pool, and fires nothing.
TlStatus tl_arc(struct TlContext *context,
                TlHandle handle,
                const struct TlFire *fire,
                const struct TlLevel *level,
                size_t stride,
                const struct TlArcPoint **points,
                size_t *count);

// Where `fire` is in open air when it has come `distance` along the line of the barrel, for range tables and sights.
//
// The handle is as for `tl_arc`.
TlStatus tl_down_range(struct TlContext *context,
                       TlHandle handle,
                       const struct TlFire *fire,
                       double distance,
                       struct TlArcPoint *point);

// The direction in which `fire` reaches a target that is now at `target` and keeps its `velocity`, through open air.
//
// `lob` chooses the high arc of the two. The direction in `fire` is not read. The handle is as for `tl_arc`.
TlStatus tl_aim(struct TlContext *context,
                TlHandle handle,
                const struct TlFire *fire,
                struct TlVec3 target,
                struct TlVec3 velocity,
                bool lob,
                struct TlSolution *solution);

// A recording for `tracerline report` and `tracerline replay`. Each tick, append what `tl_recorder_take` gives to a
// file. If that fails, destroy the recorder: the match goes on, and the file opens up to its last whole chunk.
TlStatus tl_recorder_create(struct TlContext *context, TlHandle *recorder);

// Makes a server or a client write to a recorder from now on. A recorder holds one server and any number of clients.
//
// A recording that starts after the server's first call gives a report, but cannot be replayed.
TlStatus tl_set_recorder(struct TlContext *context, TlHandle handle, TlHandle recorder);

// Says what the report calls an actor from now on.
TlStatus tl_recorder_name_actor(struct TlContext *context, TlHandle recorder, uint32_t actor, const char *name);

// Tells the report the name of a zone or a material, whose ids are only hashes. It knows those that weapons name.
TlStatus tl_recorder_add_name(struct TlContext *context, TlHandle recorder, const char *name);

// Gives the report triangles to draw as the level, as `count` corners, three for each. They replace those that were
// given for the same `part`. With none at all, the report draws the places where rays met the level.
TlStatus tl_recorder_set_level(struct TlContext *context,
                               TlHandle recorder,
                               uint32_t part,
                               const struct TlVec3 *corners,
                               size_t count);

// Ends a recording. One more `tl_recorder_take` gives its last bytes.
TlStatus tl_recorder_finish(struct TlContext *context, TlHandle recorder);

// The recording's next bytes; often none. If over 256 MiB wait, the recording stops, and once those have been taken
// this gives `TL_STATUS_FULL`.
TlStatus tl_recorder_take(struct TlContext *context, TlHandle recorder, const uint8_t **bytes, size_t *length);

// The likely mistakes that a server, a resolver, a set of checks, a client or a pool has seen so far, one of each kind.
// Log each kind once.
TlStatus tl_warnings(struct TlContext *context,
                     TlHandle handle,
                     size_t stride,
                     const struct TlWarning **warnings,
                     size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TRACERLINE_H */
