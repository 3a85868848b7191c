// Constructors and properties for the generated structs that a game fills in.
using System;

namespace Tracerline
{
    public partial struct TlVec3
    {
        /// <summary>In the context's units and axes.</summary>
        public TlVec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        /// <summary>The three numbers.</summary>
        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct TlQuat
    {
        /// <summary>As the engine holds it.</summary>
        public TlQuat(double x, double y, double z, double w) => (X, Y, Z, W) = (x, y, z, w);
    }

    public partial struct TlBounds
    {
        /// <summary>Any two opposite corners will do.</summary>
        public TlBounds(TlVec3 min, TlVec3 max) => (Min, Max) = (min, max);
    }

    public partial struct TlSpace
    {
        /// <summary>The handedness follows from the three axes.</summary>
        public TlSpace(TlAxis right, TlAxis up, TlAxis forward, double unitsPerMetre) : this() =>
            (Right, Up, Forward, UnitsPerMetre) = ((uint)right, (uint)up, (uint)forward, unitsPerMetre);

        /// <summary>Metres; X is right, Y up and Z forward.</summary>
        public static TlSpace Unity => new TlSpace(TlAxis.PlusX, TlAxis.PlusY, TlAxis.PlusZ, 1);
    }

    public partial struct TlEnvironment
    {
        /// <summary>Whether shots hit their shooter's team.</summary>
        public bool FriendlyFire
        {
            readonly get => friendly_fire != 0;
            set => friendly_fire = value ? 1u : 0u;
        }
    }

    public partial struct TlClaimSettings
    {
        /// <summary>Turns claims on.</summary>
        public bool Enabled { readonly get => enabled != 0; set => enabled = value ? 1u : 0u; }
    }

    public partial struct TlTolerance
    {
        /// <summary>If false, the shot is left to the server alone.</summary>
        public bool Enabled { readonly get => enabled != 0; set => enabled = value ? 1u : 0u; }
    }

    public partial struct TlRayHit
    {
        /// <summary>A hit. Material 0 is "default".</summary>
        public TlRayHit(double distance, TlVec3 normal, uint material = 0, ulong surface = 0) =>
            (hit, Distance, Normal, Material, Surface) = (1, distance, normal, material, surface);

        /// <summary>Whether the ray met cover.</summary>
        public readonly bool Hit => hit != 0;
    }

    public partial struct TlHitbox
    {
        /// <summary>Its form.</summary>
        public readonly TlShape Shape => (TlShape)shape;

        /// <summary>A ball.</summary>
        public static TlHitbox Sphere(uint zone, TlVec3 center, double radius) =>
            new TlHitbox { shape = (uint)TlShape.Sphere, Zone = zone, Center = center, Radius = radius };

        /// <summary>Everything within the radius of the segment from a to b.</summary>
        public static TlHitbox Capsule(uint zone, TlVec3 a, TlVec3 b, double radius) => new TlHitbox
        {
            shape = (uint)TlShape.Capsule,
            Zone = zone,
            Center = new TlVec3((a.X + b.X) / 2, (a.Y + b.Y) / 2, (a.Z + b.Z) / 2),
            Half = new TlVec3((b.X - a.X) / 2, (b.Y - a.Y) / 2, (b.Z - a.Z) / 2),
            Radius = radius,
        };

        /// <summary>A box that reaches half each way from its center.</summary>
        public static TlHitbox Cuboid(uint zone, TlVec3 center, TlVec3 half, TlQuat rotation = default) => new TlHitbox
        {
            shape = (uint)TlShape.Cuboid,
            Zone = zone,
            Center = center,
            Half = half,
            Rotation = rotation,
        };
    }

    public partial struct TlTarget
    {
        /// <summary>It jumped here since the last record, and was nowhere in between.</summary>
        public bool Teleported
        {
            readonly get => Has(TlTargetFlag.Teleported);
            set => Set(TlTargetFlag.Teleported, value);
        }

        /// <summary>The actor that it rides or stands on. Its own shots pass through that.</summary>
        public uint? Rides
        {
            readonly get => Has(TlTargetFlag.Riding) ? rides : (uint?)null;
            set
            {
                Set(TlTargetFlag.Riding, value.HasValue);
                rides = value ?? 0;
            }
        }

        private readonly bool Has(TlTargetFlag flag) => (flags & (uint)flag) != 0;

        private void Set(TlTargetFlag flag, bool on) => flags = on ? flags | (uint)flag : flags & ~(uint)flag;
    }

    public partial struct TlFire
    {
        /// <summary>An aim with every other field at its default.</summary>
        public TlFire(uint weapon, double time, TlVec3 origin, TlVec3 direction) : this() =>
            (Weapon, Time, Origin, Direction) = (weapon, time, origin, direction);

        /// <summary>Fires even if the weapon is not ready, to test that the server checks the rate.</summary>
        public bool IgnoreRate { readonly get => ignore_rate != 0; set => ignore_rate = value ? 1u : 0u; }

        /// <summary>What a weapon with homing turns towards. A target replaces Steered.</summary>
        public uint? LockTarget
        {
            readonly get => @lock == (uint)TlLock.Target ? lock_target : (uint?)null;
            set => (@lock, lock_target) = (LockAfter(TlLock.Target, value.HasValue), value ?? 0);
        }

        /// <summary>A weapon with homing turns towards the point of Steer. True replaces LockTarget.</summary>
        public bool Steered
        {
            readonly get => @lock == (uint)TlLock.Steered;
            set => @lock = LockAfter(TlLock.Steered, value);
        }

        // Turning one kind off leaves the other, so an initialiser may set both in any order.
        private readonly uint LockAfter(TlLock kind, bool on) => on ? (uint)kind : @lock == (uint)kind ? 0 : @lock;
    }

    public unsafe partial struct TlTerms
    {
        /// <summary>Who has the credit, if not the shooter, such as a turret's builder.</summary>
        public uint? Owner
        {
            readonly get => has_owner != 0 ? owner_id : (uint?)null;
            set => (has_owner, owner_id) = (value.HasValue ? 1u : 0u, value ?? 0);
        }

        /// <summary>Lets the shot pass through a target or a mover: up to four of them.</summary>
        public void Ignore(uint actor)
        {
            if (ignore_count >= 4)
            {
                throw new TracerlineException(TlStatus.Full, "a shot can ignore at most 4 actors");
            }
            ignore[ignore_count++] = actor;
        }
    }

    public partial struct TlVerdict
    {
        /// <summary>Set it to refuse the shot.</summary>
        public bool Refuse { readonly get => refuse != 0; set => refuse = value ? 1u : 0u; }

        /// <summary>The shot's time was moved up, because it lay too far in the past.</summary>
        public readonly bool Clamped => clamped != 0;
    }

    public partial struct TlDecision
    {
        /// <summary>Set it to let the pellet or its splash through, with no damage and no impact.</summary>
        public bool Pass { readonly get => pass != 0; set => pass = value ? 1u : 0u; }
    }

    public partial struct TlChange
    {
        /// <summary>What it does.</summary>
        public readonly TlChangeKind Kind => (TlChangeKind)kind;

        /// <summary>The pellet ends, with no splash and no children.</summary>
        public static TlChange End => new TlChange { kind = (uint)TlChangeKind.End };

        /// <summary>It ends with both.</summary>
        public static TlChange Burst => new TlChange { kind = (uint)TlChangeKind.Burst };

        /// <summary>It flies on from where it is. An owner takes the credit; with a weapon it starts afresh.</summary>
        public static TlChange Relaunch(TlVec3 velocity, uint? owner = null, uint? weapon = null) => new TlChange
        {
            kind = (uint)TlChangeKind.Relaunch,
            Velocity = velocity,
            has_owner = owner.HasValue ? 1u : 0u,
            owner_id = owner ?? 0,
            has_weapon = weapon.HasValue ? 1u : 0u,
            weapon_id = weapon ?? 0,
        };

        /// <summary>If its weapon has homing, it turns towards this target from now on.</summary>
        public static TlChange Lock(uint target) => new TlChange { kind = (uint)TlChangeKind.Lock, Target = target };

        /// <summary>If its weapon has homing, it turns towards this point from now on.</summary>
        public static TlChange Steer(TlVec3 point) => new TlChange { kind = (uint)TlChangeKind.Steer, Point = point };
    }

    public partial struct TlFrame
    {
        /// <summary>A frame with every other field at its default.</summary>
        public TlFrame(double viewTime) : this() => ViewTime = viewTime;

        /// <summary>Where near misses are heard from.</summary>
        public TlVec3? Listener
        {
            readonly get => has_listener != 0 ? listener : (TlVec3?)null;
            set => (has_listener, listener) = (value.HasValue ? 1u : 0u, value ?? default);
        }
    }
}
