using System;
using System.Collections.Generic;
using Tracerline;

/// <summary>A host, actor 1, at the origin, and a target, actor 2, 10 m ahead.</summary>
internal sealed class Match : IDisposable
{
    public const uint Rifle = 0;
    public const uint Rocket = 1;
    public static readonly TlVec3 Ahead = new TlVec3(0, 0, 1);
    public static readonly TlVec3 Up = new TlVec3(0, 1, 0);

    public readonly Context Context = new Context();
    public readonly Server Server;
    public readonly Client Client;
    public readonly Wall Wall = new Wall();
    public readonly TlHitbox[] Body = { TlHitbox.Sphere(0, default, 0.5) };
    public readonly TlTarget[] Targets =
    {
        new TlTarget { Id = 1 },
        new TlTarget { Id = 2, HitboxCount = 1, Position = new TlVec3(0, 0, 10) },
    };
    public readonly List<TlEvent> Events = new List<TlEvent>();
    public readonly List<TlEffect> Effects = new List<TlEffect>();
    /// <summary>How much further along X the target is drawn than it is recorded.</summary>
    public double DrawnAside;
    public IRules Rules;
    public double Now;

    private readonly TlTarget[] drawn = new TlTarget[2];

    public Match(bool claims = false, double killCam = 0)
    {
        Context.LoadWeapons(@"
            weapon.rifle = { speed = 100, damage = 25 }
            weapon.rocket = { speed = 20, damage = 9, gravity_scale = 1, splash = { radius = 4, damage = 80 } }");
        TlServerSettings settings = Context.ServerDefaults();
        settings.Claims.Enabled = claims;
        Server = new Server(Context, settings: settings);
        TlClientSettings clientSettings = Context.ClientDefaults();
        clientSettings.KillCam = killCam;
        Client = new Client(Context, clientSettings);
        Server.Join(1);
        Server.Give(1, stackalloc uint[] { Rifle, Rocket });
        Play(3);
    }

    public void Dispose() => Context.Dispose();

    public TlFire Aim(uint weapon = Rifle) => new TlFire(weapon, Now, default, Ahead) { Tag = 41 };

    public void Play(int ticks)
    {
        for (int tick = 0; tick < ticks; tick++)
        {
            Now += 0.02;
            foreach (TlPacket packet in Client.Send())
            {
                Expect.That(Server.Receive(packet.Client, packet.Bytes));
            }
            Server.Record(Now, Targets, Body);
            Server.Step(Now, Wall, Rules);
            Keep(Server.Events(), Events);
            foreach (TlPacket packet in Server.Send())
            {
                Expect.That(Client.Receive(packet.Bytes));
            }
            Client.Trace(Now, Wall);
            Targets.CopyTo(drawn, 0);
            drawn[1].Position.X += DrawnAside;
            Client.Update(new TlFrame(Now) { Listener = new TlVec3(1, 0, 5) }, drawn, Body);
            Keep(Client.Effects(), Effects);
        }
    }

    public void Shoot(uint weapon = Rifle)
    {
        Play(2);
        Events.Clear();
        Effects.Clear();
        Expect.Equal(Client.Fire(Aim(weapon)).Length, 1);
        Play(25);
    }

    public int Count(TlEventKind kind) => Events.FindAll(found => found.Kind == kind).Count;

    public TlEvent Only(TlEventKind kind) => Only(Events.FindAll(found => found.Kind == kind));

    public TlEffect Only(TlEffectKind kind) => Only(Effects.FindAll(found => found.Kind == kind));

    private static T Only<T>(List<T> all)
    {
        Expect.Equal(all.Count, 1);
        return all[0];
    }

    private static void Keep<T>(ReadOnlySpan<T> found, List<T> all)
    {
        foreach (T one in found)
        {
            all.Add(one);
        }
    }
}
