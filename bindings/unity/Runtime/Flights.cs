using System;

namespace Tracerline
{
    /// <summary>What a server, a resolver, a client and a pool can all do. A null level is open space.</summary>
    public abstract unsafe class Flights : Part
    {
        private protected Flights(Context context) : base(context)
        {
        }

        private protected Callbacks Callbacks { get; } = new Callbacks();

        /// <summary>Gravity, air and the seed. A client has the server's, from its first packet on.</summary>
        public TlEnvironment Environment()
        {
            var environment = new TlEnvironment { size = (uint)sizeof(TlEnvironment) };
            Check(Native.tl_environment(Pointer, Handle, &environment));
            return environment;
        }

        /// <summary>Says that the level has changed inside a box.</summary>
        public void LevelChanged(TlBounds bounds) => Check(Native.tl_level_changed(Pointer, Handle, bounds));

        /// <summary>The whole flight through the level, with no spread, for a throw indicator.</summary>
        public ReadOnlySpan<TlArcPoint> Arc(TlFire aim, ILevel level)
        {
            using Callbacks.Loan loan = Callbacks.Lend(level);
            TlLevel lent = loan.Level;
            TlArcPoint* points;
            nuint count;
            aim.size = (uint)sizeof(TlFire);
            Check(Native.tl_arc(Pointer, Handle, &aim, &lent, (nuint)sizeof(TlArcPoint), &points, &count));
            return new ReadOnlySpan<TlArcPoint>(points, (int)count);
        }

        /// <summary>
        /// Where a shot is in open air after a distance along the barrel's line; null if it ends sooner.
        /// </summary>
        public TlArcPoint? DownRange(TlFire aim, double distance)
        {
            var point = new TlArcPoint { size = (uint)sizeof(TlArcPoint) };
            aim.size = (uint)sizeof(TlFire);
            return Reached(Native.tl_down_range(Pointer, Handle, &aim, distance, &point)) ? point : (TlArcPoint?)null;
        }

        /// <summary>
        /// How to reach a target that keeps its velocity; null if it is out of reach. A lob is the high arc.
        /// </summary>
        public TlSolution? Aim(TlFire aim, TlVec3 target, TlVec3 velocity = default, bool lob = false)
        {
            var found = new TlSolution { size = (uint)sizeof(TlSolution) };
            aim.size = (uint)sizeof(TlFire);
            TlStatus status = Native.tl_aim(Pointer, Handle, &aim, target, velocity, lob, &found);
            return Reached(status) ? found : (TlSolution?)null;
        }

        private bool Reached(TlStatus status)
        {
            Check(status == TlStatus.OutOfReach ? TlStatus.Ok : status);
            return status == TlStatus.Ok;
        }
    }
}
