using System;

namespace Tracerline
{
    /// <summary>What a client and a pool can both do.</summary>
    public abstract unsafe class Viewer : Flights
    {
        private protected Viewer(Context context) : base(context)
        {
        }

        /// <summary>Traces every flight a little beyond the view time. Call it before each Update.</summary>
        public void Trace(double viewTime, ILevel level)
        {
            using Callbacks.Loan loan = Callbacks.Lend(level);
            TlLevel lent = loan.Level;
            Check(Native.tl_trace(Pointer, Handle, viewTime, &lent));
        }

        /// <summary>Draws a frame: replaces the tracers and the effects. The poses are as they are drawn.</summary>
        public void Update(TlFrame frame, ReadOnlySpan<TlTarget> targets, ReadOnlySpan<TlHitbox> hitboxes)
        {
            frame.size = (uint)sizeof(TlFrame);
            fixed (TlTarget* firstTarget = targets)
            fixed (TlHitbox* firstHitbox = hitboxes)
            {
                TlPoses poses = Poses(firstTarget, targets.Length, firstHitbox, hitboxes.Length);
                Check(Native.tl_update(Pointer, Handle, &frame, &poses));
            }
        }

        /// <summary>The last frame's tracers, densely packed.</summary>
        public ReadOnlySpan<TlTracer> Tracers()
        {
            TlTracer* tracers;
            nuint count;
            Check(Native.tl_tracers(Pointer, Handle, (nuint)sizeof(TlTracer), &tracers, &count));
            return new ReadOnlySpan<TlTracer>(tracers, (int)count);
        }

        /// <summary>The last frame's effects, in the order that they must be applied.</summary>
        public ReadOnlySpan<TlEffect> Effects()
        {
            TlEffect* effects;
            nuint count;
            Check(Native.tl_effects(Pointer, Handle, (nuint)sizeof(TlEffect), &effects, &count));
            return new ReadOnlySpan<TlEffect>(effects, (int)count);
        }

        /// <summary>
        /// Bursts this player's own shot of a remote weapon, and asks the server to. False if the shot has ended, or
        /// too many commands wait for a send.
        /// </summary>
        public bool Detonate(uint shooter, uint number, double viewTime) =>
            WasInFlight(Native.tl_detonate(Pointer, Handle, shooter, number, viewTime));

        /// <summary>
        /// Gives the point that this player's own steered shot turns to, before each Trace. False if it has ended.
        /// </summary>
        public bool Steer(uint shooter, uint number, TlVec3 point) =>
            WasInFlight(Native.tl_steer(Pointer, Handle, shooter, number, point));

        /// <summary>Stops drawing a tracer. Its impacts still come.</summary>
        public void Release(uint slot, uint generation) => Check(Native.tl_release(Pointer, Handle, slot, generation));

        /// <summary>Says that the view time has jumped, either way. Tracers ease to their new places.</summary>
        public void JumpTo(double viewTime) => Check(Native.tl_jump_to(Pointer, Handle, viewTime));

        /// <summary>Changes the settings' CatchUp for the tracers that start from now on.</summary>
        public void SetCatchUp(double seconds) => Check(Native.tl_set_catch_up(Pointer, Handle, seconds));

        /// <summary>How full the pool is, and has been.</summary>
        public TlPoolCounts PoolCounts()
        {
            var counts = new TlPoolCounts { size = (uint)sizeof(TlPoolCounts) };
            Check(Native.tl_pool_counts(Pointer, Handle, &counts));
            return counts;
        }
    }

    /// <summary>
    /// One player's view of all shots; the host has one too.
    /// Each frame: Receive, Fire or Trigger, Trace, Update, Effects, Tracers, Send.
    /// </summary>
    public sealed unsafe class Client : Viewer
    {
        /// <summary>Start the settings from the context's defaults.</summary>
        public Client(Context context, TlClientSettings? settings = null) : base(context)
        {
            TlClientSettings sized = context.Sized(settings);
            ulong handle;
            Own(Native.tl_client_create(context.Pointer, &sized, &handle), &handle);
        }

        /// <summary>Takes one packet from the server. False if it was dropped.</summary>
        public bool Receive(ReadOnlySpan<byte> packet)
        {
            fixed (byte* bytes = packet)
            {
                return Took(Native.tl_client_receive(Pointer, Handle, bytes, (nuint)packet.Length));
            }
        }

        /// <summary>
        /// Pulls the trigger once. Gives no shot if it came too early, if the server is not answering, or if the
        /// server has not told of the weapon.
        /// </summary>
        public ReadOnlySpan<TlShot> Fire(in TlFire aim) => Pull(null, aim);

        /// <summary>Automatic fire. Call it every frame with the trigger's state; it gives the shots.</summary>
        public ReadOnlySpan<TlShot> Trigger(bool down, in TlFire aim) => Pull(down, aim);

        /// <summary>The earliest view time at which the weapon fires again.</summary>
        public double ReadyAt(uint weapon) => ReadyTime(weapon);

        /// <summary>Makes at least one packet, once the server has been heard from. Call it at the send rate.</summary>
        public ReadOnlySpan<TlPacket> Send()
        {
            TlPacket* packets;
            nuint count;
            Check(Native.tl_client_send(Pointer, Handle, (nuint)sizeof(TlPacket), &packets, &count));
            return new ReadOnlySpan<TlPacket>(packets, (int)count);
        }

        /// <summary>What it knows of its connection.</summary>
        public TlConnection Connection()
        {
            var connection = new TlConnection { size = (uint)sizeof(TlConnection) };
            Check(Native.tl_client_connection(Pointer, Handle, &connection));
            return connection;
        }

        /// <summary>Whether this machine has every weapon that the server has told of so far.</summary>
        public bool CheckWeapons() => Took(Native.tl_client_check_weapons(Pointer, Handle));

        /// <summary>
        /// A second pool that shows again, from a view time, the shots that the setting KillCam has kept. Trace and
        /// update it like any pool, and then dispose of it.
        /// </summary>
        public TracerPool KillCam(double from)
        {
            ulong handle;
            Check(Native.tl_client_kill_cam(Pointer, Handle, from, &handle));
            return new TracerPool(Context, handle);
        }
    }

    /// <summary>
    /// The part of a client that draws, for a game that carries shots its own way.
    /// A method that takes bytes gives false if they are bad, or there is no room.
    /// </summary>
    public sealed unsafe class TracerPool : Viewer
    {
        /// <summary>The environment must be the resolver's.</summary>
        public TracerPool(Context context, TlEnvironment? environment = null, TlClientSettings? settings = null)
            : base(context)
        {
            var (sizedEnvironment, sizedSettings) = (context.Sized(environment), context.Sized(settings));
            ulong handle;
            Own(Native.tl_pool_create(context.Pointer, &sizedEnvironment, &sizedSettings, &handle), &handle);
        }

        internal TracerPool(Context context, ulong handle) : base(context) => Own(TlStatus.Ok, &handle);

        /// <summary>Shows this player's own shot, and predicts its hits. The tag comes back on its effects.</summary>
        public bool Predict(ReadOnlySpan<byte> shot, ulong tag = 0)
        {
            fixed (byte* bytes = shot)
            {
                return Took(Native.tl_pool_predict(Pointer, Handle, bytes, (nuint)shot.Length, tag));
            }
        }

        /// <summary>
        /// Shows an accepted shot, once. One that was in the air before this viewer came gets no flash.
        /// </summary>
        public bool Show(ReadOnlySpan<byte> shot, bool inAir = false)
        {
            fixed (byte* bytes = shot)
            {
                return Took(Native.tl_pool_show(Pointer, Handle, bytes, (nuint)shot.Length, inAir));
            }
        }

        /// <summary>Takes an ending. It may come before its shot, and more than once.</summary>
        public bool End(ReadOnlySpan<byte> ending)
        {
            fixed (byte* bytes = ending)
            {
                return Took(Native.tl_pool_end(Pointer, Handle, bytes, (nuint)ending.Length));
            }
        }

        /// <summary>
        /// The hits that this player's screen has shown since the last call, for the resolver's ReceiveClaims. Call it
        /// after each frame that fires, and at the send rate while a shot flies. Send the bytes reliably and in order.
        /// </summary>
        public ReadOnlySpan<byte> TakeClaims()
        {
            byte* bytes;
            nuint length;
            Check(Native.tl_pool_take_claims(Pointer, Handle, &bytes, &length));
            return new ReadOnlySpan<byte>(bytes, (int)length);
        }

        /// <summary>
        /// What this player has asked of its flights since the last call, for the resolver's ReceiveCommands. Call it
        /// after each frame. Unless it is empty, send it reliably and after its shots.
        /// </summary>
        public ReadOnlySpan<byte> TakeCommands()
        {
            byte* bytes;
            nuint length;
            Check(Native.tl_pool_take_commands(Pointer, Handle, &bytes, &length));
            return new ReadOnlySpan<byte>(bytes, (int)length);
        }

        /// <summary>Withdraws a shot that the server refused.</summary>
        public void Cancel(uint shooter, uint number) => Check(Native.tl_pool_cancel(Pointer, Handle, shooter, number));

        /// <summary>Says that every shot and ending up to this server time has been passed in.</summary>
        public void Settle(double time) => Check(Native.tl_pool_settle(Pointer, Handle, time));
    }
}
