using System;
using Tracerline;
using UnityEngine;

/// <summary>Runs the code of docs/unity.md, which bindings/test copies in, on stand-ins for the engine's types.</summary>
internal static class Manual
{
    public static void TheFirstShotHits()
    {
        var script = new FirstShot();
        foreach (string message in new[] { "OnEnable", "FixedUpdate", "FixedUpdate", "FixedUpdate", "OnDisable" })
        {
            script.Send(message);
            Time.fixedTimeAsDouble += 0.02;
        }
        Expect.Equal(Debug.Logged, "actor 2 takes 25");
    }

    public static void TheRaycastLevelAnswers()
    {
        using var match = new Match();
        using var level = new RaycastLevel(1);
        level.Materials[RaycastCommand.WallId] = Names.Id("glass");
        Span<TlRayHit> hits = new TlRayHit[2];
        TlRay[] rays = { new TlRay { Direction = Match.Ahead, Length = 30 }, new TlRay { Direction = Match.Ahead } };
        level.Cast(rays, hits);
        Expect.Equal((hits[0].Hit, hits[0].Material, hits[1].Hit), (true, Names.Id("glass"), false));
        Expect.Near(match.Client.Arc(match.Aim(), level)[1].Position.Z, 20);
    }
}
