using StandIns;
using UnityEngine;

/// <summary>Runs the code of docs/unity.md, which bindings/test copies in.</summary>
internal static class Manual
{
    public static void HealthRunsOut()
    {
        var stage = new Stage();
        GameObject enemy = stage.Ball(0, 10).gameObject;
        enemy.AddComponent<Health>();
        Stage.Arm(stage.Actor(1, 0)).TriggerHeld = true;
        Engine.Play(90);
        Expect.That(enemy == null && stage.Found(Tracerline.TlEventKind.Hit).Count == 4);
    }

    public static void TheFirstShotHits()
    {
        new GameObject("First").AddComponent<FirstShot>();
        Engine.Play(5);
        Expect.Equal(string.Join("\n", Engine.Log), "actor 2 takes 25");
    }
}
