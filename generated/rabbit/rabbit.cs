// Rabbit: NPC logic exported by npcsmith. It needs only C# 7.2+, and a decision allocates nothing.
//
//     var npc = new RabbitBrain();
//     var action = npc.Decide(in state);

using System;
using System.Globalization;
using System.Runtime.CompilerServices;

public enum RabbitAction
{
    Left,
    Up,
    Down,
    Eat,
    Right,
}

/// <summary>What the game passes in.</summary>
public struct RabbitState
{
    public bool Grass;
    public bool Mushroom;
    public double GrassUp; // 0 to 0.92
    public double GrassDown; // 0 to 0.92
    public double GrassLeft; // 0 to 0.92
    public double GrassRight; // 0 to 0.92
    public double TreeUp; // 0 to 0.92
    public double TreeLeft; // 0 to 0.92
    public double TreeRight; // 0 to 0.92
    public double FoxUp; // 0 to 0.92
    public double FoxDown; // 0 to 0.92
    public double FoxLeft; // 0 to 0.92
    public double FoxRight; // 0 to 0.92
}

/// <summary>The game's inputs, as the logic reads them.</summary>
public struct RabbitSituation
{
    public bool Grass;
    public bool Mushroom;
    public double GrassUp; // 0 to 0.92
    public double GrassDown; // 0 to 0.92
    public double GrassLeft; // 0 to 0.92
    public double GrassRight; // 0 to 0.92
    public double TreeUp; // 0 to 0.92
    public double TreeLeft; // 0 to 0.92
    public double TreeRight; // 0 to 0.92
    public double FoxUp; // 0 to 0.92
    public double FoxDown; // 0 to 0.92
    public double FoxLeft; // 0 to 0.92
    public double FoxRight; // 0 to 0.92
    public double Neuron1;
    public double Neuron2;
    public double Outlook1;
}

/// <summary>One NPC.</summary>
public sealed class RabbitBrain
{
    private const int Ages = 3; // steps that share the credit for one feedback
    private const int SenseCount = 17; // with a constant last
    private const double LearningRate = 0.02; // for what is long familiar
    private const double Fading = 0.8; // each older step gets this much of the credit
    private const double FullReward = 3.6; // this much or more is feedback of 1
    private const double Empathy = 5.0; // how far away feedback of 1 is felt

    private readonly double[] scores = new double[5];
    private readonly RabbitAction[] taken = new RabbitAction[Ages];
    private readonly double[,] senses = new double[Ages, SenseCount];
    // what the game has taught beyond the formulas
    private readonly double[,,] weights = new double[Ages, 5, SenseCount];
    // the feedback that is due now and at each later step, untaught
    private readonly double[] expected = new double[Ages];
    private int stepCount;
    private bool hasFelt;
    // how much of each sense has been studied
    private readonly double[,,] familiar = new double[Ages, 5, SenseCount];
    private double felt; // the feedback on the last decision, once it has come

    /// <summary>Start a new episode. Lessons are kept.</summary>
    public void Reset()
    {
        Array.Clear(scores, 0, scores.Length);
        Array.Clear(expected, 0, expected.Length);
        stepCount = 0;
        hasFelt = false;
    }

    public RabbitAction Decide(in RabbitState state)
    {
        var s = Read(in state);
        scores[(int)RabbitAction.Left] = Left(in s);
        scores[(int)RabbitAction.Up] = Up(in s);
        scores[(int)RabbitAction.Down] = Down(in s);
        scores[(int)RabbitAction.Eat] = Eat(in s);
        scores[(int)RabbitAction.Right] = Right(in s);
        Sense(in s);
        AddBonuses();
        var action = (RabbitAction)Best(scores);
        Expect(in s, action);
        return action;
    }

    /// <summary>Learn from the reward that followed the last decision. Pass 0 for none.</summary>
    public void Learn(double feedback)
    {
        if (Math.Abs(feedback) <= 1e30)
        {
            felt = Math.Min(Math.Max(feedback / FullReward, -1.0), 1.0);
            hasFelt = true;
            Study(this);
        }
    }

    /// <summary>Learn what another NPC has just learned, if it carries this far.</summary>
    public void LearnFrom(RabbitBrain other, double distance = 0.0)
    {
        if (other == null)
        {
            throw new ArgumentException("An NPC learns only from one with the same brain.");
        }
        if (other != this && other.hasFelt && distance <= Empathy * Math.Abs(other.felt))
        {
            Study(other);
        }
    }

    // Each step grows older, and the newest holds what the NPC learns from.
    private void Sense(in RabbitSituation s)
    {
        for (var age = Ages - 1; age >= 1; age--)
        {
            taken[age] = taken[age - 1];
            for (var i = 0; i < SenseCount; i++)
            {
                senses[age, i] = senses[age - 1, i];
            }
        }
        senses[0, 0] = Is(s.Grass);
        senses[0, 1] = Is(s.Mushroom);
        senses[0, 2] = s.GrassUp;
        senses[0, 3] = s.GrassDown;
        senses[0, 4] = s.GrassLeft;
        senses[0, 5] = s.GrassRight;
        senses[0, 6] = s.TreeUp;
        senses[0, 7] = s.TreeLeft;
        senses[0, 8] = s.TreeRight;
        senses[0, 9] = s.FoxUp;
        senses[0, 10] = s.FoxDown;
        senses[0, 11] = s.FoxLeft;
        senses[0, 12] = s.FoxRight;
        senses[0, 13] = s.Neuron1;
        senses[0, 14] = s.Neuron2;
        senses[0, 15] = s.Outlook1;
        senses[0, 16] = 1.0;
    }

    private void AddBonuses()
    {
        for (var i = 0; i < scores.Length; i++)
        {
            var action = (RabbitAction)i;
            scores[(int)action] += Taught(action);
        }
    }

    // Notes an action's part in the feedback now and at each later step.
    private void Expect(in RabbitSituation s, RabbitAction action)
    {
        expected[0] = expected[1];
        expected[1] = expected[2];
        expected[2] = 0.0;
        if (action == RabbitAction.Left)
        {
            expected[0] += LeftNow(s);
        }
        else if (action == RabbitAction.Up)
        {
            expected[0] += UpNow(s);
            expected[1] += UpIn1(s);
        }
        else if (action == RabbitAction.Down)
        {
            expected[0] += DownNow(s);
        }
        else if (action == RabbitAction.Eat)
        {
            expected[0] += EatNow(s);
            expected[1] += EatIn1(s);
        }
        else if (action == RabbitAction.Right)
        {
            expected[0] += RightNow(s);
            expected[1] += RightIn1(s);
        }
        taken[0] = action;
        stepCount = Math.Min(stepCount + 1, Ages);
        hasFelt = false;
    }

    // The surprise is put down mostly to what is recent and unfamiliar.
    private void Study(RabbitBrain source)
    {
        var surprise = source.felt - source.expected[0];
        var blame = 1.0;
        var credit = 1.0;
        for (var age = 0; age < source.stepCount; age++)
        {
            var action = source.taken[age];
            for (var i = 0; i < SenseCount; i++)
            {
                var sense = source.senses[age, i];
                var share = credit * (
                    LearningRate + 1.0 / (1.0 + familiar[age, (int)action, i])
                ) * sense;
                surprise -= weights[age, (int)action, i] * sense;
                blame += share * sense;
            }
            credit = credit * Fading;
        }
        credit = 1.0;
        for (var age = 0; age < source.stepCount; age++)
        {
            var action = source.taken[age];
            for (var i = 0; i < SenseCount; i++)
            {
                var sense = source.senses[age, i];
                var share = credit * (
                    LearningRate + 1.0 / (1.0 + familiar[age, (int)action, i])
                ) * sense;
                weights[age, (int)action, i] += surprise / blame * share;
                familiar[age, (int)action, i] += sense * sense;
            }
            credit = credit * Fading;
        }
    }

    private double Taught(RabbitAction action)
    {
        var total = 0.0;
        for (var age = 0; age < Ages; age++)
        {
            for (var i = 0; i < SenseCount; i++)
            {
                total += weights[age, (int)action, i] * senses[0, i];
            }
        }
        return total;
    }

    /// <summary>An action's score in the last decision.</summary>
    public double ScoreOf(RabbitAction action) => scores[(int)action];

    /// <summary>All that was learned, as one line of text.</summary>
    public string Save()
    {
        var text = new System.Text.StringBuilder("npcsmith-network 1 92e1c3389d88");
        foreach (var lessons in new[] { weights, familiar })
        {
            foreach (var number in lessons) text.Append(' ').Append(number.ToString("G17", CultureInfo.InvariantCulture));
        }
        return text.Append(" end").ToString();
    }

    /// <summary>Takes up what Save returned, or throws FormatException and changes nothing.</summary>
    public void Restore(string saved)
    {
        var words = saved.Split(Array.Empty<char>(), StringSplitOptions.RemoveEmptyEntries);
        if (words.Length < 3 || words[0] != "npcsmith-network")
            throw new FormatException("This is not a save from a network NPC.");
        if (words[1] != "1")
            throw new FormatException("This save is newer. Export with a newer npcsmith.");
        if (words[2] != "92e1c3389d88")
            throw new FormatException("This save is for another brain, or other senses.");
        var found = new double[2 * weights.Length];
        var sound = words.Length == found.Length + 4 && words[words.Length - 1] == "end";
        for (var i = 0; sound && i < found.Length; i++)
        {
            sound = double.TryParse(words[i + 3], NumberStyles.Float, CultureInfo.InvariantCulture, out found[i])
                && found[i] <= 1e30 && found[i] >= (i < weights.Length ? -1e30 : 0.0);
        }
        if (!sound) throw new FormatException("This save is cut short or damaged.");
        var bytes = weights.Length * sizeof(double);
        System.Buffer.BlockCopy(found, 0, weights, 0, bytes);
        System.Buffer.BlockCopy(found, bytes, familiar, 0, bytes);
    }

    public static double Neuron1(in RabbitSituation s)
    {
        return Tanh(
            5.55 * s.FoxLeft
            + 4.15 * s.FoxDown
            + 2.3 * s.FoxUp
            + 1.15 * s.TreeUp
            - 0.88 * s.GrassDown
            - 0.85 * s.GrassRight
            - 0.67 * s.GrassLeft
            - 0.56 * Is(s.Grass)
            - 4.48
        );
    }

    public static double Neuron2(in RabbitSituation s)
    {
        return Tanh(
            5.23 * s.FoxRight
            + 3.59 * s.FoxDown
            + 3.16 * s.FoxUp
            - 1.37 * s.TreeUp
            + 1.17 * s.FoxLeft
            - 1.08 * s.TreeRight
            - 0.24 * s.TreeLeft
            - 3.93
        );
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double LeftNow(in RabbitSituation s)
    {
        return -0.399 * s.Neuron1 + 0.056 * s.FoxDown - 0.403;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double UpNow(in RabbitSituation s)
    {
        return -0.423 * s.FoxUp - 0.001;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double UpIn1(in RabbitSituation s)
    {
        return 0.027 * s.GrassDown;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double DownNow(in RabbitSituation s)
    {
        return -0.304 * s.FoxDown - 0.002;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double EatNow(in RabbitSituation s)
    {
        return -0.207 * s.Neuron2
            + 0.192 * Is(s.Mushroom)
            - 0.18 * s.Neuron1
            + 0.166 * Is(s.Grass)
            + 0.123 * s.FoxRight
            + 0.084 * s.FoxLeft
            - 0.044 * s.FoxDown
            - 0.418;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double EatIn1(in RabbitSituation s)
    {
        return -0.415 * Is(s.Mushroom);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double RightNow(in RabbitSituation s)
    {
        return -0.345 * s.Neuron2 + 0.041 * s.FoxDown - 0.347;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double RightIn1(in RabbitSituation s)
    {
        return -0.054 * s.FoxDown - 0.048 * s.FoxUp + 0.023 * s.TreeRight;
    }

    public static double Outlook1(in RabbitSituation s)
    {
        return Tanh(
            4.71 * s.GrassUp
            + 3.6 * s.GrassLeft
            - 2.72 * s.FoxUp
            + 1.88 * s.GrassRight
            + 1.1 * s.GrassDown
            - 0.84 * s.FoxDown
            - 0.66 * s.FoxLeft
            - 2.18
        );
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double LeftProspect(in RabbitSituation s)
    {
        return 0.0797 * s.GrassLeft
            - 0.0369 * s.GrassUp
            + 0.0247 * s.Outlook1
            + 0.0167 * s.GrassDown
            + 0.0074;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double UpProspect(in RabbitSituation s)
    {
        return 0.0511 * s.GrassUp
            - 0.0308 * s.GrassLeft
            + 0.0306 * s.Outlook1
            + 0.016 * s.GrassDown
            + 0.0063 * Is(s.Grass)
            + 0.0143;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double DownProspect(in RabbitSituation s)
    {
        return 0.124 * s.GrassDown
            - 0.0102 * s.FoxRight
            + 0.007 * Is(s.Grass)
            + 0.0062 * s.Outlook1
            - 0.011;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double EatProspect(in RabbitSituation s)
    {
        return 0.053 * s.GrassDown
            + 0.0366 * s.GrassRight
            + 0.0236 * s.GrassLeft
            + 0.019 * s.GrassUp
            + 0.0166 * s.Outlook1
            + 0.0083 * s.TreeRight
            - 0.014;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double RightProspect(in RabbitSituation s)
    {
        return 0.1072 * s.GrassRight
            + 0.0272 * s.GrassDown
            - 0.013 * s.FoxRight
            + 0.0094 * s.Outlook1
            - 0.0105;
    }

    public static double Left(in RabbitSituation s)
    {
        return LeftNow(s) + LeftProspect(s);
    }

    public static double Up(in RabbitSituation s)
    {
        return UpNow(s) + UpIn1(s) + UpProspect(s);
    }

    public static double Down(in RabbitSituation s)
    {
        return DownNow(s) + DownProspect(s);
    }

    public static double Eat(in RabbitSituation s)
    {
        return EatNow(s) + EatIn1(s) + EatProspect(s);
    }

    public static double Right(in RabbitSituation s)
    {
        return RightNow(s) + RightIn1(s) + RightProspect(s);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static RabbitSituation Read(in RabbitState state)
    {
        var s = default(RabbitSituation);
        s.Grass = state.Grass;
        s.Mushroom = state.Mushroom;
        s.GrassUp = Finite(state.GrassUp, 0.0, 0.92);
        s.GrassDown = Finite(state.GrassDown, 0.0, 0.92);
        s.GrassLeft = Finite(state.GrassLeft, 0.0, 0.92);
        s.GrassRight = Finite(state.GrassRight, 0.0, 0.92);
        s.TreeUp = Finite(state.TreeUp, 0.0, 0.92);
        s.TreeLeft = Finite(state.TreeLeft, 0.0, 0.92);
        s.TreeRight = Finite(state.TreeRight, 0.0, 0.92);
        s.FoxUp = Finite(state.FoxUp, 0.0, 0.92);
        s.FoxDown = Finite(state.FoxDown, 0.0, 0.92);
        s.FoxLeft = Finite(state.FoxLeft, 0.0, 0.92);
        s.FoxRight = Finite(state.FoxRight, 0.0, 0.92);
        s.Neuron1 = Neuron1(in s);
        s.Neuron2 = Neuron2(in s);
        s.Outlook1 = Outlook1(in s);
        return s;
    }

    // Dividing by zero gives zero.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Divide(double a, double b)
    {
        return Math.Abs(b) < 1e-30 ? 0.0 : a / b;
    }

    // The exponential, level past x = 60.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Exp(double x)
    {
        return Math.Exp(Math.Min(x, 60.0));
    }

    // An S from -1 to 1.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Tanh(double x)
    {
        return Divide(2.0, 1.0 + Exp(-2.0 * x)) - 1.0;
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

// If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 31490c1e.
