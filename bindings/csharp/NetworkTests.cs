using System;
using StandIns;
using Tracerline;
using Unity.Netcode;
using UnityEngine;

/// <summary>Several machines in one scene, over the stand-in for Netcode or the game's own transport.</summary>
internal static class NetworkTests
{
    private const ulong Ann = 5;
    private const ulong RunnerObject = 9;

    /// <summary>A head that strafes at up to 6 m/s, and is drawn two ticks back and then smoothed.</summary>
    public static void HitsOnASmoothedScreenCount()
    {
        var (kept, shown) = Chase(claims: true, _ => { });
        int unclaimed = Chase(claims: false, _ => { }).Kept;
        int unadjusted = Chase(claims: false, netcode => (netcode.TicksBack, netcode.Smoothing) = (0, 0)).Kept;
        Console.WriteLine($"of {shown} hits: {kept} kept, {unclaimed} without claims, {unadjusted} at ServerTime too");
        Expect.That(shown > 50 && kept == shown && unadjusted < unclaimed && unclaimed < kept);
    }

    public static void PlayersComeAndGo()
    {
        var (host, client) = (new Machine(), new Machine());
        host.Network.StartHost();
        client.Network.ConnectTo(host.Network, Ann);
        TracerlineGun hostsGun = Stage.Arm(host.Spawn(1, NetworkManager.ServerClientId, 0));
        host.Spawn(2, Ann, 10);
        TracerlineTarget ann = client.Spawn(2, Ann, 10);
        Stage.Shoot(hostsGun);
        Expect.Equal(TracerlineNetcode.ClientOfActor(host.Stage.Found(TlEventKind.Hit)[0].Target), Ann);
        Expect.Equal(client.Stage.Shown(TlEffectKind.Impact)[0].Target, ann.ActorId);

        // The server's copy of her has no gun.
        Stage.Wall(12, "glass");
        DrawingTests.AddEffects(client.Stage, TracerlineEffects.Occasion.Impact, "shatter");
        Stage.Arm(ann).Fire();
        Engine.Play(4);
        Expect.Equal(DrawingTests.Showing("shatter").Count, 1);
        Engine.Play(20);
        Expect.Equal(client.Stage.Shown(TlEffectKind.Refuse)[0].Reason, TlReason.Weapon);
        Expect.Equal(DrawingTests.Showing("shatter").Count, 0);

        host.Network.DisconnectClient(Ann);
        Engine.Play(2);
        Expect.Equal(client.Stage.Manager.Client, null);
        client.Network.ConnectTo(host.Network, Ann + 1);
        Engine.Play(10);
        Expect.Equal(client.Stage.Manager.Client.Connection().Id, TracerlineNetcode.ActorOfClient(Ann + 1));
        ann.GetComponent<NetworkBehaviour>().OnNetworkDespawn();
        Engine.Play(1);
        Expect.Equal(client.Stage.Manager.Find(TracerlineNetcode.ActorOfClient(Ann)), null);

        // A new session, with no frame between.
        Server before = host.Stage.Manager.Server;
        host.Network.Shutdown();
        host.Network.StartServer();
        Engine.Play(1);
        Expect.That(host.Stage.Manager.Server != before && host.Stage.Manager.Client == null);
    }

    public static void LongSmoothingIsNotClamped()
    {
        var (server, client) = (new Machine(), new Machine());
        server.Stage.Manager.GetComponent<TracerlineNetcode>().Smoothing = 0.23f;
        client.Stage.Manager.GetComponent<TracerlineNetcode>().Smoothing = 0.23f;
        server.Network.StartServer();
        client.Network.ConnectTo(server.Network, Ann);
        Stage.Arm(server.Spawn(1, Ann, 0));
        Engine.Play(60);
        Stage.Shoot(Stage.Arm(client.Spawn(1, Ann, 0)));
        Expect.That(!server.Stage.Found(TlEventKind.Shot)[0].Clamped);
    }

    public static void AClientThatTheLinkGivesUpOnIsDisconnected()
    {
        var (server, client) = (new Machine(), new Machine());
        server.Stage.Manager.Configuring +=
            (ref TlEnvironment _, ref TlServerSettings settings, ref TlClientSettings __) => settings.MaxBacklog = 64;
        server.Network.StartServer();
        client.Network.ConnectTo(server.Network, Ann);
        Stage.Arm(server.Spawn(1, Ann, 0), "swarm");
        TracerlineGun gun = Stage.Arm(client.Spawn(1, Ann, 0), "swarm");
        for (ulong id = 2; id < 12; id++)
        {
            server.Spawn(id, null, 1).transform.position = new Vector3(0.1f * id - 0.6f, 0, 3);
        }
        Engine.Play(20);
        client.Network.CustomMessagingManager.UnregisterNamedMessageHandler("tracerline");
        gun.TriggerHeld = true;
        Engine.Play(300);
        Expect.That(server.Stage.Found(TlEventKind.Dropped).Count == 1 && !client.Network.IsListening);
    }

    public static void AnOwnTransportWorksWithOrWithoutAViewTime()
    {
        var (server, client) = (new Stage(), new Stage());
        server.Manager.StartServer();
        client.Manager.StartClient();
        server.Manager.Sending += (_, packet) => Expect.That(client.Manager.Receive(0, packet));
        client.Manager.Sending += (_, packet) => Expect.That(server.Manager.Receive(3, packet));
        server.Manager.ServerTime = () => 500 + Time.timeAsDouble;
        server.Manager.Join(3);
        Stage.Arm(server.Actor(3, 0));
        TracerlineGun gun = Stage.Arm(client.Actor(3, 0));
        Collider[] bodies =
        {
            Stage.Part<SphereCollider>(server.Actor(2, 3), new Vector3(0, 2, 0)),
            Stage.Part<SphereCollider>(client.Actor(2, 3), new Vector3(0, 2, 0)),
        };
        Stage.Shoot(gun);
        Expect.Near(client.Manager.Now, server.Manager.Now - 0.1, 0.02);
        Expect.Equal(server.Found(TlEventKind.Hit).Count, 0);

        // The client reads limbs only now and then, unless it has a shot in the air.
        for (int round = 0; round < 8; round++)
        {
            var limb = new Vector3(0, round % 2 == 0 ? -1 : 1, 0);
            bodies[0].transform.localPosition = limb;
            Engine.Play(61);
            (bodies[1].transform.localPosition, gun.AimPoint) = (limb, limb + new Vector3(0, 0, 3));
            gun.Fire();
            Engine.Play(300);
        }
        Expect.Equal(server.Found(TlEventKind.Hit).FindAll(hit => hit.Claimed).Count, 8);

        double behind = 0.1;
        client.Manager.ViewTime = () => server.Manager.Now - behind;
        Engine.Play(5);
        double shown = client.Manager.Now;
        behind = 0.15;
        Engine.Play(1);
        Expect.Equal(client.Manager.Now, shown);
        behind = 1;
        Engine.Play(1);
        Expect.Near(client.Manager.Now, server.Manager.Now - 1);
    }

    private static (int Kept, int Shown) Chase(bool claims, Action<TracerlineNetcode> setUp)
    {
        static float RunnerAt(double time) => (float)Math.Sin(6 * time);

        var (server, client) = (new Machine(claims), new Machine());
        setUp(client.Stage.Manager.GetComponent<TracerlineNetcode>());
        server.Network.StartServer();
        Engine.Play(2);
        client.Network.ConnectTo(server.Network, Ann);
        Stage.Arm(server.Spawn(1, Ann, 0));
        TracerlineGun gun = Stage.Arm(client.Spawn(1, Ann, 0));
        var (recorded, drawn) = (server.Spawn(RunnerObject, null, 2), client.Spawn(RunnerObject, null, 2));
        recorded.GetComponent<SphereCollider>().radius = drawn.GetComponent<SphereCollider>().radius = 0.1f;
        float smoothed = 0;
        for (int frame = 0; frame < 700; frame++)
        {
            double now = Time.unscaledTimeAsDouble + Engine.FrameTime;
            float interpolated = RunnerAt(now - NetworkManager.ClockLag - 2.0 / 30);
            smoothed += (interpolated - smoothed) * (float)Engine.FrameTime / 0.1f;
            recorded.transform.position = new Vector3(RunnerAt(now), 0, 2);
            drawn.transform.position = new Vector3(smoothed, 0, 2);
            (gun.AimPoint, gun.TriggerHeld) = (drawn.transform.position, frame is >= 60 and < 658);
            Engine.Play(1);
        }
        int kept = server.Stage.Found(TlEventKind.Hit).Count;
        int shown = client.Stage.Shown(TlEffectKind.Impact).FindAll(impact => impact.Predicted).Count;
        Expect.Equal(server.Stage.Manager.Server.ClientCounts(TracerlineNetcode.ActorOfClient(Ann)).Clamped, 0ul);
        Engine.Reset();
        return (kept, shown);
    }

    private sealed class Machine
    {
        public readonly NetworkManager Network = new GameObject("Network").AddComponent<NetworkManager>();
        public readonly Stage Stage;

        public Machine(bool claims = true) => Stage = new Stage(manager =>
        {
            manager.Claims = claims;
            manager.gameObject.AddComponent<TracerlineNetcode>().Network = Network;
        });

        public TracerlineTarget Spawn(ulong objectId, ulong? playerOf, float z)
        {
            TracerlineTarget target = Stage.Ball(0, z);
            target.gameObject.AddComponent<TracerlineNetcodeTarget>();
            target.gameObject.AddComponent<NetworkObject>().SpawnHere(objectId, playerOf);
            return target;
        }
    }
}
