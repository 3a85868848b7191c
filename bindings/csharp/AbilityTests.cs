using System;
using StandIns;
using Tracerline;
using UnityEngine;

/// <summary>Changes to flights, in the layer and in the components.</summary>
internal static class AbilityTests
{
    private const string Weapons = @"
        weapon.missile = { speed = 20, damage = 60, homing = { turn = 360 } }
        weapon.shard = { speed = 20, damage = 0, lifetime = 0.2, pellets = 3 }
        [weapon.bomb]
        speed = 20
        damage = 0
        on_target = 'stick'
        remote = true
        children = 'shard'
        splash = { radius = 3, damage = 100 }";

    private const uint Missile = 2;
    private const uint Bomb = 4;

    /// <summary>Actor 2 deflects while it is told to, and a mover blocks while it has health.</summary>
    private sealed class Referee : IEncounterRules
    {
        public bool Deflects;
        public bool Throws;
        public double BarrierHealth;
        public uint? Owner;

        public void Judge(in TlShot shot, ref TlVerdict verdict, ref TlTerms terms) => terms.Owner = Owner;

        public bool Shows(in TlShot shot, uint viewer) => true;

        public void Meet(in TlEncounter encounter, ref TlDecision decision, ref TlChange change)
        {
            if (encounter.Material != 0)
            {
                decision.Pass = BarrierHealth <= 0;
                BarrierHealth -= decision.Pass ? 0 : encounter.Damage;
            }
            else if (Deflects && encounter.Target == 2 && !encounter.Splash)
            {
                change = TlChange.Relaunch(new TlVec3(0, 0, -encounter.Velocity.Z), owner: 2);
            }
            if (Throws)
            {
                throw new InvalidOperationException("no deflect");
            }
        }
    }

    public static void AMissileHomes()
    {
        foreach (bool steered in new[] { false, true })
        {
            using Match match = Armed();
            TlFire aim = match.Aim(Missile);
            (aim.Direction, aim.LockTarget, aim.Steered) = (new TlVec3(0.5, 0, 1), 2, steered);
            TlShot shot = match.Client.Fire(aim)[0];
            Expect.That(shot.Steered == steered && shot.LockTarget == (steered ? null : (uint?)2));
            Expect.That(!steered || match.Client.Steer(1, shot.Number, match.Targets[1].Position));
            match.Play(60);
            Expect.Equal(match.Only(TlEventKind.Hit).Damage, 60);
            Expect.That(!match.Client.Steer(1, shot.Number, default));
        }
    }

    public static void ABombSticksAndIsDetonated()
    {
        using Match match = Armed();
        match.Shoot(Bomb);
        match.Targets[1].Position.X = 1;
        match.Play(5);
        var stuck = new TlVec3(1, 0, 9.5);
        Expect.Equal(match.Only(TlEventKind.Changed).Changed, TlChangeOutcome.Attached);
        Expect.Equal(match.Server.ProjectilesOf(1, 0, match.Now)[0].Carrier, 2u);
        Expect.Equal(match.Server.ProjectilesNear(stuck, 0.1, match.Now).Length, 1);
        Expect.Equal(match.Server.ProjectilesWithin(new TlBounds(default, new TlVec3(2, 1, 9)), match.Now).Length, 0);
        Expect.That(match.Client.Detonate(1, 0, match.Now));
        match.Play(30);
        Expect.Near(match.Only(TlEventKind.Blast).At, stuck, 0.03);
        Expect.Near(match.Only(TlEffectKind.Blast).At, stuck, 0.03);
        Expect.That(match.Events.Exists(found => found.Source.Shooter == Context.Children && found.Owner == 1));
        Expect.That(!match.Client.Detonate(1, 0, match.Now) && !match.Server.Change(1, 0, match.Now, TlChange.End));
    }

    public static void ADeflectTakesTheCredit()
    {
        using Match match = Armed();
        var referee = new Referee { Deflects = true };
        (match.Rules, match.Targets[0].HitboxCount) = (referee, 1);
        match.Shoot();
        TlEvent hit = match.Only(TlEventKind.Hit);
        Expect.That(hit.Target == 1 && hit.Owner == 2 && hit.Source.Shooter == 1);

        referee.Throws = true;
        Expect.Throws<InvalidOperationException>(() => match.Shoot());
        Expect.Equal(match.Server.Events()[0].Target, 2u);
    }

    public static void ABarrierBreaks()
    {
        using Match match = Armed();
        (match.Rules, match.Targets[1].Material) = (new Referee { BarrierHealth = 30, Owner = 9 }, Names.Id("barrier"));
        foreach (uint struck in new[] { 2u, 2u, Context.NoActor })
        {
            match.Shoot();
            Expect.That(match.Only(TlEventKind.Strike).Target == struck && match.Only(TlEventKind.Strike).Owner == 9);
        }
        Expect.Equal(Names.Field, Names.Id("<field>"));
    }

    public static void CommandsAndChildrenTravelAsBytes()
    {
        using Match match = Armed();
        var (resolver, pool) = (new Resolver(match.Context), new TracerPool(match.Context));
        TlShot shot = new Shooter(match.Context, 1).Fire(new TlFire(Bomb, 0, default, Match.Up))[0];
        resolver.Record(0, match.Targets, match.Body);
        Expect.That(resolver.Fire(shot.Bytes) && pool.Predict(shot.Bytes) && pool.TakeCommands().IsEmpty);
        pool.Trace(0.1, null);
        pool.Update(new TlFrame(0.1), match.Targets, match.Body);
        Expect.That(pool.Detonate(1, 0, 0.1) && resolver.ReceiveCommands(1, pool.TakeCommands()));
        Expect.That(!resolver.ReceiveCommands(1, new byte[] { 255, 255, 255 }));
        resolver.Died(2, 0);
        resolver.Record(0.12, match.Targets, match.Body);
        resolver.Step(null, new Referee());
        Expect.Near(resolver.Children()[0].Origin, new TlVec3(0, 2, 0));
        Expect.That(pool.Show(resolver.Children()[0].Bytes));
    }

    public static void AKillCamShowsAShotAgain()
    {
        using var match = new Match(killCam: 5);
        match.Shoot();
        using TracerPool again = match.Client.KillCam(0.15);
        again.Trace(0.15, null);
        again.Update(new TlFrame(0.15), default, default);
        Expect.Equal(again.Tracers().Length, 1);
        Expect.Refused(TlStatus.NotAllowed, "kill_cam", () => new Client(match.Context).KillCam(0));
    }

    public static void AbilitiesMakeNoGarbage()
    {
        using Match match = Armed();
        match.Rules = new Referee { Deflects = true };
        long before = 0;
        for (int round = 0; round < 10; round++)
        {
            before = round == 3 ? GC.GetAllocatedBytesForCurrentThread() : before;
            match.Events.Clear();
            match.Effects.Clear();
            TlFire aim = match.Aim(Missile);
            aim.LockTarget = 2;
            uint missile = match.Client.Fire(aim)[0].Number;
            match.Play(10);
            uint bomb = match.Client.Fire(match.Aim(Bomb))[0].Number;
            match.Play(20);
            Expect.That(match.Client.Detonate(1, bomb, match.Now) && match.Server.ProjectilesAt(match.Now).Length == 2);
            Expect.That(match.Server.Change(1, missile, match.Now, TlChange.End));
            match.Play(30);
        }
        Expect.Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
    }

    public static void GunsLockCookAndDetonate()
    {
        foreach (uint shooter in new uint[] { 1, 7 })
        {
            var (stage, referee) = (new Stage(), new Referee());
            stage.Manager.Context.LoadWeapons(Weapons);
            stage.Manager.Rules = referee;
            TracerlineGun gun = Stage.Arm(stage.Actor(shooter, 0), "missile");
            (gun.AimPoint, gun.Lock) = (new Vector3(5, 0, 10), stage.Ball(2, 10));
            Stage.Shoot(gun);
            Expect.Equal(stage.Found(TlEventKind.Hit).Count, 1);

            (gun.Weapon, gun.AimPoint) = ("bomb", null);
            Stage.Shoot(gun);
            Expect.Equal(stage.Found(TlEventKind.Blast).Count, 0);
            gun.Detonate();
            Engine.Play(30);
            Expect.That(stage.Found(TlEventKind.Blast).Count == 1 && stage.Shown(TlEffectKind.Blast).Count == 1);
            Expect.Equal(stage.Shown(TlEffectKind.Activate).Count, 2 + 3);

            // Sent back at 9.5 m, it has 4.5 m left to fly.
            (gun.Fuse, referee.Deflects) = (0.7f, true);
            Stage.Shoot(gun);
            Expect.Near(stage.Found(TlEventKind.Blast)[1].At, new TlVec3(0, 0, 5), 0.05);
            Engine.Reset();
        }
    }

    private static Match Armed()
    {
        var match = new Match();
        match.Context.LoadWeapons(Weapons);
        match.Server.Give(1, stackalloc uint[] { Match.Rifle, Missile, Bomb });
        match.Play(5);
        return match;
    }
}
