using System;

namespace Tracerline
{
    /// <summary>What came of a client's shot.</summary>
    public readonly ref struct CheckedShot
    {
        internal unsafe CheckedShot(TlChecked result)
        {
            Reason = result.Reason;
            Clamped = result.clamped != 0;
            Bytes = new ReadOnlySpan<byte>(result.bytes, (int)result.length);
        }

        /// <summary>Why it was refused; None if it was fired. Have its shooter Cancel a refused one.</summary>
        public TlReason Reason { get; }

        /// <summary>It was fired with its time moved up, because that lay too far in the past.</summary>
        public bool Clamped { get; }

        /// <summary>The shot as it is flown, for every pool's Show; empty if it was refused.</summary>
        public ReadOnlySpan<byte> Bytes { get; }
    }

    /// <summary>A server's checks on clients' shots, for a game that carries them its own way to a resolver.</summary>
    public sealed unsafe class Checks : Part
    {
        private readonly Callbacks callbacks = new Callbacks();

        /// <summary>Give it the resolver's settings.</summary>
        public Checks(Context context, TlServerSettings? settings = null) : base(context)
        {
            TlServerSettings sized = context.Sized(settings);
            ulong handle;
            Own(Native.tl_checks_create(context.Pointer, &sized, &handle), &handle);
        }

        /// <summary>Starts to check the shots of the actor with this id. It holds no weapon yet.</summary>
        public void Join(uint client, double now) => Check(Native.tl_checks_join(Pointer, Handle, client, now));

        /// <summary>Forgets a client. Call the resolver's ShooterLeft too.</summary>
        public void Leave(uint client) => Check(Native.tl_checks_leave(Pointer, Handle, client));

        /// <summary>Sets the weapons that a client may fire.</summary>
        public void Give(uint client, ReadOnlySpan<uint> weapons)
        {
            fixed (uint* first = weapons)
            {
                Check(Native.tl_checks_give(Pointer, Handle, client, first, (nuint)weapons.Length));
            }
        }

        /// <summary>Says that a client's player died. Its later shots are refused until it respawns.</summary>
        public void Died(uint client, double time) => Check(Native.tl_checks_died(Pointer, Handle, client, time));

        /// <summary>Says that a dead client's player is alive again.</summary>
        public void Respawned(uint client, double time) =>
            Check(Native.tl_checks_respawned(Pointer, Handle, client, time));

        /// <summary>Caps a client's rewind below its weapons' own. Infinity lifts the cap.</summary>
        public void LimitRewind(uint client, double seconds) =>
            Check(Native.tl_checks_limit_rewind(Pointer, Handle, client, seconds));

        /// <summary>Gives a client's round trip, as the game measures it. Keep it up to date.</summary>
        public void SetRoundTrip(uint client, double seconds) =>
            Check(Native.tl_checks_set_round_trip(Pointer, Handle, client, seconds));

        /// <summary>
        /// Judges a client's shot, and fires it on the resolver if it passes. Shots must come reliably and in order.
        /// False if it could not be judged, as when its bytes are bad or its client has left.
        /// </summary>
        public bool TryFire(
            Resolver resolver, uint client, ReadOnlySpan<byte> shot, double now, ILevel level, IRules rules,
            out CheckedShot result)
        {
            _ = resolver ?? throw new ArgumentNullException(nameof(resolver));
            if (resolver.Pointer != Pointer)
            {
                throw new TracerlineException(TlStatus.Handle, "the resolver is of another context than the checks");
            }
            using Callbacks.Loan loan = callbacks.Lend(level, rules);
            var (lentLevel, lentRules) = (loan.Level, loan.Rules);
            var found = new TlChecked { size = (uint)sizeof(TlChecked), Reason = TlReason.Game };
            TlStatus status;
            fixed (byte* bytes = shot)
            {
                status = Native.tl_checks_fire(Pointer, Handle, resolver.Handle, client, bytes, (nuint)shot.Length,
                    now, &lentLevel, &lentRules, &found);
            }
            result = new CheckedShot(found);
            return Took(status);
        }
    }
}
