using System;
using System.Collections.Generic;
using StandIns;
using Tracerline;
using UnityEngine;
using Object = UnityEngine.Object;

/// <summary>Streaks, pooled models and pooled effects.</summary>
internal static class DrawingTests
{
    public static void StreaksLieAlongTheirTracers()
    {
        var stage = new Stage();
        TracerlineStreaks streaks = AddStreaks(stage);
        Stage.Arm(stage.Actor(7, 0), "swarm").TriggerHeld = true;
        Engine.Play(70);
        ReadOnlySpan<TlTracer> tracers = stage.Manager.Client.Tracers();
        Expect.That(tracers.Length > 511 && Engine.Instances.Count == tracers.Length);
        for (int index = 0; index < tracers.Length; index++)
        {
            TlVec3 End(float z) => Engine.Instances[index].MultiplyPoint(new Vector3(0, 0, z)).ToTracerline();
            Expect.Near(End(0.5f), tracers[index].Head.ToUnity().ToTracerline());
            Expect.Near(End(-0.5f), tracers[index].Tail.ToUnity().ToTracerline());
        }
        streaks.Weapons = new[] { "rifle" };
        Engine.Play(1);
        Expect.Equal(Engine.Instances.Count, 0);
        streaks.Material.enableInstancing = false;
        Engine.Play(5);
        Stage.ExpectErrors("GPU Instancing");
    }

    public static void ModelsAreReused()
    {
        var stage = new Stage();
        TracerlineModels models = AddModels(stage);
        TracerlineTarget player = stage.Actor(1, 0);
        var (launcher, rifle) = (Stage.Arm(player, "rocket"), Stage.Arm(player));
        Stage.Wall(10);
        Engine.Play(5);
        (launcher.TriggerHeld, rifle.TriggerHeld) = (true, true);
        Engine.Play(200);
        var heads = new List<float>();
        foreach (TlTracer tracer in stage.Manager.Client.Tracers())
        {
            if (tracer.Source.Weapon == stage.Manager.Context.FindWeapon("rocket"))
            {
                heads.Add(tracer.Head.Z);
            }
        }
        List<GameObject> showing = Showing("Rocket");
        Expect.That(showing.Count == heads.Count);
        Expect.That(showing.TrueForAll(one => heads.Contains(one.transform.position.z)));
        Expect.That(heads.Count >= 5 && Copies("Rocket").Count <= 7, $"{Copies("Rocket").Count} rockets were made");

        // As when another scene is loaded.
        Copies("Rocket").ForEach(Object.Destroy);
        Engine.Play(60);
        Expect.That(Showing("Rocket").Count >= 5);
        stage.Manager.Stop();
        Expect.Equal(Showing("Rocket").Count, 0);
        models.enabled = false;
        Expect.Equal(Copies("Rocket").Count, 0);
    }

    public static void EffectsAreReusedAndExpire()
    {
        var stage = new Stage();
        TracerlineEffects shards = AddEffects(stage, TracerlineEffects.Occasion.Impact, "shatter");
        AddEffects(stage, TracerlineEffects.Occasion.Muzzle, "rifle");
        AddEffects(stage, TracerlineEffects.Occasion.Blast, "rocket");
        TracerlineGun gun = Stage.Arm(stage.Actor(1, 0));
        Stage.Wall(1, "glass");
        Stage.Shoot(gun);
        Expect.Equal((Showing("shatter").Count, Showing("rifle").Count, Copies("rocket").Count), (1, 1, 0));
        Expect.Near(Showing("shatter")[0].transform.forward.ToTracerline(), new TlVec3(0, 0, -1));
        (shards.Most, gun.TriggerHeld) = (3, true);
        Engine.Play(60);
        gun.TriggerHeld = false;
        Expect.Equal((Showing("shatter").Count, Copies("shatter").Count), (3, 3));
        Engine.Play(130);
        Expect.Equal(Showing("shatter").Count, 0);
    }

    public static void AFrameMakesNoGarbage()
    {
        var stage = new Stage();
        AddStreaks(stage);
        AddModels(stage);
        AddEffects(stage, TracerlineEffects.Occasion.Impact, "shatter");
        Stage.Wall(20, "glass");
        TracerlineTarget player = stage.Ball(1, 0);
        var (rifle, launcher) = (Stage.Arm(player), Stage.Arm(stage.Ball(7, 15), "rocket"));
        int hits = 0;
        stage.Ball(2, 10).Hit += _ => hits++;
        (rifle.TriggerHeld, launcher.TriggerHeld) = (true, true);
        stage.Manager.Found -= stage.Events.Add;
        stage.Manager.Shown -= stage.Effects.Add;
        Engine.Play(300);
        long before = GC.GetAllocatedBytesForCurrentThread();
        Engine.Play(600);
        Expect.Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        Expect.That(hits > 140 && Showing("Rocket").Count > 0 && Engine.Instances.Count > 0);
    }

    public static void TheSamplePlays()
    {
        new GameObject("Sample").AddComponent<FiringRange>();
        Engine.Play(400);
        Expect.That(Engine.Log.Contains("the runner takes 10") && Engine.Warnings.Count == 0);
        Expect.That(Engine.Instances.Count > 0 && Copies("Dust").Count > 0);
    }

    public static TracerlineEffects AddEffects(Stage stage, TracerlineEffects.Occasion occasion, string name)
    {
        TracerlineEffects effects = stage.Manager.gameObject.AddComponent<TracerlineEffects>();
        (effects.On, effects.Name, effects.Prefab) = (occasion, name, new GameObject(name));
        return effects;
    }

    public static List<GameObject> Showing(string prefab) => Copies(prefab).FindAll(one => one.activeSelf);

    private static List<GameObject> Copies(string prefab) =>
        Engine.Objects.FindAll(one => one.name == $"{prefab}(Clone)");

    private static TracerlineStreaks AddStreaks(Stage stage)
    {
        TracerlineStreaks streaks = stage.Manager.gameObject.AddComponent<TracerlineStreaks>();
        (streaks.Mesh, streaks.Material) = (new Mesh(), new Material(null) { enableInstancing = true });
        return streaks;
    }

    private static TracerlineModels AddModels(Stage stage)
    {
        TracerlineModels models = stage.Manager.gameObject.AddComponent<TracerlineModels>();
        (models.Weapon, models.Prefab) = ("rocket", new GameObject("Rocket"));
        return models;
    }
}
