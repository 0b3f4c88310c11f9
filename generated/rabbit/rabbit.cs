// Rabbit: NPC logic exported by npcsmith. It needs only C# 7.2+, and a decision allocates nothing.
//
//     var npc = new RabbitBrain();
//     var action = npc.Decide(in state);

using System;
using System.Globalization;
using System.Text;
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

/// <summary>The inputs, with what the NPC remembers or works out once per decision.</summary>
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
    private const double FullReward = 3.6; // a reward of this size or more is feedback of 1
    private const double LearningRate = 0.02; // how fast what is long familiar is learned anew
    private const double Empathy = 5.0; // how far away feedback of 1 is felt
    private const int Ages = 3; // the steps that share the credit for one feedback
    private const double Fading = 0.8; // each older step gets this much of the credit
    private const string Fingerprint = "92e1c3389d88"; // ties a save to these actions and senses
    private const int SenseCount = 17;
    private const int Familiar = Ages * 5 * SenseCount;

    // For each age, action and sense, what the game has taught on top of the formulas.
    // Then, from Familiar on and in the same order, how much of each sense has been studied.
    private readonly double[] lessons = new double[2 * Familiar];
    private readonly Step[] steps = Step.Many(Ages); // the newest first
    private int stepCount;
    private double felt = double.NaN; // the feedback on the last decision, once it has come
    private readonly double[] scores = new double[5];

    public RabbitAction Decide(in RabbitState state)
    {
        var s = Read(in state);
        scores[(int)RabbitAction.Left] = Left(in s);
        scores[(int)RabbitAction.Up] = Up(in s);
        scores[(int)RabbitAction.Down] = Down(in s);
        scores[(int)RabbitAction.Eat] = Eat(in s);
        scores[(int)RabbitAction.Right] = Right(in s);
        AddBonuses(s);
        var action = (RabbitAction)Best(scores);
        steps[0].Action = (int)action;
        Expect(s, action, steps[0].Expected);
        stepCount = Math.Min(stepCount + 1, Ages);
        felt = double.NaN;
        return action;
    }

    /// <summary>Learns from the reward that followed the last decision. Pass 0 for none.</summary>
    public void Learn(double feedback)
    {
        if (Math.Abs(feedback) <= 1e30)
        {
            felt = Math.Min(Math.Max(feedback / FullReward, -1.0), 1.0);
            Study(this);
        }
    }

    /// <summary>Learns what another NPC has just learned, if it was strong enough to carry this far.</summary>
    public void LearnFrom(RabbitBrain other, double distance = 0.0)
    {
        if (other != this && distance <= Empathy * Math.Abs(other.felt)) Study(other);
    }

    /// <summary>All that was learned, as one line of text.</summary>
    public string Save()
    {
        var text = new StringBuilder("npcsmith-network 1 " + Fingerprint);
        foreach (var number in lessons)
        {
            text.Append(' ').Append(number.ToString("G17", CultureInfo.InvariantCulture));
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
        if (words[2] != Fingerprint)
            throw new FormatException("This save is for another brain, or other senses.");
        var found = new double[lessons.Length];
        var sound = words.Length == found.Length + 4 && words[words.Length - 1] == "end";
        for (var i = 0; sound && i < found.Length; i++)
        {
            sound = double.TryParse(words[i + 3], NumberStyles.Float, CultureInfo.InvariantCulture, out found[i])
                && found[i] <= 1e30 && found[i] >= (i < Familiar ? -1e30 : 0.0);
        }
        if (!sound) throw new FormatException("This save is cut short or damaged.");
        found.CopyTo(lessons, 0);
    }

    /// <summary>Starts a new episode.</summary>
    public void Reset()
    {
        Array.Clear(scores, 0, scores.Length);
        stepCount = 0;
        felt = double.NaN;
    }

    /// <summary>An action's score in the last decision.</summary>
    public double ScoreOf(RabbitAction action) => scores[(int)action];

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
        s.Neuron1 = Neuron1(s);
        s.Neuron2 = Neuron2(s);
        s.Outlook1 = Outlook1(s);
        return s;
    }

    // NaN reads as `missing`, and an infinity as the end of the range.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Finite(double value, double low, double high, double missing = 0.0)
    {
        return Math.Abs(value) <= 1e30 ? value : value > 0.0 ? high : value < 0.0 ? low : missing;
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

    // Dividing by zero gives zero.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Divide(double a, double b) => Math.Abs(b) < 1e-30 ? 0.0 : a / b;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Is(bool condition) => condition ? 1 : 0;

    private void AddBonuses(in RabbitSituation s)
    {
        // The oldest step makes room for this one.
        var step = steps[Ages - 1];
        Array.Copy(steps, 0, steps, 1, Ages - 1);
        steps[0] = step;
        Sense(s, step.Senses);
        for (var action = 0; action < scores.Length; action++)
        {
            for (var age = 0; age < Ages; age++) scores[action] += Dot(Row(age, action), step.Senses);
        }
    }

    // What the NPC learns from.
    private static void Sense(in RabbitSituation s, double[] senses)
    {
        senses[0] = Is(s.Grass);
        senses[1] = Is(s.Mushroom);
        senses[2] = s.GrassUp;
        senses[3] = s.GrassDown;
        senses[4] = s.GrassLeft;
        senses[5] = s.GrassRight;
        senses[6] = s.TreeUp;
        senses[7] = s.TreeLeft;
        senses[8] = s.TreeRight;
        senses[9] = s.FoxUp;
        senses[10] = s.FoxDown;
        senses[11] = s.FoxLeft;
        senses[12] = s.FoxRight;
        senses[13] = s.Neuron1;
        senses[14] = s.Neuron2;
        senses[15] = s.Outlook1;
        senses[SenseCount - 1] = 1.0;
    }

    // An action's part in the feedback now and at each later step, untaught.
    private static void Expect(in RabbitSituation s, RabbitAction action, double[] expected)
    {
        switch (action)
        {
            case RabbitAction.Left:
                expected[0] = LeftNow(s);
                expected[1] = 0.0;
                expected[2] = 0.0;
                break;
            case RabbitAction.Up:
                expected[0] = UpNow(s);
                expected[1] = UpIn1(s);
                expected[2] = 0.0;
                break;
            case RabbitAction.Down:
                expected[0] = DownNow(s);
                expected[1] = 0.0;
                expected[2] = 0.0;
                break;
            case RabbitAction.Eat:
                expected[0] = EatNow(s);
                expected[1] = EatIn1(s);
                expected[2] = 0.0;
                break;
            case RabbitAction.Right:
                expected[0] = RightNow(s);
                expected[1] = RightIn1(s);
                expected[2] = 0.0;
                break;
        }
    }

    // The surprise of `source` is put down mostly to what is recent and unfamiliar.
    private void Study(RabbitBrain source)
    {
        double surprise = source.felt, blame = 1.0;
        for (var age = 0; age < source.stepCount; age++)
        {
            var step = source.steps[age];
            var row = Row(age, step.Action);
            surprise -= step.Expected[age] + Dot(row, step.Senses);
            for (var i = 0; i < SenseCount; i++) blame += Openness(age, row + i) * step.Senses[i] * step.Senses[i];
        }
        for (var age = 0; age < source.stepCount; age++)
        {
            var step = source.steps[age];
            var row = Row(age, step.Action);
            for (var i = 0; i < SenseCount; i++)
            {
                lessons[row + i] += surprise * Openness(age, row + i) * step.Senses[i] / blame;
                lessons[Familiar + row + i] += step.Senses[i] * step.Senses[i];
            }
        }
    }

    private double Openness(int age, int at) => Math.Pow(Fading, age) * (LearningRate + 1.0 / (1.0 + lessons[Familiar + at]));

    private int Row(int age, int action) => (age * scores.Length + action) * SenseCount;

    private double Dot(int row, double[] senses)
    {
        var total = 0.0;
        for (var i = 0; i < SenseCount; i++) total += lessons[row + i] * senses[i];
        return total;
    }

    // A decision that later feedback may be put down to.
    private sealed class Step
    {
        public readonly double[] Senses = new double[SenseCount];
        public readonly double[] Expected = new double[Ages];
        public int Action;

        public static Step[] Many(int count)
        {
            var many = new Step[count];
            for (var i = 0; i < count; i++) many[i] = new Step();
            return many;
        }
    }

    // The highest score wins; a tie goes to the first.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static int Best(double[] scores)
    {
        var winner = 0;
        var top = double.NegativeInfinity;
        for (var i = 0; i < scores.Length; i++)
        {
            if (scores[i] > top)
            {
                winner = i;
                top = scores[i];
            }
        }
        return winner;
    }
}

// If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 1cabb301.
