using System;
using Unity.Collections;
using Unity.Netcode;
using UnityEngine;

namespace Tracerline
{
    /// <summary>
    /// Starts and stops the manager with Netcode for GameObjects, gives it Netcode's clocks, and carries its packets
    /// as unreliable named messages. It needs the client-server topology.
    /// </summary>
    [DisallowMultipleComponent]
    [RequireComponent(typeof(TracerlineManager))]
    public sealed class TracerlineNetcode : MonoBehaviour
    {
        private const string Channel = "tracerline";
        private const int LongestPacket = 8192;
        // Netcode holds a client's ServerTime 0.05 s behind its packets. The rest is for frames and its clock's drift.
        private const double ClockAllowance = 0.15;

        [Tooltip("Without one, NetworkManager.Singleton.")]
        public NetworkManager Network;

        [Tooltip("How many network ticks behind ServerTime a NetworkTransform is drawn, before its smoothing.")]
        public float TicksBack = 2;

        [Tooltip("The seconds that smoothing adds: about Max Interpolation Time less a frame, or 0 if it is off.")]
        public float Smoothing = 0.083f;

        // Apart, since a transport may deliver a packet while another is being sent.
        private readonly byte[] incoming = new byte[LongestPacket];
        private readonly byte[] outgoing = new byte[LongestPacket];
        private TracerlineManager manager;
        private NetworkManager network;
        // Netcode makes a new one for each session. Null while we are in none.
        private CustomMessagingManager messages;

        private double Delay => (double)TicksBack / network.NetworkConfig.TickRate + Smoothing;

        /// <summary>The ActorId of a client's player. These are even, and those of other objects are odd.</summary>
        public static uint ActorOfClient(ulong clientId) => checked((uint)(2 * clientId + 2));

        /// <summary>The client whose player has this ActorId.</summary>
        public static ulong ClientOfActor(uint actor) =>
            actor != 0 && actor % 2 == 0 ? actor / 2 - 1 : throw new ArgumentException($"actor {actor} is no player");

        private void OnEnable()
        {
            manager = GetComponent<TracerlineManager>();
            manager.PlayAlone = false;
            manager.Stop();
        }

        // Polled, because only later versions of Netcode have events for a session's start and end.
        private void Update()
        {
            NetworkManager found = Network != null ? Network : NetworkManager.Singleton;
            bool connected = found != null && found.IsListening && (found.IsServer || found.IsConnectedClient);
            CustomMessagingManager current = connected && manager.enabled ? found.CustomMessagingManager : null;
            if (current != messages)
            {
                Detach();
                if (current != null)
                {
                    Attach(found);
                }
            }
        }

        private void OnDisable() => Detach();

        private void Attach(NetworkManager found)
        {
            (network, messages) = (found, found.CustomMessagingManager);
            messages.RegisterNamedMessageHandler(Channel, Receive);
            manager.Sending += Send;
            manager.Found += DisconnectDropped;
            manager.Configuring += AllowForDelay;
            manager.ServerTime = () => network.ServerTime.Time;
            manager.ViewTime = () => network.ServerTime.Time - Delay;
            if (!network.IsServer)
            {
                manager.StartClient();
                return;
            }
            if (network.IsHost)
            {
                manager.StartHost(ActorOfClient(network.LocalClientId));
            }
            else
            {
                manager.StartServer();
            }
            network.OnClientConnectedCallback += Join;
            network.OnClientDisconnectCallback += Leave;
            foreach (ulong clientId in network.ConnectedClientsIds)
            {
                Join(clientId);
            }
        }

        private void Detach()
        {
            if (messages == null)
            {
                return;
            }
            messages.UnregisterNamedMessageHandler(Channel);
            network.OnClientConnectedCallback -= Join;
            network.OnClientDisconnectCallback -= Leave;
            manager.Sending -= Send;
            manager.Found -= DisconnectDropped;
            manager.Configuring -= AllowForDelay;
            (manager.ServerTime, manager.ViewTime) = (null, null);
            manager.Stop();
            (network, messages) = (null, null);
        }

        // A shot that the server clamps takes no claims.
        private void AllowForDelay(ref TlEnvironment _, ref TlServerSettings server, ref TlClientSettings client) =>
            server.MaxInterpolation = Math.Max(server.MaxInterpolation, Delay + ClockAllowance);

        private void Join(ulong clientId)
        {
            if (manager.Server != null)
            {
                manager.Join(ActorOfClient(clientId));
            }
        }

        private void Leave(ulong clientId)
        {
            if (manager.Server != null)
            {
                manager.Leave(ActorOfClient(clientId));
            }
        }

        // A player whose link has been given up on could neither shoot nor see shots.
        private void DisconnectDropped(TlEvent found)
        {
            if (found.Kind == TlEventKind.Dropped && ClientOfActor(found.Target) != network.LocalClientId)
            {
                network.DisconnectClient(ClientOfActor(found.Target));
            }
        }

        private void Send(uint client, ReadOnlySpan<byte> packet)
        {
            if (!network.IsListening)
            {
                return;
            }
            packet.CopyTo(outgoing);
            using var writer = new FastBufferWriter(packet.Length, Allocator.Temp);
            writer.WriteBytesSafe(outgoing, packet.Length);
            ulong to = network.IsServer ? ClientOfActor(client) : NetworkManager.ServerClientId;
            messages.SendNamedMessage(Channel, to, writer, NetworkDelivery.Unreliable);
        }

        private void Receive(ulong sender, FastBufferReader reader)
        {
            int length = reader.Length - reader.Position;
            if (length > LongestPacket || (!network.IsServer && sender != NetworkManager.ServerClientId))
            {
                return;
            }
            byte[] buffer = incoming;
            reader.ReadBytesSafe(ref buffer, length);
            manager.Receive(ActorOfClient(sender), buffer.AsSpan(0, length));
        }
    }
}
