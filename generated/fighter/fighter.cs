// Fighter: NPC logic exported by npcsmith. It needs only C# 7.2+, and a decision allocates nothing.
//
//     var npc = new FighterBrain();
//     var action = npc.Decide(in state);

using System;
using System.Runtime.CompilerServices;

public enum FighterAction
{
    MoveForward,
    Punch,
    MoveBackward,
    Block,
}

public enum FighterOppStance
{
    Other, // any value that is not listed
    Air,
    Crouch,
    Stand,
}

/// <summary>What the game passes in.</summary>
public struct FighterState
{
    public double MyHp; // 169 to 400
    public double MyX; // 20 to 940
    public double OppX; // 20 to 940
    public bool OppAttacking;
    public FighterOppStance OppStance;
}

/// <summary>One NPC.</summary>
public sealed class FighterBrain
{
    private readonly double[] scores = new double[4];

    /// <summary>Start a new episode.</summary>
    public void Reset()
    {
        Array.Clear(scores, 0, scores.Length);
    }

    public FighterAction Decide(in FighterState state)
    {
        var s = Read(in state);
        scores[(int)FighterAction.MoveForward] = MoveForward(in s);
        scores[(int)FighterAction.Punch] = Punch(in s);
        scores[(int)FighterAction.MoveBackward] = MoveBackward(in s);
        scores[(int)FighterAction.Block] = Block(in s);
        return (FighterAction)Best(scores);
    }

    /// <summary>An action's score in the last decision.</summary>
    public double ScoreOf(FighterAction action) => scores[(int)action];

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double Distance(in FighterState s)
    {
        return Math.Abs(s.MyX - s.OppX);
    }

    public static double MoveForward(in FighterState s)
    {
        return 0.0;
    }

    public static double Punch(in FighterState s)
    {
        return 3.0 * Is(Distance(s) < 151.0) - 1.5;
    }

    public static double MoveBackward(in FighterState s)
    {
        return 5.0 * Is(s.OppStance == FighterOppStance.Air) - 1.3;
    }

    public static double Block(in FighterState s)
    {
        return 8.0 * Is(s.MyHp < 300.0) * Is(s.OppAttacking) - 2.0;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static FighterState Read(in FighterState state)
    {
        var s = state;
        s.MyHp = Finite(state.MyHp, 169.0, 400.0);
        s.MyX = Finite(state.MyX, 20.0, 940.0);
        s.OppX = Finite(state.OppX, 20.0, 940.0);
        return s;
    }

    // The highest score wins; a tie goes to the first.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static int Best(double[] scores)
    {
        var winner = 0;
        var top = double.NegativeInfinity;
        for (var action = 0; action < scores.Length; action++)
        {
            if (scores[action] > top)
            {
                winner = action;
                top = scores[action];
            }
        }
        return winner;
    }

    // NaN reads as `missing`, and an infinity as the end of the range.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Finite(double value, double low, double high, double missing = 0.0)
    {
        return Math.Abs(value) <= 1e30 ? value : value > 0.0 ? high : value < 0.0 ? low : missing;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Is(bool condition) => condition ? 1 : 0;
}

// If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 330986c7.
