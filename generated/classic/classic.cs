// Classic: NPC logic exported by npcsmith. It needs only C# 7.2+, and a decision allocates nothing.
//
//     var npc = new ClassicBrain();
//     var action = npc.Decide(in state);

using System;
using System.Runtime.CompilerServices;

public enum ClassicAction
{
    MoveForward,
    Punch,
    MoveBackward,
    Block,
}

public enum ClassicOppStance
{
    Other, // any value that is not listed
    Air,
    Crouch,
    Stand,
}

/// <summary>What the game passes in.</summary>
public struct ClassicState
{
    public double MyX; // 20 to 940
    public double OppX; // 20 to 940
    public bool OppAttacking;
    public ClassicOppStance OppStance;
}

/// <summary>One NPC.</summary>
public sealed class ClassicBrain
{
    private readonly double[] scores = new double[4];

    /// <summary>Start a new episode.</summary>
    public void Reset()
    {
        Array.Clear(scores, 0, scores.Length);
    }

    public ClassicAction Decide(in ClassicState state)
    {
        var s = Read(in state);
        scores[(int)ClassicAction.MoveForward] = MoveForward(in s);
        scores[(int)ClassicAction.Punch] = Punch(in s);
        scores[(int)ClassicAction.MoveBackward] = MoveBackward(in s);
        scores[(int)ClassicAction.Block] = Block(in s);
        return (ClassicAction)Best(scores);
    }

    /// <summary>An action's score in the last decision.</summary>
    public double ScoreOf(ClassicAction action) => scores[(int)action];

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double Distance(in ClassicState s)
    {
        return Math.Abs(s.MyX - s.OppX);
    }

    public static double MoveForward(in ClassicState s)
    {
        return 2.0 * (
            0.0015 * Distance(s)
            + LogRise(Distance(s), 60.0, 650.0)
            + Logistic(Distance(s), 385.0, 650.0)
            + Is(s.OppStance == ClassicOppStance.Stand)
            + Is(s.OppStance == ClassicOppStance.Air)
            + Is(s.OppStance == ClassicOppStance.Crouch)
            - 1.59
        );
    }

    public static double Punch(in ClassicState s)
    {
        return 0.00075 * Distance(s) + 0.25 * Exp((Distance(s) - 60.0) / 650.0) - 0.045;
    }

    public static double MoveBackward(in ClassicState s)
    {
        return 2.0 * Math.Min(
            0.0015 * (Distance(s) - 60.0), Is(s.OppStance == ClassicOppStance.Air) - 0.5
        );
    }

    public static double Block(in ClassicState s)
    {
        return 5.0 * Math.Min(
            Math.Min(-0.0015 * (Distance(s) - 60.0), -Is(s.OppAttacking) + 0.5),
            -Is(s.OppStance == ClassicOppStance.Air) + 0.5
        );
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ClassicState Read(in ClassicState state)
    {
        var s = state;
        s.MyX = Finite(state.MyX, 20.0, 940.0);
        s.OppX = Finite(state.OppX, 20.0, 940.0);
        return s;
    }

    // The natural logarithm, level below 1e-9.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Log(double x)
    {
        return Math.Log(Math.Max(x, 1e-9));
    }

    // Dividing by zero gives zero.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Divide(double a, double b)
    {
        return Math.Abs(b) < 1e-30 ? 0.0 : a / b;
    }

    // 0 up to start, then ever slower growth: log(1 + (x - start)/scale).
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double LogRise(double x, double start, double scale)
    {
        return Log(1.0 + Divide(Math.Max(x - start, 0.0), scale));
    }

    // The exponential, level past x = 60.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Exp(double x)
    {
        return Math.Exp(Math.Min(x, 60.0));
    }

    // An S from 0 to 1 that passes 0.5 at middle.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Logistic(double x, double middle, double width)
    {
        return Divide(1.0, 1.0 + Exp(Divide(middle - x, width)));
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

// If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 5715104c.
