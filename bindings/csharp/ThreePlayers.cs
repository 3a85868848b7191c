using System;
using System.Collections.Generic;
using Tracerline;

/// <summary>The three-player case in Unity's axes, where Z is the other way. It prints the Rust test's transcript.</summary>
internal static class ThreePlayers
{
    private static readonly Wall Level = new Wall();
    private static readonly TlHitbox[] Body = { TlHitbox.Sphere(Names.Id("body"), default, 0.5) };
    private static readonly TlTarget[] Targets =
    {
        new TlTarget { Id = 1, HitboxCount = 1 },
        new TlTarget { Id = 2, HitboxCount = 1, Position = new TlVec3(10, 0, -10) },
        new TlTarget { Id = 3, HitboxCount = 1, Position = new TlVec3(30, 0, 0) },
    };

    private sealed class Player
    {
        public readonly Queue<(int Due, byte[] Bytes)> Up = new Queue<(int, byte[])>();
        public readonly Queue<(int Due, byte[] Bytes)> Down = new Queue<(int, byte[])>();
        public uint Id;
        // Ticks that a packet takes each way, and that the view is behind the server.
        public int Delay;
        public int Behind;
        public Client Client;
    }

    public static void Play(byte[] weapons)
    {
        using var context = new Context();
        context.LoadWeapons(weapons);
        uint rifle = context.FindWeapon("rifle");
        var server = new Server(context);
        Player[] players =
        {
            new Player { Id = 1, Delay = 3, Behind = 9 },
            new Player { Id = 2, Delay = 2, Behind = 8 },
            new Player { Id = 3 },
        };
        foreach (Player player in players)
        {
            player.Client = new Client(context);
            server.Join(player.Id);
            server.Give(player.Id, new[] { rifle });
        }
        for (int tick = -60; tick <= 180; tick++)
        {
            ServerTick(server, players, tick);
            foreach (Player player in players)
            {
                ClientFrame(player, tick, rifle);
            }
        }
    }

    private static void ServerTick(Server server, Player[] players, int tick)
    {
        foreach (Player player in players)
        {
            while (player.Up.Count > 0 && player.Up.Peek().Due <= tick)
            {
                Expect.That(server.Receive(player.Id, player.Up.Dequeue().Bytes));
            }
        }
        server.Record(tick / 60.0, Targets, Body);
        server.Step(tick / 60.0, Level);
        foreach (TlEvent found in server.Events())
        {
            Console.WriteLine($"server {Line(found, Math.Round(found.Time * 1e4))}");
        }
        foreach (TlPacket packet in server.Send())
        {
            Player player = players[packet.Client - 1];
            player.Down.Enqueue((tick + player.Delay, packet.Bytes.ToArray()));
        }
    }

    private static void ClientFrame(Player player, int tick, uint rifle)
    {
        Client client = player.Client;
        int frame = tick - player.Behind;
        string viewer = $"viewer={player.Id} frame={frame}";
        while (player.Down.Count > 0 && player.Down.Peek().Due <= tick)
        {
            Expect.That(client.Receive(player.Down.Dequeue().Bytes));
        }
        if (player.Id == 1 && frame is 30 or 150)
        {
            TlVec3 toward = frame == 30 ? new TlVec3(30, 0, 0) : new TlVec3(3, 2, 20);
            Expect.Equal(client.Fire(new TlFire(rifle, frame / 60.0, default, toward) { Tag = (ulong)frame }).Length, 1);
        }
        client.Trace(frame / 60.0, Level);
        client.Update(new TlFrame(frame / 60.0), Targets, Body);
        foreach (TlEffect effect in client.Effects())
        {
            Console.WriteLine($"{viewer} {Line(effect)}");
        }
        foreach (TlTracer tracer in client.Tracers())
        {
            Console.WriteLine($"{viewer} tracer head={Text(new TlVec3(tracer.Head.X, tracer.Head.Y, tracer.Head.Z))}");
        }
        if (tick is 130 or 180)
        {
            TlPoolCounts pool = client.PoolCounts();
            Console.WriteLine(
                $"{viewer} pool capacity={pool.Capacity} free={pool.FreeSlots} peak={pool.Peak} evicted={pool.Evicted}");
        }
        foreach (TlPacket packet in client.Send())
        {
            player.Up.Enqueue((tick + player.Delay, packet.Bytes.ToArray()));
        }
    }

    private static string Line(TlEvent found, double time) => found.Kind switch
    {
        TlEventKind.Shot => $"shot time={time} shooter={found.Source.Shooter}",
        TlEventKind.Hit => $"hit time={time} shooter={found.Source.Shooter} target={found.Target} " +
            $"zone={Name(found.Zone)} damage={found.Damage} at={Text(found.At)}",
        TlEventKind.Strike when found.Surface == 7 =>
            $"strike time={time} material={Name(found.Material)} at={Text(found.At)} normal={Text(found.Normal)}",
        _ => found.Kind.ToString(),
    };

    private static string Line(TlEffect effect) => effect.Kind switch
    {
        TlEffectKind.Muzzle => $"muzzle tag={effect.Source.Tag} at={Text(effect.At)}",
        TlEffectKind.Activate => $"activate slot={effect.Slot} generation={effect.Generation}",
        TlEffectKind.Release when effect.Cause == TlReleaseCause.Impact => $"release slot={effect.Slot}",
        TlEffectKind.Impact => $"impact cue={Name(effect.Cue)} material={Name(effect.Material)} at={Text(effect.At)} " +
            $"normal={Text(effect.Normal)} predicted={(effect.Predicted ? 1 : 0)}",
        TlEffectKind.Confirm => $"confirm tag={effect.Source.Tag} target={effect.Target} damage={effect.Damage}",
        _ => effect.Kind.ToString(),
    };

    private static string Name(uint id) =>
        Array.Find(new[] { "default", "shatter", "glass", "target", "body" }, name => Names.Id(name) == id);

    private static string Text(TlVec3 vector) => $"{Whole(vector.X)},{Whole(vector.Y)},{Whole(-vector.Z)}";

    private static long Whole(double metres) => (long)Math.Round(metres * 100);
}
