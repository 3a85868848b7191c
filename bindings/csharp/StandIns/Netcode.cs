using System;
using System.Collections.Generic;
using Unity.Collections;
using UnityEngine;
#if UNITY_6000_7_OR_NEWER
using Unity.Netcode.GameObjects.Timing;

// Netcode 3 needs this editor, and has moved the type.
namespace Unity.Netcode.GameObjects.Timing
#else

namespace Unity.Netcode
#endif
{
    public struct NetworkTime
    {
        public double Time { get; internal set; }
    }
}

namespace Unity.Netcode
{
    public enum NetworkDelivery { Unreliable, ReliableSequenced }

    public class NetworkConfig
    {
        public uint TickRate = 30;
    }

    public readonly struct FastBufferWriter : IDisposable
    {
        internal readonly List<byte> Bytes;
        private readonly int size;

        public FastBufferWriter(int size, Allocator allocator) => (Bytes, this.size) = (new List<byte>(), size);

        public void WriteBytesSafe(byte[] value, int size) => Bytes.AddRange(
            Bytes.Count + size <= this.size ? value.AsSpan(0, size).ToArray() : throw new OverflowException());

        public void Dispose() => Bytes.Clear();
    }

    public readonly struct FastBufferReader
    {
        private readonly byte[] payload;

        internal FastBufferReader(byte[] payload) => this.payload = payload;

        /// <summary>The hash of the message's name has been read.</summary>
        public int Position => 8;

        public int Length => Position + payload.Length;

        public void ReadBytesSafe(ref byte[] value, int size) => Array.Copy(payload, value, size);
    }

    public class CustomMessagingManager
    {
        internal readonly Dictionary<string, HandleNamedMessageDelegate> Handlers =
            new Dictionary<string, HandleNamedMessageDelegate>();
        private readonly NetworkManager owner;

        internal CustomMessagingManager(NetworkManager owner) => this.owner = owner;

        public delegate void HandleNamedMessageDelegate(ulong senderClientId, FastBufferReader messagePayload);

        public void RegisterNamedMessageHandler(string name, HandleNamedMessageDelegate callback) =>
            Handlers[name] = callback;

        public void UnregisterNamedMessageHandler(string name) => Handlers.Remove(name);

        public void SendNamedMessage(
            string messageName, ulong clientId, FastBufferWriter messageStream, NetworkDelivery networkDelivery) =>
            owner.Post(messageName, clientId, messageStream.Bytes.ToArray(), networkDelivery);
    }

    public class NetworkObject : MonoBehaviour
    {
        public bool IsPlayerObject { get; private set; }

        internal (ulong Object, ulong Owner) Ids { get; private set; }

        /// <summary>For the tests; Netcode has no such method.</summary>
        public void SpawnHere(ulong objectId, ulong? playerOf)
        {
            (IsPlayerObject, Ids) = (playerOf != null, (objectId, playerOf ?? NetworkManager.ServerClientId));
            GetComponent<NetworkBehaviour>().OnNetworkSpawn();
        }
    }

    public abstract class NetworkBehaviour : MonoBehaviour
    {
        public NetworkObject NetworkObject => GetComponent<NetworkObject>();

        public ulong NetworkObjectId => NetworkObject.Ids.Object;

        public ulong OwnerClientId => NetworkObject.Ids.Owner;

        public abstract void OnNetworkSpawn();

        public abstract void OnNetworkDespawn();
    }

    /// <summary>Several may be in one scene. A message takes OneWay seconds, and every tenth is lost.</summary>
    public class NetworkManager : MonoBehaviour
    {
        public const ulong ServerClientId = 0;
        /// <summary>For the tests, as are ClockLag and ConnectTo.</summary>
        public const double OneWay = 0.05;
        public const double ClockLag = OneWay + 0.05;

        public NetworkConfig NetworkConfig = new NetworkConfig();

        private readonly Dictionary<ulong, NetworkManager> peers = new Dictionary<ulong, NetworkManager>();
        private readonly Queue<(double Due, string Name, ulong From, byte[] Bytes)> inbox =
            new Queue<(double, string, ulong, byte[])>();
        private int sent;

        public event Action<ulong> OnClientConnectedCallback;

        public event Action<ulong> OnClientDisconnectCallback;

        public static NetworkManager Singleton => null;

        public CustomMessagingManager CustomMessagingManager { get; private set; }

        public bool IsListening => CustomMessagingManager != null;

        public bool IsServer { get; private set; }

        public bool IsHost { get; private set; }

        public bool IsConnectedClient => IsHost || (IsListening && !IsServer);

        public ulong LocalClientId { get; private set; }

        public IReadOnlyList<ulong> ConnectedClientsIds => new List<ulong>(peers.Keys);

        public NetworkTime ServerTime =>
            new NetworkTime { Time = Time.unscaledTimeAsDouble - (IsServer ? 0 : ClockLag) };

        public bool StartServer()
        {
            CustomMessagingManager = new CustomMessagingManager(this);
            return IsServer = true;
        }

        public bool StartHost()
        {
            peers[ServerClientId] = this;
            return IsHost = StartServer();
        }

        public void ConnectTo(NetworkManager server, ulong clientId)
        {
            (CustomMessagingManager, LocalClientId) = (new CustomMessagingManager(this), clientId);
            (peers[ServerClientId], server.peers[clientId]) = (server, this);
            server.OnClientConnectedCallback?.Invoke(clientId);
        }

        public void DisconnectClient(ulong clientId)
        {
            peers[clientId].Shutdown();
            peers.Remove(clientId);
            OnClientDisconnectCallback?.Invoke(clientId);
        }

        public void Shutdown()
        {
            (CustomMessagingManager, IsServer, IsHost) = (null, false, false);
            peers.Clear();
            inbox.Clear();
        }

        internal void Post(string name, ulong to, byte[] bytes, NetworkDelivery delivery)
        {
            if (delivery != NetworkDelivery.Unreliable || bytes.Length > 1200 || peers[to] == this)
            {
                throw new InvalidOperationException($"{bytes.Length} bytes, {delivery}, to {to}");
            }
            if (++sent % 10 != 0)
            {
                peers[to].inbox.Enqueue((Time.unscaledTimeAsDouble + OneWay, name, LocalClientId, bytes));
            }
        }

        // Before any script's Update.
        internal void FixedUpdate()
        {
            while (IsListening && inbox.Count != 0 && inbox.Peek().Due <= Time.unscaledTimeAsDouble)
            {
                (_, string name, ulong from, byte[] bytes) = inbox.Dequeue();
                if (CustomMessagingManager.Handlers.TryGetValue(name, out var handler))
                {
                    handler(from, new FastBufferReader(bytes));
                }
            }
        }
    }
}
