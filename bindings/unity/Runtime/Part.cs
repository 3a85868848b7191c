using System;

namespace Tracerline
{
    /// <summary>
    /// Something that belongs to a context, and ends with it at the latest. A span that it gives is its own memory:
    /// valid until the same method is next called, or it is disposed of.
    /// </summary>
    public abstract unsafe class Part : IDisposable
    {
        private protected Part(Context context) =>
            Context = context ?? throw new ArgumentNullException(nameof(context));

        /// <summary>Why the last failed call failed. Read it after a method has returned false.</summary>
        public string LastError => Context.Message(Handle);

        private protected Context Context { get; }

        internal ulong Handle { get; private set; }

        internal TlContext* Pointer =>
            Handle != 0 ? Context.Pointer : throw new ObjectDisposedException(GetType().Name);

        /// <summary>Frees it.</summary>
        public void Dispose()
        {
            if (Handle != 0 && !Context.IsDisposed)
            {
                Check(Native.tl_destroy(Pointer, Handle));
            }
            Handle = 0;
        }

        private protected void Own(TlStatus created, ulong* handle)
        {
            Context.Check(created);
            Handle = *handle;
        }

        internal void Check(TlStatus status) => Context.Check(status, Handle);

        private protected bool Took(TlStatus status) => Context.Took(status, Handle);

        /// <summary>A flight may end at any time, and a stall may fill a queue, so neither is a mistake.</summary>
        private protected bool WasInFlight(TlStatus status)
        {
            Check(status is TlStatus.NotInFlight or TlStatus.Full ? TlStatus.Ok : status);
            return status == TlStatus.Ok;
        }

        private protected void RecordPoses(
            double time, ReadOnlySpan<TlTarget> targets, ReadOnlySpan<TlHitbox> hitboxes)
        {
            fixed (TlTarget* firstTarget = targets)
            fixed (TlHitbox* firstHitbox = hitboxes)
            {
                TlPoses poses = Poses(firstTarget, targets.Length, firstHitbox, hitboxes.Length);
                Check(Native.tl_record(Pointer, Handle, time, &poses));
            }
        }

        private protected static TlPoses Poses(
            TlTarget* targets, int targetCount, TlHitbox* hitboxes, int hitboxCount) =>
            new TlPoses
            {
                size = (uint)sizeof(TlPoses),
                TargetStride = (ushort)sizeof(TlTarget),
                HitboxStride = (ushort)sizeof(TlHitbox),
                TargetCount = (uint)targetCount,
                HitboxCount = (uint)hitboxCount,
                targets = targets,
                hitboxes = hitboxes,
            };

        /// <summary>
        /// One pull if held is null. No connection, no room, and a weapon that the server has not told of yet are the
        /// network's doing, and fire nothing.
        /// </summary>
        private protected ReadOnlySpan<TlShot> Pull(bool? held, TlFire aim)
        {
            aim.size = (uint)sizeof(TlFire);
            TlStatus status = held is bool down
                ? Native.tl_trigger(Pointer, Handle, down, &aim, null)
                : Native.tl_fire(Pointer, Handle, &aim, null);
            if (status is TlStatus.NotConnected or TlStatus.Full or TlStatus.WeaponMismatch)
            {
                return default;
            }
            Check(status);
            TlShot* shots;
            nuint count;
            Check(Native.tl_shots(Pointer, Handle, (nuint)sizeof(TlShot), &shots, &count));
            return new ReadOnlySpan<TlShot>(shots, (int)count);
        }

        private protected double ReadyTime(uint weapon)
        {
            double time;
            Check(Native.tl_ready_at(Pointer, Handle, weapon, &time));
            return time;
        }
    }

    /// <summary>One actor's trigger finger, for the server's bots or a game with no link.</summary>
    public sealed unsafe class Shooter : Part
    {
        /// <summary>It numbers its shots from firstNumber.</summary>
        public Shooter(Context context, uint actor, uint firstNumber = 0) : base(context)
        {
            ulong handle;
            Own(Native.tl_shooter_create(context.Pointer, actor, firstNumber, &handle), &handle);
        }

        /// <summary>Pulls the trigger once. Gives the shot, or none if the pull came too early.</summary>
        public ReadOnlySpan<TlShot> Fire(in TlFire aim) => Pull(null, aim);

        /// <summary>Automatic fire. Call it every frame with the trigger's state; it gives the shots.</summary>
        public ReadOnlySpan<TlShot> Trigger(bool down, in TlFire aim) => Pull(down, aim);

        /// <summary>The earliest time at which the weapon fires again.</summary>
        public double ReadyAt(uint weapon) => ReadyTime(weapon);
    }

    /// <summary>Turns the time stamps of incoming packets into a smooth view time that never goes back.</summary>
    public sealed unsafe class ViewClock : Part
    {
        /// <summary>The view stays delay seconds behind the stamps as they typically arrive.</summary>
        public ViewClock(Context context, double delay) : base(context)
        {
            ulong handle;
            Own(Native.tl_clock_create(context.Pointer, delay, &handle), &handle);
        }

        /// <summary>Takes the server time of a packet or a snapshot that arrived at localTime.</summary>
        public void Observe(double localTime, double serverTime) =>
            Check(Native.tl_clock_observe(Pointer, Handle, localTime, serverTime));

        /// <summary>The view time of a frame; false until the first stamp. If it jumped, pass it to JumpTo.</summary>
        public bool TryAdvance(double localTime, out double viewTime, out bool jumped)
        {
            double time = 0;
            uint leapt = 0;
            TlStatus status = Native.tl_clock_advance(Pointer, Handle, localTime, &time, &leapt);
            (viewTime, jumped) = (time, leapt != 0);
            Check(status == TlStatus.NotConnected ? TlStatus.Ok : status);
            return status == TlStatus.Ok;
        }
    }
}
