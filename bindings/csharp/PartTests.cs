using Tracerline;

/// <summary>That each method reaches the function that it should.</summary>
internal static class PartTests
{
    public static void HitboxesAreLeftHanded()
    {
        using var match = new Match();
        // Unity's turn of 45 degrees about Y takes the box's long Z axis towards +X.
        var turn = new TlQuat(0, 0.3826834324, 0, 0.9238795325);
        match.Body[0] = TlHitbox.Cuboid(0, new TlVec3(1, 0, 0), new TlVec3(0.001, 1, 3), turn);
        match.Shoot();
        Expect.Near(match.Only(TlEventKind.Hit).At.Z, 9);
        match.Body[0] = TlHitbox.Capsule(0, new TlVec3(0, 0, -2), new TlVec3(0, 0, 7), 0.5);
        match.Shoot();
        Expect.Near(match.Only(TlEventKind.Hit).At.Z, 7.5);
        Expect.Equal(match.Body[0].Shape, TlShape.Capsule);
    }

    public static void AMistakeIsCountedAndNamed()
    {
        using var match = new Match();
        match.Shoot();
        Expect.Equal(match.Server.Warnings().Length + match.Client.Warnings().Length, 0);
        match.Targets[0].Position = new TlVec3(0, -1.7, 0);
        match.Play(25);
        match.Shoot();
        TlWarning warning = match.Server.Warnings()[0];
        Expect.Equal(warning.Kind, TlWarningKind.Origin);
        Expect.That(warning.Count == 1 && warning.Message.Contains("1.70 m"));
    }

    public static void LivesRewindAndRiders()
    {
        using var match = new Match();
        match.Server.Died(1, match.Now);
        match.Shoot();
        Expect.Equal(match.Only(TlEventKind.Refused).Reason, TlReason.Dead);
        match.Server.Respawned(1, match.Now);
        match.Server.LimitRewind(1, 0);
        match.Shoot();
        Expect.That(match.Only(TlEventKind.Shot).Clamped);

        match.Targets[1].Material = Names.Id("steel");
        match.Targets[0].Teleported = true;
        match.Targets[0].Rides = 2;
        match.Targets[0].Teleported = false;
        match.Shoot();
        Expect.Equal(match.Only(TlEventKind.Strike).Surface, 7ul);
        match.Targets[0].Rides = null;
        match.Shoot();
        Expect.Equal(match.Only(TlEventKind.Strike).Target, 2u);

        TlFire forged = match.Aim();
        forged.IgnoreRate = true;
        Expect.That(match.Client.Fire(forged).Length + match.Client.Fire(forged).Length == 2);
        Expect.That(match.Client.CheckWeapons() && match.Client.ReadyAt(Match.Rifle) > match.Now);
        match.Play(2);
        Expect.Equal(match.Server.ClientCounts(1).RefusedForRate, 1ul);
    }

    public static void AClaimedHitCounts()
    {
        foreach (bool claims in new[] { false, true })
        {
            using var match = new Match(claims);
            // The shot passes the recorded target by half the slack, and meets the drawn one.
            match.Targets[1].Position.X = 0.5 + match.Context.ServerDefaults().Claims.Slack / 2;
            match.DrawnAside = -0.3;
            match.Shoot();
            Expect.Equal(match.Count(TlEventKind.Hit), claims ? 1 : 0);
            Expect.That(!claims || match.Only(TlEventKind.Hit).Claimed);
            TlClaimCounts counts = match.Server.ClaimCounts(1);
            Expect.Equal((counts.Made, counts.Refused, counts.Suspected), (claims ? 1ul : 0ul, 0ul, false));
        }
    }

    public static void ShotsTravelAsBytes()
    {
        using var match = new Match();
        Context context = match.Context;
        var (shooter, resolver) = (new Shooter(context, 1, 100), new Resolver(context));
        var (own, other) = (new TracerPool(context), new TracerPool(context));
        byte[] shot = shooter.Fire(new TlFire(Match.Rifle, 0, default, Match.Ahead))[0].Bytes.ToArray();
        Expect.That(context.TryReadShot(shot, out TlShot read) && read.Number == 100 && shooter.ReadyAt(0) == 0.1);
        resolver.Record(0, match.Targets, match.Body);
        Expect.That(resolver.Fire(shot) && resolver.FlightCounts().InFlight == 1);
        resolver.ShooterLeft(1);
        resolver.Record(1, match.Targets, match.Body);
        resolver.Step(null);
        other.SetCatchUp(0);
        Expect.That(own.Predict(shot, 5) && other.End(resolver.Endings()[0].Bytes) && other.Show(shot));
        other.Settle(1);

        void Draw(TracerPool pool, double time)
        {
            pool.Trace(time, null);
            pool.Update(new TlFrame(time), default, default);
        }
        Draw(own, 0);
        Expect.That(own.Tracers()[0].Own && own.Tracers()[0].Source.Tag == 5);
        own.Cancel(1, 100);
        Draw(own, 0.01);
        Expect.Equal(own.Effects()[0].Cause, TlReleaseCause.Cancelled);
        Draw(other, 0.05);
        Expect.Near(other.Tracers()[0].Head.Z, 5);
        other.Release(other.Tracers()[0].Slot, other.Tracers()[0].Generation);
        other.JumpTo(0.04);
        Draw(other, 0.04);
        Expect.That(other.Tracers().IsEmpty);
        Draw(other, 0.2);
        Expect.Equal((other.Effects()[0].Kind, other.Effects()[0].Target), (TlEffectKind.Impact, 2u));
    }

    public static void AimingAidsAndSettings()
    {
        using var match = new Match();
        Context context = match.Context;
        TlEnvironment moon = context.EnvironmentDefaults();
        (moon.Gravity.Y, moon.FriendlyFire) = (-2, true);
        TlClientSettings small = context.ClientDefaults();
        small.Capacity = 8;
        var pool = new TracerPool(context, moon, small);
        Expect.That(pool.Environment().FriendlyFire && pool.PoolCounts().Capacity == 8);
        Expect.Near(pool.Arc(match.Aim(Match.Rocket), match.Wall).ToArray()[^1].Position.Y, -1);
        Expect.Near(pool.DownRange(match.Aim(Match.Rocket), 40).Value.Position.Y, -4);
        Expect.Near(pool.Aim(match.Aim(), new TlVec3(0, 0, 80), new TlVec3(60, 0, 0)).Value.Direction.X, 0.6);
        Expect.That(pool.Aim(match.Aim(Match.Rocket), new TlVec3(0, 0, 900), lob: true) == null);
        Expect.Equal(context.WeaponInfo(Match.Rocket).SplashRadius, 4);

        match.Client.Fire(match.Aim());
        match.Play(1);
        match.Wall.Z = 8;
        match.Server.LevelChanged(new TlBounds(new TlVec3(-1, -1, 7), new TlVec3(1, 1, 9)));
        match.Play(10);
        Expect.Near(match.Only(TlEventKind.Strike).At.Z, 8);
    }

    public static void BoundsSaveRays()
    {
        using var match = new Match();
        match.Wall.Bounds = new TlBounds(new TlVec3(-9, -9, 20), new TlVec3(9, 9, 20));
        match.Targets[1].HitboxCount = 0;
        match.Shoot();
        Expect.Near(match.Only(TlEventKind.Strike).At.Z, 20);
        ulong rays = match.Server.FlightCounts().RaysCast;
        match.Server.Fire(new Shooter(match.Context, 2).Fire(new TlFire(0, match.Now, default, Match.Up))[0].Bytes);
        match.Play(5);
        Expect.Equal((match.Server.FlightCounts().InFlight, match.Server.FlightCounts().RaysCast), (1u, rays));
    }

    public static void TheClock()
    {
        using var context = new Context();
        using var clock = new ViewClock(context, 0.1);
        Expect.That(!clock.TryAdvance(2, out _, out _));
        clock.Observe(3, 500);
        Expect.That(clock.TryAdvance(3, out double time, out bool jumped) && time == 499.9 && !jumped);
        clock.Observe(3.1, 600);
        Expect.That(clock.TryAdvance(3.1, out _, out jumped) && jumped);
    }
}
