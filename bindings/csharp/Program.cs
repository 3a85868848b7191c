using System;
using System.IO;
using StandIns;
using Tracerline;

internal static class Program
{
    /// <summary>With a weapons file it plays the three-player case; with none it runs the other tests.</summary>
    private static void Main(string[] arguments)
    {
#if NET
        if (arguments.Length == 2 && arguments[0] == "--package")
        {
            PackageLayout.Check(arguments[1]);
            return;
        }
#endif
        if (arguments.Length == 1)
        {
            ThreePlayers.Play(File.ReadAllBytes(arguments[0]));
            return;
        }
        Action[] tests =
        {
            LayerTests.AFirefightMakesNoGarbage,
            LayerTests.TheRulesHaveTheirSay,
            LayerTests.AnExceptionInACallbackWaitsAndDoesNoDamage,
            LayerTests.ACallbackCannotUseItsCaller,
            LayerTests.WhatIsDisposedOfSaysSo,
            LayerTests.MistakesThrowAndTheNetworkDoesNot,
            LayerTests.ANewWeaponWaitsForTheServersWord,
            PartTests.HitboxesAreLeftHanded,
            PartTests.LivesRewindAndRiders,
            PartTests.AMistakeIsCountedAndNamed,
            PartTests.AClaimedHitCounts,
            PartTests.ShotsTravelAsBytes,
            PartTests.AimingAidsAndSettings,
            PartTests.BoundsSaveRays,
            PartTests.TheClock,
            OwnReplicationTests.ChecksJudgeShots,
            OwnReplicationTests.ClaimsTravelAsBytes,
            OwnReplicationTests.AShotKeepsItsShootersVelocity,
            OwnReplicationTests.RewindQueriesSeeThePast,
            OwnReplicationTests.ARecorderRefusesMistakes,
            OwnReplicationTests.CallbacksHaveTheAttributeOfIl2cpp,
            AbilityTests.AMissileHomes,
            AbilityTests.ABombSticksAndIsDetonated,
            AbilityTests.ADeflectTakesTheCredit,
            AbilityTests.ABarrierBreaks,
            AbilityTests.CommandsAndChildrenTravelAsBytes,
            AbilityTests.AKillCamShowsAShotAgain,
            AbilityTests.AbilitiesMakeNoGarbage,
            AbilityTests.GunsLockCookAndDetonate,
            ComponentTests.APlayerHitsAZoneAndStrikesAMaterial,
            ComponentTests.CollidersBecomeHitboxes,
            ComponentTests.GunsKeepTheirRateForPlayersAndBots,
            ComponentTests.ABurstGoesOnUntilItsGunIsPutAway,
            ComponentTests.ABotThatTakesAnOldIdIsSeen,
            ComponentTests.TeleportsLivesAndPauses,
            ComponentTests.WeaponsLoadedInMidMatchAreUsed,
            ComponentTests.MistakesInTheSceneAreNamedOnceAndStopNothing,
            ComponentTests.HandlersMayThrowOrEndTheMatch,
            ComponentTests.AMatchIsRecorded,
            DrawingTests.StreaksLieAlongTheirTracers,
            DrawingTests.ModelsAreReused,
            DrawingTests.EffectsAreReusedAndExpire,
            DrawingTests.AFrameMakesNoGarbage,
            DrawingTests.TheSamplePlays,
            NetworkTests.HitsOnASmoothedScreenCount,
            NetworkTests.PlayersComeAndGo,
            NetworkTests.LongSmoothingIsNotClamped,
            NetworkTests.AClientThatTheLinkGivesUpOnIsDisconnected,
            NetworkTests.AnOwnTransportWorksWithOrWithoutAViewTime,
            Manual.HealthRunsOut,
            Manual.TheFirstShotHits,
        };
        foreach (Action test in tests)
        {
            test();
            Engine.Reset();
            Stage.ExpectErrors();
            Expect.Equal(Engine.NativeArrays, 0);
        }
        Console.WriteLine($"{tests.Length} tests");
    }
}

internal static class Expect
{
    public static void Equal<T>(T found, T wanted) => That(Equals(found, wanted), $"found {found}, wanted {wanted}");

    public static void Near(double found, double wanted, double within = 0.01) =>
        That(Math.Abs(found - wanted) <= within, $"found {found}, wanted {wanted}");

    public static void Near(TlVec3 found, TlVec3 wanted, double within = 0.01)
    {
        double apart = Math.Abs(found.X - wanted.X) + Math.Abs(found.Y - wanted.Y) + Math.Abs(found.Z - wanted.Z);
        That(apart <= within, $"found {found}, wanted {wanted}");
    }

    public static void That(bool holds, string failure = "it does not hold")
    {
        if (!holds)
        {
            // Not an exception, which a callback would keep and a test might expect.
            Console.Error.WriteLine($"{failure}\n{Environment.StackTrace}");
            Environment.Exit(1);
        }
    }

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }
        That(false, $"no {typeof(T).Name} was thrown");
        return null;
    }

    public static void Refused(TlStatus status, string words, Action action)
    {
        TracerlineException refusal = Throws<TracerlineException>(action);
        That(refusal.Status == status && refusal.Message.Contains(words), $"{refusal.Status}: {refusal.Message}");
    }
}
