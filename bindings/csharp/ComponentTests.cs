using System;
using System.IO;
using StandIns;
using Tracerline;
using UnityEngine;
using Object = UnityEngine.Object;

/// <summary>The manager, targets and guns, alone on one machine.</summary>
internal static class ComponentTests
{
    private static readonly Quaternion QuarterAboutY = new Quaternion(0, 0.70710678f, 0, 0.70710678f);
    private static readonly Quaternion QuarterAboutZ = new Quaternion(0, 0, 0.70710678f, 0.70710678f);

    public static void APlayerHitsAZoneAndStrikesAMaterial()
    {
        var stage = new Stage();
        TracerlineGun gun = Stage.Arm(stage.Actor(1, 0));
        TracerlineTarget enemy = stage.Ball(0, 10);
        TracerlineHitbox head = Stage.Part<TracerlineHitbox>(enemy);
        head.Zone = "head";
        SphereCollider skull = head.gameObject.AddComponent<SphereCollider>();
        (skull.radius, skull.enabled) = (0.2f, false);
        Collider wall = Stage.Wall(20, "glass (Instance)").GetComponent<Collider>();
        double damage = 0;
        enemy.Hit += taken => damage += taken.Damage;
        Stage.Shoot(gun);
        TlEvent hit = stage.Found(TlEventKind.Hit)[0];
        Expect.That(damage == 50 && hit.Claimed && stage.Manager.Find(hit.Target) == enemy);
        Expect.Near(hit.At.Z, 9.8);

        head.enabled = false;
        Stage.Shoot(gun);
        TlEffect impact = stage.Shown(TlEffectKind.Impact)[1];
        Expect.Equal((impact.Cue, impact.Surface), (Names.Id("shatter"), (ulong)(uint)wall.GetHashCode()));
        Expect.Near(impact.At, new TlVec3(0, 0, 20));

        gun.Weapon = "rocket";
        gun.Fire();
        Engine.Play(10);
        wall.transform.position = new Vector3(0, 0, 8.5f);
        stage.Manager.LevelChanged(new Bounds(wall.transform.position, new Vector3(50, 50, 1)));
        Engine.Play(30);
        Expect.Near(stage.Found(TlEventKind.Blast)[0].At.Z, 8, 0.1);
        Expect.Near(stage.Shown(TlEffectKind.Blast)[0].At.Z, 8, 0.1);
    }

    public static void CollidersBecomeHitboxes()
    {
        var stage = new Stage();
        TracerlineTarget target = stage.Actor(2, 10);
        target.transform.localRotation = QuarterAboutY;
        SphereCollider ball = Stage.Part<SphereCollider>(target, new Vector3(0, 0, 1));
        (ball.center, ball.transform.localScale) = (new Vector3(0, 1, 0), new Vector3(1, 2, -3));
        CapsuleCollider limb = Stage.Part<CapsuleCollider>(target);
        (limb.direction, limb.radius, limb.transform.localScale) = (2, 0.1f, new Vector3(2, 1, 3));
        BoxCollider box = Stage.Part<BoxCollider>(target);
        (box.size, box.transform.localScale) = (new Vector3(1, 2, 3), new Vector3(-2, 1, 1));
        box.transform.localRotation = QuarterAboutZ;
        Stage.Part<CharacterController>(target).transform.localRotation = QuarterAboutZ;
        Stage.Part<CapsuleCollider>(target).height = 0.1f;
        // None of these is one of its hitboxes.
        Stage.Part<SphereCollider>(target).isTrigger = true;
        Stage.Part<SphereCollider>(target).enabled = false;
        Stage.Part<SphereCollider>(target).gameObject.SetActive(false);
        Stage.Part<SphereCollider>(Stage.Part<TracerlineTarget>(target));
        Engine.Play(1);

        Rewind rewind = stage.Manager.Server.Rewind;
        TlHitbox[] found = rewind.HitboxesAt(2, 1).ToArray();
        Expect.Equal((found.Length, found[0].Radius, found[0].Zone), (5, 1.5, Names.Id("body")));
        Expect.Near(found[0].Center, new TlVec3(1, 2, 10));
        Expect.Near(found[1].Half, new TlVec3(2.8, 0, 0));
        Expect.Near(found[1].Radius, 0.2);
        Expect.Near(found[2].Half, new TlVec3(1, 1, 1.5));
        TlQuat turn = found[2].Rotation;
        Expect.Near(Math.Abs(turn.X + turn.Y + turn.Z + turn.W), 2);
        Expect.Near(found[3].Half, new TlVec3(0, 0.5, 0));
        Expect.Near(found[4].Half, default);

        Object.Destroy(ball);
        target.transform.localScale = default;
        Engine.Play(1);
        Expect.Equal(rewind.HitboxesAt(2, 1).Length, 4);
    }

    public static void GunsKeepTheirRateForPlayersAndBots()
    {
        foreach (uint shooter in new uint[] { 1, 7 })
        {
            var stage = new Stage(manager => manager.TickRate = 20);
            TracerlineTarget actor = stage.Actor(shooter, 0);
            actor.Eye = Stage.Part<MeshFilter>(actor, new Vector3(0, 1, 0)).transform;
            actor.Muzzle = actor.transform;
            var (gun, spare) = (Stage.Arm(actor), Stage.Arm(actor));
            stage.Ball(2, 10);
            gun.AimPoint = new Vector3(0, 0, 10);
            spare.enabled = false;
            spare.TriggerHeld = true;
            Engine.Play(20);
            gun.TriggerHeld = true;
            Engine.Play(118);
            gun.enabled = false;
            Engine.Play(60);
            Expect.Equal((stage.Found(TlEventKind.Hit).Count, stage.Shown(TlEffectKind.Muzzle).Count), (20, 20));
            Expect.Near(stage.Found(TlEventKind.Shot)[0].At, new TlVec3(0, 1, 0));
            Engine.Reset();
        }
    }

    public static void ABurstGoesOnUntilItsGunIsPutAway()
    {
        foreach (uint shooter in new uint[] { 1, 7 })
        {
            var stage = new Stage();
            stage.Manager.Context.LoadWeapons(
                "weapon.b = { speed = 90, damage = 1, burst = { count = 3, pause = 0.4 } }");
            TracerlineGun gun = Stage.Arm(stage.Actor(shooter, 0), "b");
            Stage.Shoot(gun);
            Expect.Equal(stage.Found(TlEventKind.Shot).Count, 3);
            gun.Fire();
            Engine.Play(8);
            gun.enabled = false;
            Engine.Play(60);
            Expect.Equal(stage.Found(TlEventKind.Shot).Count, 5);
            Engine.Reset();
        }
    }

    public static void ABotThatTakesAnOldIdIsSeen()
    {
        var stage = new Stage();
        for (int life = 1; life <= 2; life++)
        {
            TracerlineTarget bot = stage.Actor(7, 0);
            Stage.Shoot(Stage.Arm(bot));
            Object.Destroy(bot.gameObject);
            Expect.Equal(stage.Shown(TlEffectKind.Muzzle).Count, life);
        }
    }

    public static void TeleportsLivesAndPauses()
    {
        var stage = new Stage(manager => manager.TickRate = 10);
        TracerlineTarget enemy = stage.Ball(2, 10);
        Engine.Play(2);
        enemy.transform.position = new Vector3(8, 0, 10);
        enemy.Teleport();
        Engine.Play(6);
        Expect.Equal(stage.Manager.Server.Rewind.PoseAt(2, 0.09).Value.Position.X, 0);

        (enemy.transform.position, enemy.transform.localScale) = (new Vector3(0, 0, 2), new Vector3(3, 3, 3));
        int taken = 0;
        enemy.Hit += _ => (taken, enemy.Life) = (taken + 1, 1);
        TracerlineGun gun = Stage.Arm(stage.Actor(1, 0), "swarm");
        Time.timeScale = 0;
        Engine.Play(30);
        Time.timeScale = 1;
        Stage.Shoot(gun);
        Expect.That(taken == 1 && stage.Found(TlEventKind.Hit).Count == 60, $"{taken} hits were taken");
    }

    public static void WeaponsLoadedInMidMatchAreUsed()
    {
        var stage = new Stage();
        TracerlineGun gun = Stage.Arm(stage.Actor(1, 0));
        stage.Ball(2, 10);
        Engine.Play(5);
        stage.Manager.Context.LoadWeapons("weapon.rifle = { speed = 100, damage = 40 }");
        // The server has not told of it yet, so this fires nothing.
        gun.Fire();
        Stage.Shoot(gun);
        Expect.Equal(stage.Found(TlEventKind.Hit)[0].Damage, 40);
    }

    public static void MistakesInTheSceneAreNamedOnceAndStopNothing()
    {
        var stage = new Stage();
        TracerlineTarget player = stage.Actor(1, 0);
        var (gun, typo, blind) = (Stage.Arm(player), Stage.Arm(player, "rifel"), Stage.Arm(player, "rocket"));
        (typo.TriggerHeld, blind.TriggerHeld, blind.AimPoint) = (true, true, player.transform.position);
        stage.Ball(2, 10);
        stage.Ball(2, 5);
        stage.Ball(3, float.NaN);
        stage.Ball(4, 5).Team = 70000;
        stage.Ball(5, -5).gameObject.layer = 0;
        Stage.Part<MeshCollider>(stage.Actor(6, -5));
        TracerlineTarget crowded = stage.Actor(7, -5);
        for (int count = 0; count < 257; count++)
        {
            crowded.gameObject.AddComponent<SphereCollider>();
        }
        Stage.Shoot(gun);
        Expect.Near(stage.Found(TlEventKind.Hit)[0].At.Z, 9.5);
        Expect.That(Engine.Warnings.Count == 1 && Engine.Warnings[0].Contains("`head`"));
        Stage.ExpectErrors("`rifel`", "cannot fire `rocket`", "has its id, 2", "1,000 km", "65535",
            "layer of the level", "not a MeshCollider", "over 256");

        TracerlineManager manager = stage.Manager;
        Expect.That(Expect.Throws<ArgumentException>(() => manager.StartHost(0)).Message.Contains("cannot be 0"));
        manager.Weapons[0] = new TextAsset("weapon.x = { damge = 1 }") { name = "guns" };
        Expect.That(Expect.Throws<ArgumentException>(manager.StartAlone).Message.Contains("`guns`"));
        Expect.Throws<InvalidOperationException>(() => manager.Join(2));
        Expect.That(manager.Server == null && !manager.Receive(2, default));
    }

    public static void HandlersMayThrowOrEndTheMatch()
    {
        var stage = new Stage();
        TracerlineGun gun = Stage.Arm(stage.Actor(1, 0), "swarm");
        TracerlineTarget enemy = stage.Ball(2, 2);
        enemy.transform.localScale = new Vector3(3, 3, 3);
        stage.Manager.Rules = new BrokenRules();
        Stage.Shoot(gun);
        Expect.Equal(stage.Shown(TlEffectKind.Refuse)[0].Reason, TlReason.Game);
        Stage.ExpectErrors("from the rules");

        stage.Manager.Rules = null;
        int taken = 0;
        enemy.Hit += _ =>
        {
            if (++taken == 1)
            {
                throw new FormatException("from a handler");
            }
            stage.Manager.StartAlone();
        };
        Stage.Shoot(gun);
        Expect.Equal((taken, Engine.NativeArrays), (2, 2));
        Stage.ExpectErrors("from a handler");
    }

    /// <summary>bindings/test replays the file.</summary>
    public static void AMatchIsRecorded()
    {
        Engine.DataPath = Path.Combine(AppContext.BaseDirectory, "absent");
        Expect.Equal(new Stage(manager => manager.Record = true).Manager.RecordingPath, null);
        Stage.ExpectErrors("is not recorded");

        Engine.DataPath = AppContext.BaseDirectory;
        var stage = new Stage(manager => manager.Record = true);
        stage.Ball(2, 10).gameObject.name = "Bob";
        Stage.Shoot(Stage.Arm(stage.Actor(1, 0)));
        stage.Manager.Stop();
        Expect.That(new FileInfo(stage.Manager.RecordingPath).Length > 1000);
    }

    private sealed class BrokenRules : IRules
    {
        public void Judge(in TlShot shot, ref TlVerdict verdict, ref TlTerms terms) =>
            throw new FormatException("from the rules");

        public bool Shows(in TlShot shot, uint viewer) => true;
    }
}
