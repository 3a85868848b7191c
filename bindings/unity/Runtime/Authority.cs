using System;

namespace Tracerline
{
    /// <summary>What a server and a resolver can both do.</summary>
    public abstract unsafe class Authority : Flights
    {
        private protected Authority(Context context) : base(context) => Rewind = new Rewind(this);

        /// <summary>Questions about the recorded poses, for melee and debug drawing.</summary>
        public Rewind Rewind { get; }

        /// <summary>Takes every target's pose at a time after the last: just those that the game replicates.</summary>
        public void Record(double time, ReadOnlySpan<TlTarget> targets, ReadOnlySpan<TlHitbox> hitboxes) =>
            RecordPoses(time, targets, hitboxes);

        /// <summary>
        /// Starts a shot's flights, and trusts it. False if its bytes or terms are bad, or there is no room.
        /// </summary>
        public bool Fire(ReadOnlySpan<byte> shot, TlTerms terms = default)
        {
            terms.size = (uint)sizeof(TlTerms);
            fixed (byte* bytes = shot)
            {
                return Took(Native.tl_fire_shot(Pointer, Handle, bytes, (nuint)shot.Length, &terms));
            }
        }

        /// <summary>
        /// Changes one pellet of a shot, or all of them, in the step that reaches the time. False if the shot has
        /// ended, or too many changes wait for it.
        /// </summary>
        public bool Change(uint shooter, uint number, double time, TlChange change, ushort? pellet = null)
        {
            change.size = (uint)sizeof(TlChange);
            uint which = pellet ?? Native.TL_ALL_PELLETS;
            return WasInFlight(Native.tl_change(Pointer, Handle, shooter, number, which, time, &change));
        }

        /// <summary>The pellets that are in flight now, as they are at a time.</summary>
        public ReadOnlySpan<TlProjectile> ProjectilesAt(double time)
        {
            TlProjectile* found;
            nuint count;
            Check(Native.tl_projectiles_at(
                Pointer, Handle, time, (nuint)sizeof(TlProjectile), &found, &count));
            return new ReadOnlySpan<TlProjectile>(found, (int)count);
        }

        /// <summary>Those of one shot. It has none once it has ended.</summary>
        public ReadOnlySpan<TlProjectile> ProjectilesOf(uint shooter, uint number, double time)
        {
            TlProjectile* found;
            nuint count;
            Check(Native.tl_projectiles_of(
                Pointer, Handle, shooter, number, time, (nuint)sizeof(TlProjectile), &found, &count));
            return new ReadOnlySpan<TlProjectile>(found, (int)count);
        }

        /// <summary>Those in a sphere.</summary>
        public ReadOnlySpan<TlProjectile> ProjectilesNear(TlVec3 center, double radius, double time)
        {
            TlProjectile* found;
            nuint count;
            Check(Native.tl_projectiles_near(
                Pointer, Handle, center, radius, time, (nuint)sizeof(TlProjectile), &found, &count));
            return new ReadOnlySpan<TlProjectile>(found, (int)count);
        }

        /// <summary>Those in a box.</summary>
        public ReadOnlySpan<TlProjectile> ProjectilesWithin(TlBounds bounds, double time)
        {
            TlProjectile* found;
            nuint count;
            Check(Native.tl_projectiles_within(
                Pointer, Handle, bounds, time, (nuint)sizeof(TlProjectile), &found, &count));
            return new ReadOnlySpan<TlProjectile>(found, (int)count);
        }

        /// <summary>What the last step found: shots and refusals, then all else by time.</summary>
        public ReadOnlySpan<TlEvent> Events()
        {
            TlEvent* events;
            nuint count;
            Check(Native.tl_events(Pointer, Handle, (nuint)sizeof(TlEvent), &events, &count));
            return new ReadOnlySpan<TlEvent>(events, (int)count);
        }

        /// <summary>How much work it has.</summary>
        public TlFlightCounts FlightCounts()
        {
            var counts = new TlFlightCounts { size = (uint)sizeof(TlFlightCounts) };
            Check(Native.tl_flight_counts(Pointer, Handle, &counts));
            return counts;
        }

        /// <summary>What a client has claimed since it joined, and whether it seems to cheat.</summary>
        public TlClaimCounts ClaimCounts(uint client)
        {
            var counts = new TlClaimCounts { size = (uint)sizeof(TlClaimCounts) };
            Check(Native.tl_claim_counts(Pointer, Handle, client, &counts));
            return counts;
        }
    }

    /// <summary>The authority on shots. Each tick: Receive, Record, Step, Events, Send.</summary>
    public sealed unsafe class Server : Authority
    {
        /// <summary>Start the environment and the settings from the context's defaults.</summary>
        public Server(Context context, TlEnvironment? environment = null, TlServerSettings? settings = null)
            : base(context)
        {
            var (sizedEnvironment, sizedSettings) = (context.Sized(environment), context.Sized(settings));
            ulong handle;
            Own(Native.tl_server_create(context.Pointer, &sizedEnvironment, &sizedSettings, &handle), &handle);
        }

        /// <summary>Starts a connection for the actor with this id. It holds no weapon yet.</summary>
        public void Join(uint client) => Check(Native.tl_server_join(Pointer, Handle, client));

        /// <summary>Ends a connection. Its shots in flight keep their credit and team.</summary>
        public void Leave(uint client) => Check(Native.tl_server_leave(Pointer, Handle, client));

        /// <summary>Sets the weapons that a client may fire.</summary>
        public void Give(uint client, ReadOnlySpan<uint> weapons)
        {
            fixed (uint* first = weapons)
            {
                Check(Native.tl_server_give(Pointer, Handle, client, first, (nuint)weapons.Length));
            }
        }

        /// <summary>Says that a client's player died. Its shots in flight live on; later ones are refused.</summary>
        public void Died(uint client, double time) => Check(Native.tl_server_died(Pointer, Handle, client, time));

        /// <summary>Says that a dead client's player is alive again.</summary>
        public void Respawned(uint client, double time) =>
            Check(Native.tl_server_respawned(Pointer, Handle, client, time));

        /// <summary>Caps a client's rewind below its weapons' own. Infinity lifts the cap.</summary>
        public void LimitRewind(uint client, double seconds) =>
            Check(Native.tl_server_limit_rewind(Pointer, Handle, client, seconds));

        /// <summary>Takes one packet from a client. False if it was dropped.</summary>
        public bool Receive(uint client, ReadOnlySpan<byte> packet)
        {
            fixed (byte* bytes = packet)
            {
                return Took(Native.tl_server_receive(Pointer, Handle, client, bytes, (nuint)packet.Length));
            }
        }

        /// <summary>
        /// Judges the requests that have arrived by now, and flies every shot up to the newest record.
        /// </summary>
        public void Step(double now, ILevel level, IRules rules = null)
        {
            using Callbacks.Loan loan = Callbacks.Lend(level, rules);
            var (lentLevel, lentRules) = (loan.Level, loan.Rules);
            Check(Native.tl_server_step(Pointer, Handle, now, &lentLevel, &lentRules));
        }

        /// <summary>Makes at least one packet for each client. Call it at the game's send rate, after a step.</summary>
        public ReadOnlySpan<TlPacket> Send()
        {
            TlPacket* packets;
            nuint count;
            Check(Native.tl_server_send(Pointer, Handle, (nuint)sizeof(TlPacket), &packets, &count));
            return new ReadOnlySpan<TlPacket>(packets, (int)count);
        }

        /// <summary>What a client has done since it joined.</summary>
        public TlClientCounts ClientCounts(uint client)
        {
            var counts = new TlClientCounts { size = (uint)sizeof(TlClientCounts) };
            Check(Native.tl_server_client_counts(Pointer, Handle, client, &counts));
            return counts;
        }
    }

    /// <summary>
    /// The part of a server that finds damage, for single player or a game that carries shots its own way.
    /// </summary>
    public sealed unsafe class Resolver : Authority
    {
        /// <summary>Start the environment and the settings from the context's defaults.</summary>
        public Resolver(Context context, TlEnvironment? environment = null, TlServerSettings? settings = null)
            : base(context)
        {
            var (sizedEnvironment, sizedSettings) = (context.Sized(environment), context.Sized(settings));
            ulong handle;
            Own(Native.tl_resolver_create(context.Pointer, &sizedEnvironment, &sizedSettings, &handle), &handle);
        }

        /// <summary>Flies every pellet up to the newest record, and replaces the events and the endings.</summary>
        public void Step(ILevel level)
        {
            using Callbacks.Loan loan = Callbacks.Lend(level);
            TlLevel lent = loan.Level;
            Check(Native.tl_resolver_step(Pointer, Handle, &lent));
        }

        /// <summary>The same, with the game's own rules. Only Meet is called.</summary>
        public void Step(ILevel level, IEncounterRules rules)
        {
            using Callbacks.Loan loan = Callbacks.Lend(level, rules);
            var (lentLevel, lentRules) = (loan.Level, loan.Rules);
            Check(Native.tl_resolver_step_with(Pointer, Handle, &lentLevel, &lentRules));
        }

        /// <summary>Takes the bytes of a shooter's TakeCommands. False if they are bad.</summary>
        public bool ReceiveCommands(uint shooter, ReadOnlySpan<byte> commands)
        {
            fixed (byte* bytes = commands)
            {
                return Took(
                    Native.tl_resolver_receive_commands(Pointer, Handle, shooter, bytes, (nuint)commands.Length));
            }
        }

        /// <summary>Says that an actor died: what is stuck to it drops, and what homes on it loses its lock.</summary>
        public void Died(uint actor, double time) => Check(Native.tl_resolver_died(Pointer, Handle, actor, time));

        /// <summary>The shots that weapons' children fired in the last step, for every pool's Show.</summary>
        public ReadOnlySpan<TlShot> Children()
        {
            TlShot* shots;
            nuint count;
            Check(Native.tl_resolver_children(Pointer, Handle, (nuint)sizeof(TlShot), &shots, &count));
            return new ReadOnlySpan<TlShot>(shots, (int)count);
        }

        /// <summary>Takes the bytes of a shooter's TakeClaims. False if they are bad, or claims are off.</summary>
        public bool ReceiveClaims(uint shooter, ReadOnlySpan<byte> claims)
        {
            fixed (byte* bytes = claims)
            {
                return Took(Native.tl_resolver_receive_claims(Pointer, Handle, shooter, bytes, (nuint)claims.Length));
            }
        }

        /// <summary>What viewers must be told about the last step.</summary>
        public ReadOnlySpan<TlEnding> Endings()
        {
            TlEnding* endings;
            nuint count;
            Check(Native.tl_resolver_endings(Pointer, Handle, (nuint)sizeof(TlEnding), &endings, &count));
            return new ReadOnlySpan<TlEnding>(endings, (int)count);
        }

        /// <summary>Says that a shooter has left, so that its shots do not spare whoever takes its id.</summary>
        public void ShooterLeft(uint shooter) => Check(Native.tl_resolver_shooter_left(Pointer, Handle, shooter));
    }
}
