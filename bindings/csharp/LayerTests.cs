using System;
using Tracerline;

/// <summary>What the C# layer adds: callbacks, exceptions, lifetimes, and no garbage.</summary>
internal static class LayerTests
{
    private sealed class Referee : IRules
    {
        public bool Refuses;
        public int Ignores;
        public int Judged;
        public int Asked;
        public bool Hides;
        public Action OnJudge;

        public void Judge(in TlShot shot, ref TlVerdict verdict, ref TlTerms terms)
        {
            OnJudge?.Invoke();
            Judged++;
            verdict.Refuse = Refuses || verdict.Clamped || !shot.Bytes.IsEmpty;
            terms.ExtraDamage = 1;
            terms.Tag = 77;
            for (int count = 0; count < Ignores; count++)
            {
                terms.Ignore(2);
            }
        }

        public bool Shows(in TlShot shot, uint viewer)
        {
            Asked++;
            return !Hides;
        }
    }

    public static void AFirefightMakesNoGarbage()
    {
        using var match = new Match();
        var (referee, bot, noise) = (new Referee(), new Shooter(match.Context, 2), new byte[] { 255, 255, 255 });
        match.Rules = referee;
        long before = 0;
        int tracers = 0;
        for (int frame = 0; frame < 1200; frame++)
        {
            if (frame == 200)
            {
                before = GC.GetAllocatedBytesForCurrentThread();
            }
            match.Events.Clear();
            match.Effects.Clear();
            match.Client.Trigger(true, match.Aim());
            foreach (TlShot shot in bot.Trigger(true, match.Aim()))
            {
                Expect.That(match.Server.Fire(shot.Bytes));
            }
            Expect.That(!match.Client.Receive(noise) && match.Client.Connection().IsConnected);
            match.Play(1);
            tracers += match.Client.Tracers().Length;
        }
        Expect.Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        Expect.That(referee.Judged == 240 && referee.Asked == 240 && tracers > 2400);
        GC.KeepAlive(new byte[100]);
        Expect.That(GC.GetAllocatedBytesForCurrentThread() > before, "this runtime does not count allocations");
    }

    public static void TheRulesHaveTheirSay()
    {
        using var match = new Match();
        var referee = new Referee { OnJudge = GC.Collect };
        match.Rules = referee;
        match.Shoot();
        TlEvent hit = match.Only(TlEventKind.Hit);
        Expect.Equal((hit.Damage, hit.Source.Tag, hit.Splash), (50, 77ul, false));
        Expect.Equal(match.Only(TlEffectKind.Confirm).Source.Tag, 41ul);

        referee.Ignores = 4;
        match.Shoot();
        Expect.Equal(match.Only(TlEventKind.Strike).Target, Context.NoActor);
        referee.Refuses = true;
        match.Shoot();
        Expect.Equal(match.Only(TlEffectKind.Refuse).Reason, TlReason.Game);
        Expect.Equal(match.Server.ClientCounts(1).Refused, 1ul);

        var bot = new Shooter(match.Context, 2);
        foreach (bool hides in new[] { false, true })
        {
            referee.Hides = hides;
            match.Effects.Clear();
            match.Server.Fire(bot.Fire(match.Aim())[0].Bytes);
            match.Play(25);
            Expect.That(hides ? match.Effects.Count == 0 : Math.Abs(match.Only(TlEffectKind.NearMiss).At.Z - 5) < 0.1);
        }
    }

    public static void AnExceptionInACallbackWaitsAndDoesNoDamage()
    {
        using var match = new Match();
        match.Wall.OnCast = () => throw new FormatException("from the level");
        Expect.Equal(Expect.Throws<FormatException>(() => match.Shoot()).Message, "from the level");
        match.Wall.OnCast = null;
        match.Play(25);
        Expect.Equal(match.Count(TlEventKind.Hit), 0);

        match.Rules = new Referee { Ignores = 5 };
        Expect.Refused(TlStatus.Full, "at most 4", () => match.Shoot());
        Expect.Equal(match.Server.Events()[0].Kind, TlEventKind.Refused);
        match.Rules = null;
        match.Play(5);
        match.Shoot();
        Expect.Equal(match.Count(TlEventKind.Hit), 1);
    }

    public static void ACallbackCannotUseItsCaller()
    {
        using var match = new Match();
        void Meddle()
        {
            Expect.Refused(TlStatus.Busy, "callback", () => match.Server.Step(match.Now, null));
            Expect.Refused(TlStatus.Busy, "callback", match.Server.Dispose);
            Expect.Refused(TlStatus.Busy, "callback", match.Context.Dispose);
            Expect.That(match.Client.Arc(match.Aim(), match.Wall).Length == 2);
        }
        match.Rules = new Referee { OnJudge = Meddle };
        match.Shoot();
        Expect.Equal(match.Only(TlEventKind.Hit).Damage, 50);
    }

    public static void WhatIsDisposedOfSaysSo()
    {
        var match = new Match();
        match.Client.Dispose();
        match.Client.Dispose();
        Expect.Equal(Expect.Throws<ObjectDisposedException>(() => match.Client.Trace(0, null)).ObjectName, "Client");
        match.Server.Leave(1);
        match.Dispose();
        match.Dispose();
        Expect.Equal(Expect.Throws<ObjectDisposedException>(() => match.Server.Join(1)).ObjectName, "Context");
        Expect.Throws<ObjectDisposedException>(() => new Client(match.Context));
        match.Server.Dispose();
    }

    public static void MistakesThrowAndTheNetworkDoesNot()
    {
        using var match = new Match();
        Context context = match.Context;
        Expect.Refused(TlStatus.File, "line 3", () => context.LoadWeapons("[weapon.x]\nspeed = 1\ndamge = 2"));
        Expect.Refused(TlStatus.NotFound, "`épée`", () => context.FindWeapon("épée"));
        Expect.Refused(TlStatus.Invalid, "different axes", () => new Context(default));
        Expect.Refused(TlStatus.Invalid, "must be from", () => new Client(context, new TlClientSettings()));
        Expect.Refused(TlStatus.OutOfOrder, "does not follow", () => match.Server.Record(0, default, default));
        Expect.Refused(TlStatus.Invalid, "takes 1 hitboxes", () => match.Server.Record(9, match.Targets, default));
        Expect.Refused(TlStatus.Invalid, "no length", () => match.Client.Fire(default));
        Expect.Throws<ArgumentException>(() => context.FindWeapon("rifle\0"));
        Expect.Throws<ArgumentNullException>(() => Names.Id(null));
        Expect.Throws<ArgumentNullException>(() => new Server(null));

        Expect.That(!match.Server.Receive(9, new byte[] { 1 }) && match.Server.LastError.Contains("actor 9"));
        Expect.That(!match.Client.Receive(default) && match.Client.Connection().BadPackets == 1);
        Expect.That(!match.Server.Fire(default) && !context.TryReadShot(default, out _));
        var unheard = new Client(context);
        Expect.That(unheard.Fire(match.Aim()).IsEmpty && unheard.Trigger(true, match.Aim()).IsEmpty);
        Expect.That(!unheard.Connection().IsConnected && unheard.Send().IsEmpty);
    }

    public static void ANewWeaponWaitsForTheServersWord()
    {
        using var match = new Match();
        match.Context.LoadWeapons("weapon.rifle = { speed = 100, damage = 40 }");
        uint stronger = match.Context.FindWeapon("rifle");
        match.Server.Give(1, stackalloc uint[] { stronger });
        Expect.That(match.Client.Trigger(true, match.Aim(stronger)).IsEmpty);
        Expect.That(match.Client.LastError.Contains("the server has no weapon `rifle`"));
        match.Shoot(stronger);
        Expect.Equal(match.Only(TlEventKind.Hit).Damage, 40);
    }
}
