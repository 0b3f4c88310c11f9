// Pet: NPC logic exported by npcsmith. It needs only C# 7.2+, and a decision allocates nothing.
//
//     var npc = new PetBrain();
//     var actions = npc.Decide(in state);

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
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

public enum PetHungerBand
{
    Low,
    Mid,
    High,
}

/// <summary>One NPC.</summary>
public sealed class PetBrain
{
    private const int Any = -1, Stay = -1;

    // What a row can ask about. An action column holds the action that was chosen last.
    private static class Column
    {
        public const int Body = 0;
        public const int Face = 1;
        public const int Tail = 2;
        public const int Command = 3;
        public const int Touch = 4;
        public const int OwnerNear = 5;
        public const int Food = 6;
        public const int Hunger = 7;
    }

    private static readonly Table[] Tables =
    {
        new Table
        {
            Start = (int)PetBody.Sleep,
            Fallback = (int)PetBody.Eat,
            Columns = new[] { Column.Body, Column.Command, Column.Touch, Column.Food, Column.Hunger },
            Actions = 5,
            TaughtBy = new[] { Column.Body, Column.Command, Column.Touch, Column.OwnerNear, Column.Food, Column.Hunger },
            Rows = BodyRows(),
        },
        new Table
        {
            Start = (int)PetFace.Calm,
            Fallback = (int)PetFace.Calm,
            Columns = new[] { Column.Face, Column.Touch, Column.Hunger },
            Actions = 4,
            TaughtBy = new[] { Column.Face, Column.Command, Column.Touch, Column.OwnerNear, Column.Food, Column.Hunger },
            Rows = FaceRows(),
        },
        new Table
        {
            Start = (int)PetTail.Wag,
            Fallback = (int)PetTail.Wag,
            Columns = new[] { Column.Tail, Column.Touch, Column.OwnerNear },
            Actions = 3,
            TaughtBy = new[] { Column.Tail, Column.Command, Column.Touch, Column.OwnerNear, Column.Food, Column.Hunger },
            Rows = TailRows(),
        },
    };

    private static int[][] BodyRows() => new int[][]
    {
        //  state,         command,         touch,         food,  hunger,             next,          pinned
        Row(Any,           PetCommand.Come, Any,           true,  PetHungerBand.High, PetBody.Eat,   false), // taught 48, 96% agreed
        Row(Any,           PetCommand.Come, Any,           true,  PetHungerBand.Mid,  PetBody.Eat,   false), // taught 66, 92% agreed
        Row(PetBody.Sit,   PetCommand.None, Any,           Any,   PetHungerBand.Low,  PetBody.Sit,   false), // taught 121, 90% agreed
        Row(Any,           PetCommand.Come, Any,           Any,   Any,                PetBody.Run,   false), // taught 733, 90% agreed
        Row(PetBody.Sit,   PetCommand.None, Any,           false, Any,                PetBody.Sit,   false), // taught 281, 93% agreed
        Row(PetBody.Sleep, Any,             PetTouch.None, Any,   Any,                PetBody.Sleep, false), // taught 880, 94% agreed
        Row(Any,           PetCommand.Sit,  Any,           Any,   PetHungerBand.Low,  PetBody.Sit,   false), // taught 232, 94% agreed
        Row(Any,           PetCommand.None, Any,           Any,   PetHungerBand.Low,  PetBody.Stand, false), // taught 523, 91% agreed
        Row(Any,           Any,             Any,           Any,   PetHungerBand.Low,  PetBody.Sleep, false), // taught 245, 91% agreed
        Row(Any,           PetCommand.None, Any,           false, Any,                PetBody.Stand, false), // taught 763, 91% agreed
        Row(Any,           PetCommand.Bed,  Any,           false, Any,                PetBody.Sleep, false), // taught 354, 94% agreed
        Row(Any,           Any,             Any,           false, Any,                PetBody.Sit,   false), // taught 336, 92% agreed
    };

    private static int[][] FaceRows() => new int[][]
    {
        //  state, touch,           hunger,             next,             pinned
        Row(Any,   PetTouch.None,   PetHungerBand.High, PetFace.Pleading, false), // taught 796, 93% agreed
        Row(Any,   PetTouch.Smack,  Any,                PetFace.Scared,   false), // taught 521, 91% agreed
        Row(Any,   PetTouch.Stroke, Any,                PetFace.Happy,    false), // taught 983, 92% agreed
    };

    private static int[][] TailRows() => new int[][]
    {
        //  state,          touch,          owner_near, next,           pinned
        Row(PetTail.Tucked, PetTouch.None,  Any,        PetTail.Tucked, false), // taught 1109, 92% agreed
        Row(Any,            Any,            false,      PetTail.Still,  false), // taught 1615, 92% agreed
        Row(Any,            PetTouch.Smack, Any,        PetTail.Tucked, false), // taught 521, 94% agreed
    };

    private readonly int[] last = new int[3];
    private readonly int[] now = new int[8];
    private readonly int[] key = new int[9];
    private Lessons lessons = new Lessons();

    public PetBrain() => Reset();

    /// <summary>Starts a new episode. Lessons are kept.</summary>
    public void Reset()
    {
        for (var i = 0; i < Tables.Length; i++) last[i] = Tables[i].Start;
    }

    /// <summary>A pinned row comes first, then what the NPC was taught, then the table.</summary>
    public PetActions Decide(in PetState state)
    {
        Observe(state);
        for (var i = 0; i < Tables.Length; i++)
        {
            var table = Tables[i];
            var row = table.FirstMatch(now);
            if (row != null) last[i] = row[table.Columns.Length];
            else if (table.Fallback != Stay) last[i] = table.Fallback;
            var pinned = row != null && row[row.Length - 1] == 1;
            if (!pinned && lessons.ByKey.TryGetValue(KeyOf(i), out var lesson)) last[i] = lesson.Best;
        }
        return new PetActions
        {
            Body = (PetBody)last[Column.Body],
            Face = (PetFace)last[Column.Face],
            Tail = (PetTail)last[Column.Tail],
        };
    }

    private const string SaveTitle = "npcsmith-lessons", Fingerprint = "57912af623ee";
    private const int SaveVersion = 1, MaxCount = 999999999;

    // How many values each column has.
    private static readonly int[] Sizes = { 6, 5, 4, 5, 4, 2, 2, 3 };

    /// <summary>Takes this step as the player shows it, in place of Decide.</summary>
    public void Teach(in PetState state, PetActions actions)
    {
        int[] shown = { (int)actions.Body, (int)actions.Face, (int)actions.Tail };
        for (var i = 0; i < Tables.Length; i++)
        {
            if (shown[i] < 0 || shown[i] >= Tables[i].Actions)
                throw new ArgumentException("The brain has no action " + shown[i] + ".");
        }
        Observe(state);
        for (var i = 0; i < Tables.Length; i++)
        {
            var lesson = lessons.For(KeyOf(i));
            var code = last[i] = shown[i];
            lesson.Counts[code] = Math.Min(lesson.Counts[code] + 1, MaxCount);
            // The most taught action leads; of two, the later.
            if (lesson.Counts[code] >= lesson.Counts[lesson.Best]) lesson.Best = code;
        }
    }

    /// <summary>What was taught, as text that every export of this brain can restore.</summary>
    public string Save()
    {
        var text = new StringBuilder(SaveTitle + " " + SaveVersion + " " + Fingerprint + "\n");
        foreach (var lesson in lessons.InOrder)
        {
            var width = 1 + Tables[lesson.Key[0]].TaughtBy.Length;
            for (var i = 0; i < width; i++) text.Append(lesson.Key[i]).Append(' ');
            text.Append(lesson.Best);
            foreach (var count in lesson.Counts) text.Append(' ').Append(count);
            text.Append('\n');
        }
        return text.Append("end\n").ToString();
    }

    /// <summary>Replaces what was taught by a save, or throws FormatException and changes nothing.</summary>
    public void Restore(string saved)
    {
        var words = saved.Split((char[])null, StringSplitOptions.RemoveEmptyEntries);
        if (words.Length < 3 || words[0] != SaveTitle) throw Damaged();
        if (Number(words, 1, MaxCount + 1) > SaveVersion)
            throw new FormatException("These lessons were saved by a newer version.");
        if (words[2] != Fingerprint)
            throw new FormatException("These lessons were saved by another brain.");
        if (words[words.Length - 1] != "end") throw Damaged();
        var restored = new Lessons();
        for (var at = 3; at < words.Length - 1;)
        {
            Array.Clear(key, 0, key.Length);
            key[0] = Number(words, at++, Tables.Length);
            var columns = Tables[key[0]].TaughtBy;
            for (var i = 0; i < columns.Length; i++) key[i + 1] = Number(words, at++, Sizes[columns[i]]);
            var lesson = restored.For(key);
            lesson.Best = Number(words, at++, lesson.Counts.Length);
            for (var i = 0; i < lesson.Counts.Length; i++) lesson.Counts[i] = Number(words, at++, MaxCount + 1);
        }
        lessons = restored;
    }

    // The closing "end" is no number, so a line that is cut short stops here.
    private static int Number(string[] words, int at, int limit)
    {
        var isNumber = int.TryParse(words[at], NumberStyles.None, CultureInfo.InvariantCulture, out var value);
        if (!isNumber || words[at].Length > 9 || value >= limit) throw Damaged();
        return value;
    }

    private static FormatException Damaged() => new FormatException("These saved lessons are damaged.");

    // The table's number and its columns' values, in an array that the next call reuses.
    private int[] KeyOf(int table)
    {
        Array.Clear(key, 0, key.Length);
        key[0] = table;
        var columns = Tables[table].TaughtBy;
        for (var i = 0; i < columns.Length; i++)
        {
            var code = now[columns[i]];
            key[i + 1] = code >= 0 && code < Sizes[columns[i]] ? code : 0;
        }
        return key;
    }

    public static PetHungerBand HungerBand(in PetState s)
    {
        var value = s.Hunger;
        if (value < 29.5) return PetHungerBand.Low;
        if (value < 69.5) return PetHungerBand.Mid;
        return PetHungerBand.High;
    }

    private void Observe(in PetState state)
    {
        var s = Read(state);
        Array.Copy(last, now, last.Length);
        now[Column.Command] = (int)s.Command;
        now[Column.Touch] = (int)s.Touch;
        now[Column.OwnerNear] = s.OwnerNear ? 1 : 0;
        now[Column.Food] = s.Food ? 1 : 0;
        now[Column.Hunger] = (int)HungerBand(s);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static PetState Read(in PetState state)
    {
        var s = state;
        s.Hunger = Finite(state.Hunger, 0.0, 100.0);
        return s;
    }

    // NaN reads as `missing`, and an infinity as the end of the range.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double Finite(double value, double low, double high, double missing = 0.0)
    {
        return Math.Abs(value) <= 1e30 ? value : value > 0.0 ? high : value < 0.0 ? low : missing;
    }

    // Runs once for each row, when the class is first used.
    private static int[] Row(params object[] cells)
    {
        var row = new int[cells.Length];
        for (var i = 0; i < cells.Length; i++) row[i] = Convert.ToInt32(cells[i]);
        return row;
    }

    // A row has a value for each column, then the next action.
    private sealed class Table
    {
        public int Start, Fallback, Actions;
        public int[] Columns, TaughtBy;
        public int[][] Rows;

        public int[] FirstMatch(int[] now)
        {
            foreach (var row in Rows)
            {
                var i = 0;
                while (i < Columns.Length && (row[i] == Any || row[i] == now[Columns[i]])) i++;
                if (i == Columns.Length) return row;
            }
            return null;
        }
    }

    private sealed class Lesson
    {
        public int[] Key, Counts;
        public int Best;
    }

    private sealed class Lessons : IEqualityComparer<int[]>
    {
        public readonly List<Lesson> InOrder = new List<Lesson>();
        public readonly Dictionary<int[], Lesson> ByKey;

        public Lessons() => ByKey = new Dictionary<int[], Lesson>(this);

        public Lesson For(int[] key)
        {
            if (ByKey.TryGetValue(key, out var lesson)) return lesson;
            lesson = new Lesson { Key = (int[])key.Clone(), Counts = new int[Tables[key[0]].Actions] };
            InOrder.Add(lesson);
            return ByKey[lesson.Key] = lesson;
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
    }
}

// If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum b4828df9.
