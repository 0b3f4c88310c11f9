// A game's use of the C# exports and recorders.
using System;
using System.Runtime.CompilerServices;

static class Game
{
    static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception("Game.cs, line " + line);
    }

    static bool Close(double a, double b) => Math.Abs(a - b) < 1e-9;

    static bool Refuses(Func<string> save, Action<string> restore, string text)
    {
        var before = save();
        try { restore(text); }
        catch (FormatException) { return save() == before; }
        return false;
    }

    static void Scores()
    {
        Expect((int)DuelistAction.Walk == 0 && (int)DuelistAction.Idle == 4);
        Expect((int)SentryWeapon.Other == 0 && (int)SentryWeapon.Rifle == 2);
        Expect((int)PilotFire.Off == 0 && (int)PilotBoost.On == 1);
        Expect((int)OddOneClass.Other2 == 0 && (int)OddOneClass.Other == 5);

        var state = new DuelistState { Distance = 100f, OppAttacking = false, Stamina = 4 };
        var npc = new DuelistBrain();
        DuelistAction action = npc.Decide(in state, 0.5);
        Expect(action == DuelistAction.Punch);
        Expect(Close(npc.ScoreOf(DuelistAction.Punch), 2) && Close(DuelistBrain.Punch(in state), 2));
        npc.Reset();
        var allowed = new bool[5];
        Expect(npc.Decide(in state, random: 0.5, allowed: allowed) == DuelistAction.Idle);
        allowed[(int)DuelistAction.Walk] = true;
        Expect(npc.Decide(in state, 0.5, allowed) == DuelistAction.Walk);

        var seen = new SentryState { Hp = 90, Alarm = true, Weapon = SentryWeapon.Rifle, EnemyDistance = 9 };
        Expect(new SentryBrain().Decide(in seen) == SentryAction.Attack);
        var s = new SentrySituation { Hp = 90, Memory = new SentryMemory { Fired = true } };
        Expect(Close(SentryBrain.Attack(in s), 1.25));

        var pilot = new PilotBrain();
        var flight = new PilotState { Altitude = 9, Tilt = 0.8 };
        PilotActions chosen = pilot.Decide(in flight, 0.5, allowedFire: new[] { false, true });
        Expect(chosen.Move == PilotMove.Left && chosen.Fire == PilotFire.On && chosen.Boost == PilotBoost.On);
        Expect(Close(pilot.ScoreOf(PilotMove.Right), -0.8));
        var tilted = new PilotSituation { Tilt = 0.8 };
        Expect(Close(PilotBrain.MoveLeft(in tilted), 0.8) && PilotBrain.FireOff(in tilted) == 0);

        var odd = new OddOneState { Class = OddOneClass.Empty, P1Hp = 50 };
        Expect(Close(OddOneBrain.Action2ndGear(in odd), 0.2) && Close(OddOneBrain.SayHi(in odd), 0.8));
        Expect(Close(OddOneBrain.DecideAction(in odd), 0.5) && Close(OddOneBrain.GoLeft2(in odd), -0.3));
    }

    static void Tables()
    {
        var calm = new GuardState { Sees = GuardSees.Nobody, Alarm = false, Hp = 50 };
        GuardBrain npc = new GuardBrain(), other = new GuardBrain();
        Expect(npc.Decide(in calm) == GuardAction.Patrol);
        npc.Reset();
        npc.Teach(in calm, GuardAction.Chase);
        string saved = npc.Save();
        Expect(saved.StartsWith("npcsmith-lessons 1 "));
        other.Restore(saved);
        Expect(other.Decide(in calm) == GuardAction.Chase);

        var doll = new PuppetBrain();
        var still = new PuppetState { Order = PuppetOrder.Sit, X = 4, Since = 0 };
        doll.Teach(in still, new PuppetActions { Body = PuppetBody.Any, Tail = PuppetTail.Off });
        doll.Reset();
        PuppetActions chosen = doll.Decide(in still);
        Expect(chosen.Body == PuppetBody.Any && chosen.Tail == PuppetTail.Off);
        var newer = saved.Replace("lessons 1", "lessons 999");
        foreach (var text in new[] { "", saved.Substring(0, saved.Length - 5), newer, doll.Save() })
            Expect(Refuses(npc.Save, npc.Restore, text));
    }

    static void Networks()
    {
        var state = new ForagerState { X = 3, Hunger = 0.5, Food = false, Ground = ForagerGround.Grass };
        ForagerBrain npc = new ForagerBrain(), near = new ForagerBrain(), other = new ForagerBrain();
        var first = npc.Decide(in state);
        var blank = npc.Save();
        npc.Learn(double.NaN);
        Expect(npc.Save() == blank);
        for (var i = 0; i < 20; i++)
        {
            npc.Reset();
            npc.Learn(npc.Decide(in state) == first ? -2 : 0);
            near.LearnFrom(npc);
            other.LearnFrom(npc, distance: 1000);
        }
        Expect(other.Save() == blank);
        var saved = npc.Save();
        Expect(saved.StartsWith("npcsmith-network 1 "));
        other.Restore(saved);
        Expect(near.Decide(in state) != first && other.Decide(in state) != first);
        var newer = saved.Replace("network 1", "network 999");
        foreach (var text in new[] { "", saved.Substring(0, saved.Length - 5), newer })
            Expect(Refuses(npc.Save, npc.Restore, text));
    }

    static void Recorders()
    {
        for (var run = 0; run < 2; run++)
        {
            using (var recorder = new PlayRecorder("played"))
            {
                recorder.Observe(1.5f, true, "low, wide");
                recorder.Act("jump", 0.25);
                recorder.NewEpisode();
                recorder.Observe(hp: 2, onGround: false, stance: "air");
                recorder.Act(move: "wait", reward: -1);
            }
        }
        var forager = new ForagerRecorder("foraged");
        forager.Observe(3, 0.5, true, "mud");
        forager.Act("eat", 1);
        forager.Dispose();
    }

    static void Main()
    {
        Scores();
        Tables();
        Networks();
        Recorders();
    }
}
