using System;

namespace Tracerline
{
    /// <summary>
    /// The targets as they were at a time. The queries are geometry only: the game limits the rewind, tests the level,
    /// and compares Life with the target's present one. A time outside the records sees the nearest record.
    /// </summary>
    public sealed unsafe class Rewind
    {
        private readonly Callbacks callbacks = new Callbacks();
        private readonly Part owner;

        internal Rewind(Part owner) => this.owner = owner;

        /// <summary>The times of the first and the last record; false if there is none.</summary>
        public bool TryGetTimes(out double oldest, out double newest)
        {
            double first, last;
            owner.Check(Native.tl_recorded_times(owner.Pointer, owner.Handle, &first, &last));
            (oldest, newest) = (first, last);
            return first <= last;
        }

        /// <summary>One target's pose; null if it was not there.</summary>
        public TlPose? PoseAt(uint target, double time)
        {
            var pose = new TlPose { size = (uint)sizeof(TlPose) };
            owner.Check(Native.tl_pose_at(owner.Pointer, owner.Handle, target, time, &pose));
            return pose.Id != Context.NoActor ? pose : (TlPose?)null;
        }

        /// <summary>Every target's pose, by rising id.</summary>
        public ReadOnlySpan<TlPose> PosesAt(double time)
        {
            TlPose* poses;
            nuint count;
            owner.Check(Native.tl_poses_at(owner.Pointer, owner.Handle, time, (nuint)sizeof(TlPose), &poses, &count));
            return new ReadOnlySpan<TlPose>(poses, (int)count);
        }

        /// <summary>A target's hitboxes, placed in the world; none if it was not there.</summary>
        public ReadOnlySpan<TlHitbox> HitboxesAt(uint target, double time)
        {
            TlHitbox* hitboxes;
            nuint count;
            owner.Check(Native.tl_hitboxes_at(
                owner.Pointer, owner.Handle, target, time, (nuint)sizeof(TlHitbox), &hitboxes, &count));
            return new ReadOnlySpan<TlHitbox>(hitboxes, (int)count);
        }

        /// <summary>The first hitbox that a ray meets, or a ball if the radius is above 0; null if none.</summary>
        public TlTargetHit? CastRay(
            TlVec3 origin, TlVec3 direction, double length, double radius, double time, TargetFilter filter = null)
        {
            using Callbacks.Loan loan = callbacks.Lend(null, null, filter);
            TlFilter lent = loan.Filter;
            var hit = new TlTargetHit { size = (uint)sizeof(TlTargetHit) };
            owner.Check(Native.tl_cast_ray(
                owner.Pointer, owner.Handle, origin, direction, length, radius, time, &lent, &hit));
            return hit.Target != Context.NoActor ? hit : (TlTargetHit?)null;
        }

        /// <summary>Each target with a hitbox within the radius of a point, by rising id.</summary>
        public ReadOnlySpan<TlNearTarget> TargetsNear(
            TlVec3 point, double radius, double time, TargetFilter filter = null)
        {
            using Callbacks.Loan loan = callbacks.Lend(null, null, filter);
            TlFilter lent = loan.Filter;
            TlNearTarget* near;
            nuint count;
            owner.Check(Native.tl_targets_near(
                owner.Pointer, owner.Handle, point, radius, time, &lent, (nuint)sizeof(TlNearTarget), &near, &count));
            return new ReadOnlySpan<TlNearTarget>(near, (int)count);
        }
    }

    /// <summary>Recent poses, for rewind queries where there is no server or resolver.</summary>
    public sealed unsafe class History : Part
    {
        /// <summary>It keeps this many seconds of records.</summary>
        public History(Context context, double seconds) : base(context)
        {
            ulong handle;
            Own(Native.tl_history_create(context.Pointer, seconds, &handle), &handle);
            Rewind = new Rewind(this);
        }

        /// <summary>Questions about the recorded poses.</summary>
        public Rewind Rewind { get; }

        /// <summary>Takes every target's pose at a time after the last.</summary>
        public void Record(double time, ReadOnlySpan<TlTarget> targets, ReadOnlySpan<TlHitbox> hitboxes) =>
            RecordPoses(time, targets, hitboxes);
    }
}
