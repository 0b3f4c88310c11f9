// Pet: NPC logic exported by npcsmith. It needs only C# 7.2+, and a decision allocates nothing.
//
//     var npc = new PetBrain();
//     var actions = npc.Decide(in state);

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Runtime.CompilerServices;

public enum PetBody
{
    Eat,
    Run,
    Sit,
    Sleep,
    Stand,
}

public enum PetFace
{
    Calm,
    Happy,
    Pleading,
    Scared,
}

public enum PetTail
{
    Still,
    Tucked,
    Wag,
}

public enum PetCommand
{
    Other, // any value that is not listed
    Bed,
    Come,
    None,
    Sit,
}

public enum PetTouch
{
    Other, // any value that is not listed
    None,
    Smack,
    Stroke,
}

public enum PetHungerBand
{
    Low,
    Mid,
    High,
}

/// <summary>What the game passes in.</summary>
public struct PetState
{
    public PetCommand Command;
    public PetTouch Touch;
    public bool OwnerNear;
    public bool Food;
    public double Hunger; // 0 to 100
}

/// <summary>One action for each decision.</summary>
public struct PetActions
{
    public PetBody Body;
    public PetFace Face;
    public PetTail Tail;
}

/// <summary>One NPC. A pinned row comes first, then what it was taught, then the table.</summary>
public sealed class PetBrain
{
    private const int MaxCount = 999999999; // a count stops here

    private readonly int[] bodyKey = new int[7];
    private PetActions last; // the state is the action chosen last
    private Lessons lessons = new Lessons();
    private readonly int[] faceKey = new int[7];
    private readonly int[] tailKey = new int[7];
    private PetActions actions;

    public PetBrain() => Reset();

    /// <summary>Start a new episode. Lessons are kept.</summary>
    public void Reset()
    {
        last.Body = PetBody.Sleep;
        last.Face = PetFace.Calm;
        last.Tail = PetTail.Wag;
    }

    public PetActions Decide(in PetState state)
    {
        var s = Read(in state);
        actions.Body = RecallBodyAction(in s);
        actions.Face = RecallFaceAction(in s);
        actions.Tail = RecallTailAction(in s);
        last = actions;
        return actions;
    }

    /// <summary>Take this step as the player shows it, in place of a decision.</summary>
    public void Teach(in PetState state, PetActions actions)
    {
        var s = Read(in state);
        if ((uint)actions.Body >= 5)
        {
            throw new ArgumentException("`body` has no action " + actions.Body);
        }
        if ((uint)actions.Face >= 4)
        {
            throw new ArgumentException("`face` has no action " + actions.Face);
        }
        if ((uint)actions.Tail >= 3)
        {
            throw new ArgumentException("`tail` has no action " + actions.Tail);
        }
        FindBodyKey(in s);
        CountLesson(lessons.Lesson(bodyKey), (int)actions.Body);
        FindFaceKey(in s);
        CountLesson(lessons.Lesson(faceKey), (int)actions.Face);
        FindTailKey(in s);
        CountLesson(lessons.Lesson(tailKey), (int)actions.Tail);
        last.Body = actions.Body;
        last.Face = actions.Face;
        last.Tail = actions.Tail;
    }

    private PetBody RecallBodyAction(in PetState s)
    {
        FindBodyKey(in s);
        var lead = lessons.Lead(bodyKey);
        if (lead >= 0) return (PetBody)lead;
        return NextBodyAction(in s);
    }

    private PetFace RecallFaceAction(in PetState s)
    {
        FindFaceKey(in s);
        var lead = lessons.Lead(faceKey);
        if (lead >= 0) return (PetFace)lead;
        return NextFaceAction(in s);
    }

    private PetTail RecallTailAction(in PetState s)
    {
        FindTailKey(in s);
        var lead = lessons.Lead(tailKey);
        if (lead >= 0) return (PetTail)lead;
        return NextTailAction(in s);
    }

    // Which lesson this situation belongs to.
    private void FindBodyKey(in PetState s)
    {
        bodyKey[0] = 0;
        bodyKey[1] = (int)last.Body;
        bodyKey[2] = (int)s.Command;
        bodyKey[3] = (int)s.Touch;
        bodyKey[4] = s.OwnerNear ? 1 : 0;
        bodyKey[5] = s.Food ? 1 : 0;
        bodyKey[6] = (int)HungerBand(in s);
    }

    // Which lesson this situation belongs to.
    private void FindFaceKey(in PetState s)
    {
        faceKey[0] = 1;
        faceKey[1] = (int)last.Face;
        faceKey[2] = (int)s.Command;
        faceKey[3] = (int)s.Touch;
        faceKey[4] = s.OwnerNear ? 1 : 0;
        faceKey[5] = s.Food ? 1 : 0;
        faceKey[6] = (int)HungerBand(in s);
    }

    // Which lesson this situation belongs to.
    private void FindTailKey(in PetState s)
    {
        tailKey[0] = 2;
        tailKey[1] = (int)last.Tail;
        tailKey[2] = (int)s.Command;
        tailKey[3] = (int)s.Touch;
        tailKey[4] = s.OwnerNear ? 1 : 0;
        tailKey[5] = s.Food ? 1 : 0;
        tailKey[6] = (int)HungerBand(in s);
    }

    // The first row that matches wins.
    private PetBody NextBodyAction(in PetState s)
    {
        var hunger = HungerBand(in s);
        if (s.Command == PetCommand.Come && s.Food && hunger == PetHungerBand.High)
        {
            return PetBody.Eat; // taught 48, 96% agreed
        }
        if (s.Command == PetCommand.Come && s.Food && hunger == PetHungerBand.Mid)
        {
            return PetBody.Eat; // taught 66, 92% agreed
        }
        if (last.Body == PetBody.Sit && s.Command == PetCommand.None && hunger == PetHungerBand.Low)
        {
            return PetBody.Sit; // taught 121, 90% agreed
        }
        if (s.Command == PetCommand.Come) return PetBody.Run; // taught 733, 90% agreed
        if (last.Body == PetBody.Sit && s.Command == PetCommand.None && !s.Food)
        {
            return PetBody.Sit; // taught 281, 93% agreed
        }
        if (last.Body == PetBody.Sleep && s.Touch == PetTouch.None)
        {
            return PetBody.Sleep; // taught 880, 94% agreed
        }
        if (s.Command == PetCommand.Sit && hunger == PetHungerBand.Low)
        {
            return PetBody.Sit; // taught 232, 94% agreed
        }
        if (s.Command == PetCommand.None && hunger == PetHungerBand.Low)
        {
            return PetBody.Stand; // taught 523, 91% agreed
        }
        if (hunger == PetHungerBand.Low) return PetBody.Sleep; // taught 245, 91% agreed
        if (s.Command == PetCommand.None && !s.Food) return PetBody.Stand; // taught 763, 91% agreed
        if (s.Command == PetCommand.Bed && !s.Food) return PetBody.Sleep; // taught 354, 94% agreed
        if (!s.Food) return PetBody.Sit; // taught 336, 92% agreed
        return PetBody.Eat;
    }

    // The first row that matches wins.
    private PetTail NextTailAction(in PetState s)
    {
        if (last.Tail == PetTail.Tucked && s.Touch == PetTouch.None)
        {
            return PetTail.Tucked; // taught 1109, 92% agreed
        }
        if (!s.OwnerNear) return PetTail.Still; // taught 1615, 92% agreed
        if (s.Touch == PetTouch.Smack) return PetTail.Tucked; // taught 521, 94% agreed
        return PetTail.Wag;
    }

    /// <summary>What was taught, as text that every export of this brain can restore.</summary>
    public string Save() => "npcsmith-lessons 1 57912af623ee\n" + lessons + "end\n";

    /// <summary>Replaces what was taught by a save, or throws FormatException and changes nothing.</summary>
    public void Restore(string saved) => lessons = Lessons.Parse(saved);

    private sealed class Lessons : IEqualityComparer<int[]>
    {
        // For each table, how many values each of its columns has, and then its actions.
        private static readonly int[][] Shapes =
        {
            new[] { 6, 5, 4, 2, 2, 3, 5 },
            new[] { 5, 5, 4, 2, 2, 3, 4 },
            new[] { 4, 5, 4, 2, 2, 3, 3 },
        };

        private readonly List<int[]> inOrder = new List<int[]>();
        private readonly Dictionary<int[], int[]> rows;

        public Lessons() => rows = new Dictionary<int[], int[]>(this);

        public int Lead(int[] key) => rows.TryGetValue(Listed(key), out var row) ? row[0] : -1;

        public int[] Lesson(int[] key)
        {
            if (rows.TryGetValue(Listed(key), out var row)) return row;
            inOrder.Add(key = (int[])key.Clone());
            return rows[key] = new int[1 + Shapes[key[0]][key.Length - 1]];
        }

        public override string ToString() => string.Concat(
            inOrder.ConvertAll(key => string.Join(" ", key) + " " + string.Join(" ", rows[key]) + "\n"));

        public static Lessons Parse(string saved)
        {
            var words = saved.Split(Array.Empty<char>(), System.StringSplitOptions.RemoveEmptyEntries);
            if (words.Length < 3 || words[0] != "npcsmith-lessons") throw Damaged();
            if (Number(words[1], MaxCount + 1) > 1)
                throw new FormatException("These lessons were saved by a newer version.");
            if (words[2] != "57912af623ee")
                throw new FormatException("These lessons were saved by another brain.");
            if (words[words.Length - 1] != "end") throw Damaged();
            var lessons = new Lessons();
            // The closing "end" is no number, so a line that is cut short stops there.
            for (var at = 3; at < words.Length - 1;)
            {
                var table = Number(words[at++], Shapes.Length);
                var key = new int[Shapes[table].Length];
                key[0] = table;
                for (var i = 1; i < key.Length; i++) key[i] = Number(words[at++], Shapes[table][i - 1]);
                var row = lessons.Lesson(key);
                row[0] = Number(words[at++], row.Length - 1);
                for (var i = 1; i < row.Length; i++) row[i] = Number(words[at++], MaxCount + 1);
            }
            return lessons;
        }

        public bool Equals(int[] a, int[] b)
        {
            for (var i = 0; i < a.Length; i++)
            {
                if (a[i] != b[i]) return false;
            }
            return true;
        }

        public int GetHashCode(int[] key)
        {
            var hash = 0;
            foreach (var code in key) hash = unchecked(hash * 31 + code);
            return hash;
        }

        // An enum can hold any number, and one that is not listed counts as the first.
        private static int[] Listed(int[] key)
        {
            for (var i = 1; i < key.Length; i++)
            {
                if ((uint)key[i] >= Shapes[key[0]][i - 1]) key[i] = 0;
            }
            return key;
        }

        private static int Number(string word, int limit)
        {
            var isNumber = int.TryParse(word, NumberStyles.None, CultureInfo.InvariantCulture, out var value);
            if (!isNumber || word.Length > 9 || value >= limit) throw Damaged();
            return value;
        }

        private static FormatException Damaged() => new FormatException("These saved lessons are damaged.");
    }

    public static PetHungerBand HungerBand(in PetState s)
    {
        var value = s.Hunger;
        if (value < 29.5) return PetHungerBand.Low;
        if (value < 69.5) return PetHungerBand.Mid;
        return PetHungerBand.High;
    }

    // The first row that matches wins.
    private static PetFace NextFaceAction(in PetState s)
    {
        var hunger = HungerBand(in s);
        if (s.Touch == PetTouch.None && hunger == PetHungerBand.High)
        {
            return PetFace.Pleading; // taught 796, 93% agreed
        }
        if (s.Touch == PetTouch.Smack) return PetFace.Scared; // taught 521, 91% agreed
        if (s.Touch == PetTouch.Stroke) return PetFace.Happy; // taught 983, 92% agreed
        return PetFace.Calm;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static PetState Read(in PetState state)
    {
        var s = state;
        s.Hunger = Finite(state.Hunger, 0.0, 100.0);
        return s;
    }

    // The most taught action leads; of two, the later.
    private static void CountLesson(int[] lesson, int action)
    {
        lesson[action + 1] = Math.Min(lesson[action + 1] + 1, MaxCount);
        if (lesson[action + 1] >= lesson[lesson[0] + 1]) lesson[0] = action;
    }

    // NaN reads as `missing`, and an infinity as the end of the range.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Finite(double value, double low, double high, double missing = 0.0)
    {
        return Math.Abs(value) <= 1e30 ? value : value > 0.0 ? high : value < 0.0 ? low : missing;
    }
}

// If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum e6c318ed.
