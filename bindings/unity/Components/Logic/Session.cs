using System;
using System.Collections.Generic;

namespace Tracerline
{
    /// <summary>Changes the settings of a match that is about to start. They begin as the defaults.</summary>
    public delegate void MatchConfiguration(
        ref TlEnvironment environment, ref TlServerSettings server, ref TlClientSettings client);

    internal enum Role { Alone, Host, Server, Client }

    /// <summary>What a session starts with.</summary>
    internal sealed class SessionPlan
    {
        public Role Role;
        /// <summary>The actor of this machine's player, alone or on a host.</summary>
        public uint HostPlayer;
        public IEnumerable<(string Name, byte[] Bytes)> WeaponFiles;
        public MatchConfiguration Configure;
        public double TickRate;
        public double ViewDelay;
        /// <summary>Null if the match is not recorded.</summary>
        public string RecordingFolder;
    }

    /// <summary>The clocks of one frame.</summary>
    internal struct Clocks
    {
        /// <summary>This machine's own, which runs on in a pause.</summary>
        public double Local;
        public double Server;
        /// <summary>Null if the game has none.</summary>
        public double? View;
        public double BodyLead;
    }

    /// <summary>One machine's part in one match: a server, a client, or both.</summary>
    internal sealed class Session : IDisposable
    {
        private enum State { Idle, Updating, Closing, Closed }

        private readonly ServerSide serverSide;
        private readonly ClientSide clientSide;
        private readonly double tickInterval;
        private double nextTick = double.NegativeInfinity;
        private State state;

        /// <summary>It owns the level from now on, and disposes of it even if it cannot start.</summary>
        public Session(SessionPlan plan, IGame game, ILevel level)
        {
            (Game, Level, tickInterval) = (game, level, 1 / plan.TickRate);
            try
            {
                if (!(plan.TickRate >= 1 && plan.TickRate <= 1000))
                {
                    throw new ArgumentException($"the tick rate is {plan.TickRate}, but must be from 1 to 1000");
                }
                Context = new Context();
                LoadWeapons(plan.WeaponFiles);
                Mistakes = new Mistakes(game);
                Roster = new Roster(Mistakes, plan.Role == Role.Alone);
                Armoury = new Armoury(Context, Mistakes);
                TlEnvironment environment = Context.EnvironmentDefaults();
                var (server, client) = (Context.ServerDefaults(), Context.ClientDefaults());
                plan.Configure(ref environment, ref server, ref client);
                if (plan.Role != Role.Client)
                {
                    serverSide = new ServerSide(this, new Server(Context, environment, server));
                }
                if (plan.Role != Role.Server)
                {
                    clientSide = new ClientSide(this, new Client(Context, client), plan.ViewDelay);
                }
                Recording = plan.RecordingFolder == null ? null : RecordingFile.Start(this, plan.RecordingFolder);
                if (plan.Role is Role.Alone or Role.Host)
                {
                    HostPlayer = plan.HostPlayer;
                    Join(plan.HostPlayer);
                }
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        public IGame Game { get; }

        public ILevel Level { get; }

        public Context Context { get; }

        public Mistakes Mistakes { get; }

        public Roster Roster { get; }

        public Armoury Armoury { get; }

        public RecordingFile Recording { get; }

        public uint? HostPlayer { get; }

        public Server Server => serverSide?.Server;

        public Client Client => clientSide?.Client;

        /// <summary>The server's time in the last frame, or on a client the view time.</summary>
        public double Now { get; private set; } = double.NegativeInfinity;

        private ServerSide Authority => serverSide ?? throw new InvalidOperationException("this machine is no server");

        public void Join(uint client) =>
            Authority.Join(client != 0 ? client : throw new ArgumentException("a player's id cannot be 0"));

        public void Leave(uint client) => Authority.Leave(client);

        /// <summary>A client ignores the sender.</summary>
        public bool Receive(uint sender, ReadOnlySpan<byte> packet, double localTime) =>
            Server?.Receive(sender, packet) ?? clientSide.Receive(packet, localTime);

        public void Update(in Clocks clocks, List<IActor> actors)
        {
            state = State.Updating;
            try
            {
                Advance(clocks, actors);
            }
            finally
            {
                bool closing = state == State.Closing;
                state = State.Idle;
                if (closing)
                {
                    Dispose();
                }
            }
        }

        /// <summary>The game may end the match from a handler, while the library's memory is being read.</summary>
        public void Dispose()
        {
            if (state == State.Updating)
            {
                state = State.Closing;
            }
            else if (state == State.Idle)
            {
                state = State.Closed;
                Recording?.Dispose();
                Context?.Dispose();
                (Level as IDisposable)?.Dispose();
            }
        }

        private void LoadWeapons(IEnumerable<(string Name, byte[] Bytes)> files)
        {
            foreach ((string name, byte[] bytes) in files)
            {
                try
                {
                    Context.LoadWeapons(bytes);
                }
                catch (TracerlineException refusal)
                {
                    throw new ArgumentException($"the weapons file `{name}`: {refusal.Message}", refusal);
                }
            }
        }

        private void Advance(in Clocks clocks, List<IActor> actors)
        {
            bool tick = TickIsDue(clocks.Local);
            if (Server != null)
            {
                Now = clocks.Server > Now ? clocks.Server : Now;
            }
            if (!tick && Client == null)
            {
                return;
            }
            Armoury.Refresh();
            Roster.Gather(actors);
            // A host draws what it records, so it looks at the present.
            bool drawn = Server != null
                ? clientSide?.Frame(clocks.Local, Now, 0) ?? false
                : clientSide.Frame(clocks.Local, clocks.View, clocks.BodyLead);
            if (Server == null)
            {
                Now = clientSide.ViewTime ?? Now;
            }
            if (tick)
            {
                Tick();
            }

            // The game hears last, when nothing more is read of a scene that its handlers may change.
            if (tick && Server != null)
            {
                TellEvents();
            }
            if (drawn)
            {
                TellEffects();
            }
        }

        private bool TickIsDue(double localTime)
        {
            // A frame rate that equals the tick rate must not lose ticks to rounding.
            if (localTime < nextTick - tickInterval / 8)
            {
                return false;
            }
            nextTick = localTime - nextTick < tickInterval ? nextTick + tickInterval : localTime + tickInterval;
            return true;
        }

        private void Tick()
        {
            foreach (ref readonly TlPacket packet in Client != null ? Client.Send() : default)
            {
                if (Server != null)
                {
                    Server.Receive(packet.Client, packet.Bytes);
                }
                else if (state == State.Updating)
                {
                    Game.Send(packet.Client, packet.Bytes);
                }
            }
            serverSide?.Tick(Now);
            foreach (ref readonly TlPacket packet in Server != null ? Server.Send() : default)
            {
                if (packet.Client == HostPlayer)
                {
                    Client.Receive(packet.Bytes);
                }
                else if (state == State.Updating)
                {
                    Game.Send(packet.Client, packet.Bytes);
                }
            }
            Recording?.Write();
            Mistakes.PassOnWarnings(Server);
            Mistakes.PassOnWarnings(Client);
        }

        private void TellEvents()
        {
            ReadOnlySpan<TlEvent> events = Server.Events();
            for (int index = 0; index < events.Length && state == State.Updating; index++)
            {
                Game.Found(events[index]);
                if (events[index].Kind == TlEventKind.Hit && state == State.Updating)
                {
                    Roster.Find(events[index].Target)?.Actor.TakeHit(events[index]);
                }
            }
        }

        private void TellEffects()
        {
            ReadOnlySpan<TlEffect> effects = Client.Effects();
            for (int index = 0; index < effects.Length && state == State.Updating; index++)
            {
                Game.Shown(effects[index]);
            }
            if (state == State.Updating)
            {
                Game.Drawn(this);
            }
        }
    }
}
