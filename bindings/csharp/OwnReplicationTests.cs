using System;
using System.IO;
using System.Reflection;
using Tracerline;

/// <summary>Checks and claims without the link, the rewind queries, and the recorder.</summary>
internal static class OwnReplicationTests
{
    public static void ChecksJudgeShots()
    {
        using var match = new Match();
        Context context = match.Context;
        var (checks, resolver, shooter) = (new Checks(context), new Resolver(context), new Shooter(context, 1));
        byte[] shot = null;
        bool clamped = false;
        TlReason Judged(double time, double now)
        {
            shot = shooter.Fire(new TlFire(Match.Rifle, time, default, Match.Ahead))[0].Bytes.ToArray();
            resolver.Record(now, match.Targets, match.Body);
            Expect.That(checks.TryFire(resolver, 1, shot, now, match.Wall, null, out CheckedShot result));
            Expect.Equal(context.TryReadShot(result.Bytes, out _), result.Reason == TlReason.None);
            clamped = result.Clamped;
            return result.Reason;
        }
        checks.Join(1, 0);
        Expect.Equal(Judged(1, 1), TlReason.Weapon);
        checks.Give(1, stackalloc uint[] { Match.Rifle });
        Expect.Equal((Judged(2, 2.4), clamped), (TlReason.None, true));
        checks.SetRoundTrip(1, 0.3);
        Expect.Equal((Judged(3, 3.4), clamped), (TlReason.None, false));
        checks.LimitRewind(1, 0.1);
        Expect.Equal((Judged(4, 4.4), clamped), (TlReason.None, true));
        checks.Died(1, 4.5);
        Expect.Equal(Judged(5, 5), TlReason.Dead);
        checks.Respawned(1, 5.5);
        Expect.Equal(Judged(6, 6), TlReason.None);
        Expect.That(checks.TryFire(resolver, 1, shot, 6, null, null, out CheckedShot again));
        Expect.Equal(again.Reason, TlReason.Repeat);

        Expect.That(!checks.TryFire(resolver, 1, default, 6, null, null, out again) && again.Reason != TlReason.None);
        checks.Leave(1);
        Expect.That(!checks.TryFire(resolver, 1, shot, 6, null, null, out _) && checks.LastError.Contains("actor 1"));
        using var other = new Context();
        var foreign = new Resolver(other);
        Expect.Refused(TlStatus.Handle, "another", () => checks.TryFire(foreign, 1, shot, 6, null, null, out _));
    }

    public static void ClaimsTravelAsBytes()
    {
        using var match = new Match();
        Context context = match.Context;
        var (settings, poolSettings) = (context.ServerDefaults(), context.ClientDefaults());
        settings.Claims.Enabled = true;
        poolSettings.Claims = settings.Claims;
        var (checks, resolver) = (new Checks(context, settings), new Resolver(context, null, settings));
        var pool = new TracerPool(context, null, poolSettings);
        var drawn = (TlTarget[])match.Targets.Clone();
        // The shot meets the drawn target, and passes the recorded one by half the slack.
        match.Targets[1].Position.X = 0.5 + settings.Claims.Slack / 2;
        checks.Join(1, 0);
        checks.Give(1, stackalloc uint[] { Match.Rifle });
        resolver.Record(0, match.Targets, match.Body);
        ReadOnlySpan<byte> shot = new Shooter(context, 1).Fire(new TlFire(0, 0, default, Match.Ahead))[0].Bytes;
        Expect.That(pool.Predict(shot) && checks.TryFire(resolver, 1, shot, 0, null, null, out _));
        foreach (double time in new[] { 0, 0.2 })
        {
            pool.Trace(time, null);
            pool.Update(new TlFrame(time), drawn, match.Body);
            Expect.That(resolver.ReceiveClaims(1, pool.TakeClaims()));
        }
        resolver.Record(0.2, match.Targets, match.Body);
        resolver.Step(null);
        Expect.That(resolver.Events()[0].Claimed && resolver.ClaimCounts(1).Made == 1);
        Expect.That(context.TryReadEnding(resolver.Endings()[0].Bytes, out TlSource source) && source.Shooter == 1);
        Expect.That(!resolver.ReceiveClaims(1, new byte[] { 255 }) && !context.TryReadEnding(default, out _));
        Expect.Refused(TlStatus.ClaimsOff, "claims", () => new TracerPool(context).TakeClaims());
    }

    public static void AShotKeepsItsShootersVelocity()
    {
        using var context = new Context();
        context.LoadWeapons("weapon.ball = { speed = 20, damage = 1, inherit_velocity = 0.5 }");
        var aim = new TlFire(0, 0, default, Match.Ahead) { Velocity = new TlVec3(1, 2, 3) };
        Expect.That(context.TryReadShot(new Shooter(context, 1).Fire(aim)[0].Bytes, out TlShot shot));
        Expect.Near(shot.ShooterVelocity, aim.Velocity, 0.05);
        Expect.Equal((context.WeaponCount(), context.WeaponInfo(0).InheritVelocity), (1u, 0.5));
    }

    public static void RewindQueriesSeeThePast()
    {
        using var match = new Match();
        var (history, resolver) = (new History(match.Context, 2), new Resolver(match.Context));
        Expect.That(!history.Rewind.TryGetTimes(out _, out _));
        for (int time = 0; time < 2; time++)
        {
            match.Targets[1].Position.X = 4 * time - 2;
            history.Record(time, match.Targets, match.Body);
            resolver.Record(time, match.Targets, match.Body);
        }
        foreach (Rewind rewind in new[] { history.Rewind, resolver.Rewind })
        {
            Expect.That(rewind.TryGetTimes(out double oldest, out double newest) && (oldest, newest) == (0, 1));
            Expect.Near(rewind.PoseAt(2, 0.75).Value.Position, new TlVec3(1, 0, 10));
            Expect.That(rewind.PoseAt(3, 0) == null && rewind.PosesAt(0).Length == 2);
            Expect.Near(rewind.HitboxesAt(2, 0.25)[0].Center, new TlVec3(-1, 0, 10));
            Expect.Near(rewind.CastRay(default, Match.Ahead, 20, 0.25, 0.5).Value.Distance, 9.25);
            Expect.That(rewind.CastRay(default, Match.Ahead, 20, 0, 1) == null);
            Expect.That(rewind.CastRay(default, Match.Ahead, 20, 0, 0.5, (in TlPose pose) => pose.Id != 2) == null);
            Expect.Near(rewind.TargetsNear(default, 10, 0.5, (in TlPose pose) => pose.Id == 2)[0].Distance, 9.5);
            Expect.Throws<FormatException>(
                () => rewind.TargetsNear(default, 10, 0.5, (in TlPose _) => throw new FormatException()));
            Expect.Refused(TlStatus.Invalid, "NaN", () => rewind.PoseAt(2, double.NaN));
        }
        history.Dispose();
        Expect.Throws<ObjectDisposedException>(() => history.Rewind.PosesAt(0));
    }

    public static void ARecorderRefusesMistakes()
    {
        using var match = new Match();
        using var other = new Match();
        var (recorder, file) = (new Recorder(match.Context), new MemoryStream());
        recorder.Add(match.Server);
        Expect.Refused(TlStatus.Full, "server", () => recorder.Add(new Server(match.Context)));
        Expect.Refused(TlStatus.Handle, "another", () => recorder.Add(other.Client));
        Expect.Refused(TlStatus.Invalid, "whole triangles", () => recorder.SetLevel(0, new TlVec3[2]));
        var (corners, random) = (new TlVec3[30000], new Random(1));
        for (int index = 0; index < corners.Length; index++)
        {
            corners[index] = new TlVec3(random.NextDouble(), random.NextDouble(), random.NextDouble());
        }
        recorder.SetLevel(0, corners);
        recorder.Finish();
        recorder.WriteTo(file);
        Expect.That(file.Length > corners.Length * 4, $"only {file.Length} bytes were written");
    }

    public static void CallbacksHaveTheAttributeOfIl2cpp()
    {
        Type callbacks = typeof(Context).Assembly.GetType("Tracerline.Callbacks");
        foreach (string name in new[] { "Cast", "Judge", "Shows", "Meet", "Accepts" })
        {
            MethodInfo method = callbacks.GetMethod(name, BindingFlags.Static | BindingFlags.NonPublic);
            Expect.Equal(method.GetCustomAttributes(false)[0].GetType().FullName, "AOT.MonoPInvokeCallbackAttribute");
        }
    }
}
