using System;
using System.Collections.Generic;
using UnityEngine;

namespace Tracerline
{
    /// <summary>A packet for the game's transport: to this client on a server, and to the server on a client.</summary>
    public delegate void PacketHandler(uint client, ReadOnlySpan<byte> packet);

    /// <summary>Runs this machine's part in a match, in a late LateUpdate: after movement and animation.</summary>
    [DefaultExecutionOrder(10000)]
    [DisallowMultipleComponent]
    public sealed class TracerlineManager : MonoBehaviour, IGame
    {
        /// <summary>The player's ActorId when it plays alone.</summary>
        public const uint LonePlayer = 1;

        [Tooltip("Weapons files, each with the extension .bytes or .txt. Every machine needs the same.")]
        public TextAsset[] Weapons = Array.Empty<TextAsset>();

        [Tooltip("The layers of cover. They must leave out targets.")]
        public LayerMask LevelLayers = 1;

        [Tooltip("Starts a match with no network when it is enabled. The player is then actor 1.")]
        public bool PlayAlone = true;

        [Tooltip("Grants the hits on a shooter's screen if the server's record nearly agrees.")]
        public bool Claims = true;

        public bool FriendlyFire;

        [Tooltip("Records, steps and sends in a second. There is at most one in a frame.")]
        public float TickRate = 60;

        [Tooltip("On a client with no ViewTime: how many seconds behind the server's packets it draws other players.")]
        public float ViewDelay = 0.1f;

        [Tooltip("Records each match for the hit report, to a new file in Application.persistentDataPath.")]
        public bool Record;

        private readonly List<IActor> actors = new List<IActor>();
        private Session session;

        /// <summary>A match is about to start.</summary>
        public event MatchConfiguration Configuring;

        /// <summary>Send it unreliably, and copy the bytes if they are kept. The host's own never come here.</summary>
        public event PacketHandler Sending;

        /// <summary>On the server: each shot, refusal, hit, strike and blast.</summary>
        public event Action<TlEvent> Found;

        /// <summary>On a client or a host: each flash, impact, confirmed hit and so on.</summary>
        public event Action<TlEffect> Shown;

        internal event Action<Session> Drawn;

        internal event Action Stopped;

        /// <summary>The game's say on players' shots, such as ammunition. It may be an IEncounterRules.</summary>
        public IRules Rules { get; set; }

        /// <summary>The server's clock. Without one, Time.timeAsDouble.</summary>
        public Func<double> ServerTime { get; set; }

        /// <summary>On a client: the server time of the poses on screen. Without one, see ViewDelay.</summary>
        public Func<double> ViewTime { get; set; }

        /// <summary>On a client: how many seconds the player's own body is ahead of the view time.</summary>
        public double BodyLead { get; set; }

        /// <summary>Null, as are the next four, while there is no match.</summary>
        public Context Context => session?.Context;

        /// <summary>Null on a client. Join and leave through the manager.</summary>
        public Server Server => session?.Server;

        /// <summary>Null on a dedicated server.</summary>
        public Client Client => session?.Client;

        /// <summary>The cover, for the aiming aids.</summary>
        public PhysicsLevel Level => (PhysicsLevel)session?.Level;

        /// <summary>Null unless the match is being recorded.</summary>
        public Recorder Recorder => session?.Recording?.Recorder;

        /// <summary>The file of the present or the last match; null if that was not recorded.</summary>
        public string RecordingPath { get; private set; }

        /// <summary>The server's time in the last frame; on a client, the view time. 0 before the first.</summary>
        public double Now => session == null || double.IsInfinity(session.Now) ? 0 : session.Now;

        private Session Running => session ?? throw new InvalidOperationException("no match has been started");

        /// <summary>Starts a match with no network. Each of these four ends the match before it.</summary>
        public void StartAlone() => Begin(Role.Alone, LonePlayer);

        /// <summary>Starts a server that has a player of its own, with this ActorId.</summary>
        public void StartHost(uint player) => Begin(Role.Host, player);

        /// <summary>Starts a dedicated server.</summary>
        public void StartServer() => Begin(Role.Server, 0);

        /// <summary>Starts a client. The server tells it which actor it plays.</summary>
        public void StartClient() => Begin(Role.Client, 0);

        /// <summary>Ends the match, if there is one. A handler may call it.</summary>
        public void Stop()
        {
            Session ended = session;
            session = null;
            ended?.Dispose();
            Stopped?.Invoke();
        }

        /// <summary>On the server: connects the player with this ActorId, unless it is connected.</summary>
        public void Join(uint client) => Running.Join(client);

        /// <summary>On the server: disconnects a player, if it is connected.</summary>
        public void Leave(uint client) => Running.Leave(client);

        /// <summary>Takes a packet; false if it was dropped. A client ignores the sender's ActorId.</summary>
        public bool Receive(uint sender, ReadOnlySpan<byte> packet) =>
            session != null && session.Receive(sender, packet, Time.unscaledTimeAsDouble);

        /// <summary>The target that had this id in the last frame, or null.</summary>
        public TracerlineTarget Find(uint actor) => (TracerlineTarget)session?.Roster.Find(actor)?.Actor;

        /// <summary>Says that cover has changed inside a box. Call it on every machine.</summary>
        public void LevelChanged(Bounds bounds)
        {
            // Rays see a moved collider only after this, or a physics step.
            Physics.SyncTransforms();
            var box = new TlBounds(bounds.min.ToTracerline(), bounds.max.ToTracerline());
            Server?.LevelChanged(box);
            Client?.LevelChanged(box);
        }

        void IGame.Send(uint client, ReadOnlySpan<byte> packet)
        {
            try
            {
                Sending?.Invoke(client, packet);
            }
            catch (Exception exception)
            {
                Debug.LogException(exception);
            }
        }

        void IGame.Found(in TlEvent found) => Raise(Found, found);

        void IGame.Shown(in TlEffect effect) => Raise(Shown, effect);

        void IGame.Drawn(Session drawn) => Raise(Drawn, drawn);

        void IGame.Report(string mistake, IActor about) =>
            Debug.LogError($"Tracerline: {mistake}", about is TracerlineTarget target ? target : (Component)this);

        void IGame.Report(Exception exception) => Debug.LogException(exception);

        void IGame.Warn(string warning) => Debug.LogWarning($"Tracerline: {warning}", this);

        /// <summary>An exception in a handler must not cost the frame's other hits.</summary>
        internal static void Raise<T>(Action<T> handlers, in T value)
        {
            try
            {
                handlers?.Invoke(value);
            }
            catch (Exception exception)
            {
                Debug.LogException(exception);
            }
        }

        private void Begin(Role role, uint hostPlayer)
        {
            Stop();
            var files = new List<(string, byte[])>();
            foreach (TextAsset file in Weapons)
            {
                files.Add(file != null ? (file.name, file.bytes) : throw new ArgumentException("Weapons has a gap"));
            }
            var plan = new SessionPlan
            {
                Role = role,
                HostPlayer = hostPlayer,
                WeaponFiles = files,
                Configure = Configure,
                TickRate = TickRate,
                ViewDelay = ViewDelay,
                RecordingFolder = Record ? Application.persistentDataPath : null,
            };
            session = new Session(plan, this, new PhysicsLevel(LevelLayers));
            RecordingPath = session.Recording?.Path;
        }

        private void Configure(ref TlEnvironment environment, ref TlServerSettings server, ref TlClientSettings client)
        {
            environment.Gravity = Physics.gravity.ToTracerline();
            environment.FriendlyFire = FriendlyFire;
            server.Claims.Enabled = Claims;
            Configuring?.Invoke(ref environment, ref server, ref client);
        }

        private void OnEnable()
        {
            if (PlayAlone && session == null)
            {
                StartAlone();
            }
        }

        private void LateUpdate()
        {
            if (session == null)
            {
                return;
            }
            actors.Clear();
            foreach (TracerlineTarget target in TracerlineTarget.Enabled)
            {
                if (target.Manager == null || target.Manager == this)
                {
                    target.LevelLayers = LevelLayers;
                    actors.Add(target);
                }
            }
            var clocks = new Clocks
            {
                Local = Time.unscaledTimeAsDouble,
                Server = ServerTime?.Invoke() ?? Time.timeAsDouble,
                View = ViewTime?.Invoke(),
                BodyLead = BodyLead,
            };
            session.Update(clocks, actors);
        }

        // This also runs before the editor reloads scripts, when native memory must be freed.
        private void OnDisable() => Stop();
    }
}
